#pragma once

#include "engine/audio/input_spec.hpp"
#include "ui/model/workspace.hpp"
#include "ui/widgets/dialogs.hpp"

namespace hopscope {

/// Every change shows at once, and cancelling brings back what was there before.
QDialog* make_generator_dialog(Workspace& workspace, QWidget* parent);
/// Asks how a headerless file's samples are to be read.
QDialog* make_raw_dialog(QWidget* parent, const std::function<void(const PcmFormat&)>& chosen);

}  // namespace hopscope
