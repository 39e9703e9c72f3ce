#pragma once

#include <string>
#include <vector>

namespace hopscope {

/// The words that an option of any command takes, by its name with or without dashes. None where there is no list.
std::vector<std::string> choices_of(std::string_view option);

}  // namespace hopscope
