#pragma once

#include <list>

#include "engine/cuda/fft_path.hpp"

namespace hopscope::cuda {

/// Keeps the tapers and bands of the last few jobs on the GPU, so that jobs which take turns send nothing. What it
/// returns stays valid for the next few calls, and for all work queued until then.
class JobTables {
 public:
  /// The stream must outlive it.
  explicit JobTables(const Stream& stream) : stream_(stream) {}

  /// In the order for this path, which must have taken their job last, and scaled for the kind of samples.
  const float* tapers(const std::shared_ptr<const Tapers>& tapers, const FftPath& path, bool is_for_int16);
  DeviceBands bands(const std::shared_ptr<const FilterBank>& bank, int chunk_bins);

 private:
  using Key = std::tuple<std::shared_ptr<const void>, const FftPath*, int>;
  struct Entry {
    Key key;
    DeviceMemory weights;
    DeviceMemory chunks;
    DeviceMemory bands;
    DeviceBands bank;
  };

  /// `fill` is called unless there is one already.
  const Entry& entry_for(const Key& key, const std::function<void(Entry&)>& fill);

  const Stream& stream_;
  std::list<Entry> entries_;  ///< The latest first.
};

}  // namespace hopscope::cuda
