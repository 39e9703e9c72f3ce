#include "engine/platform/read_ahead.hpp"

#include <fcntl.h>

#include <algorithm>

namespace hopscope {

void read_ahead(const File& file, Range bytes, const std::stop_token& stop) {
  constexpr std::int64_t step_bytes = 128 << 10;  // Of a longer request, Linux may take only the start.
  for (auto at = bytes.begin; at < bytes.end && !stop.stop_requested(); at += step_bytes)
    posix_fadvise(file.descriptor(), at, std::min(step_bytes, bytes.end - at), POSIX_FADV_WILLNEED);
}

}  // namespace hopscope
