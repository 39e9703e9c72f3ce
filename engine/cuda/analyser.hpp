#pragma once

#include "engine/cuda/fft_path.hpp"
#include "engine/cuda/job_tables.hpp"
#include "engine/cuda/sample_cache.hpp"

namespace hopscope::cuda {

/// Turns a job into launches that are short enough to cancel and whose samples fit on the GPU.
class Analyser {
 public:
  Analyser(const Stream& stream, const CudaOptions& options, const SampleLimits& limits);

  /// Returns once the columns are in `out` or, on a borrowed stream, once their work is queued. One thread at a time.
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
  void write_frames(Run& run);
  void pool_pair(Run& run, const Tile& tile, const PoolTarget& target);
  void reassign_columns(Run& run);
  FrameSource source_for(Run& run, FrameRange frames);
  SourcePair sources_for(Run& run, FrameRange frames);
  std::int64_t most_launch_frames(const ColumnJob& job, ColumnRange columns, const FftPath& path);
  FftPath& path_for(const ColumnJob& job);

  const Stream& stream_;
  SampleCache samples_;
  std::vector<std::unique_ptr<FftPath>> paths_;
  std::unique_ptr<FftPath> iq_path_;  ///< Null where kernels are not to be fused.  ///< The fastest first. The last is
                                      ///< cuFFT, which takes any job.
  DeviceMemory cell_sums_;
  DeviceMemory cell_weights_;
  DeviceMemory frame_homes_;
  std::array<DeviceMemory, 2> spectra_;  ///< Of a pair, for sizes without a kernel for it.
  JobTables tables_;
};

}  // namespace hopscope::cuda
