#pragma once

#include <QObject>

namespace hopscope {

/// The one translation context of code that is in no class.
inline QString tr(const char* text) { return QObject::tr(text); }

}  // namespace hopscope
