#pragma once

#include <stop_token>

#include "engine/base/range.hpp"
#include "engine/platform/file.hpp"

namespace hopscope {

/// Asks the system to fetch these bytes from the disk, and does not wait for them. It is only a hint, so it never
/// fails, and a stop just ends it.
void read_ahead(const File& file, Range bytes, const std::stop_token& stop);

}  // namespace hopscope
