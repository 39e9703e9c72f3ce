#include "engine/platform/read_ahead.hpp"

namespace hopscope {

/// Windows takes no such hint for a file that is not mapped.
void read_ahead(const File& /*file*/, Range /*bytes*/, const std::stop_token& /*stop*/) {}

}  // namespace hopscope
