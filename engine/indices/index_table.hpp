#pragma once

#include "engine/audio/input.hpp"
#include "engine/dsp/viewport.hpp"
#include "engine/scan/backends.hpp"

namespace hopscope {

struct IndicesRequest {
  static constexpr double longest_interval_s = 3600;

  Signal signal;
  Box range;  ///< Only its times count.
  double every_s = 60;
};

constexpr const char* indices_header =
    "file,start_s,end_s,start_time,aci,ndsi,bi,adi,temporal_entropy,spectral_entropy,events_per_s,recorded_s,utc_"
    "offset,channel\n";

/// A CSV row for each interval that holds a frame. Throws UsageError, FileError or Cancelled.
std::string index_rows(const Backends& backends, const Input& input, const IndicesRequest& request,
                       const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope
