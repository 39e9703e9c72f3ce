#pragma once

#include "engine/scan/backends.hpp"

namespace hopscope {

/// Cuts what was recorded among these samples into so many equal shares, and gives the excerpt around the loudest
/// moment of each, in order. All samples are read, so one click in an hour is found. An offset is not loud. An excerpt
/// is cut short where its stretch ends. Throws UsageError past the limit on work; and FileError or Cancelled.
std::vector<SampleRange> loud_excerpts(const Signal& signal, SampleRange samples, std::int64_t most_excerpts,
                                       std::int64_t excerpt_samples, const Backends& backends,
                                       const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope
