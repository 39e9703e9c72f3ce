#pragma once

#include "engine/cuda/fft_path.hpp"
#include "engine/cuda/sample_cache.hpp"

namespace hopscope::cuda {

/// Turns a job into launches that are short enough to cancel and whose samples fit on the GPU.
class Analyser {
 public:
  Analyser(const Stream& stream, const CudaOptions& options, const SampleLimits& limits);

  /// Returns once the columns are in `out`. One thread at a time.
  StageTimes run(const ColumnJob& job, ColumnRange columns, float* out, const std::stop_token& stop,
                 const Progress& progress);
  SampleCache& samples() { return samples_; }

  // Any thread may call these two, at any time.
  void prepare(const std::stop_token& stop);
  /// From the recording, for the samples of these columns that are not on the GPU yet.
  std::int64_t bytes_to_read(const ColumnJob& job, ColumnRange columns) const;

 private:
  struct Run;
  void pool_columns(Run& run);
  void reassign_columns(Run& run);
  FrameSource source_for(Run& run, FrameRange frames);
  const float* device_tapers(const ColumnJob& job, const FftPath& path);
  FftPath& path_for(const ColumnJob& job);

  const Stream& stream_;
  SampleCache samples_;
  std::vector<std::unique_ptr<FftPath>> paths_;  ///< The fastest first. The last is cuFFT, which takes any job.
  DeviceMemory cell_sums_;
  DeviceMemory cell_weights_;
  DeviceMemory frame_homes_;
  DeviceMemory tapers_;
  std::tuple<std::shared_ptr<const Tapers>, const FftPath*, bool> tapers_key_;
};

}  // namespace hopscope::cuda
