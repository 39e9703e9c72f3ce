#pragma once

#include <string>
#include <vector>

namespace hopscope {

/// " Did you mean measure?", with each known word that `typed` is a slip of the fingers away from. Otherwise empty.
std::string guess_for(const std::string& typed, const std::vector<std::string>& known);

}  // namespace hopscope
