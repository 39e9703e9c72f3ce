#pragma once

#include "ui/widgets/actions.hpp"

namespace hopscope {

/// Version 0.2 stored Qt's record of its docks under "docks". Where the window's words have no newer layout, this adds
/// the one that has the same panels open.
Actions::Stored with_docks_migrated(Actions::Stored stored);

}  // namespace hopscope
