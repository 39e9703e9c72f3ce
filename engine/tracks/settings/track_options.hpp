#pragma once

#include "engine/settings/option_table.hpp"

namespace hopscope {

/// Their part of the table of options.
std::vector<SettingOption> track_options();

}  // namespace hopscope
