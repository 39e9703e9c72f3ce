#pragma once

#include <algorithm>
#include <stdexcept>

#include "engine/backend/cuda_module.hpp"
#include "engine/cuda/kernels.hpp"

namespace hopscope::cuda {

/// A way to transform frames whose samples are on the GPU. Its calls queue work on one stream and do not wait.
class FftPath {
 public:
  virtual ~FftPath() = default;
  /// Whether it can do the job. The next four calls are for the job that it last took.
  virtual bool takes(const ColumnJob& job) = 0;
  /// The weights in the order in which its kernels read them.
  virtual std::vector<float> arrange(const Tapers& tapers) const = 0;
  /// Makes pooled columns, or writes frames one by one. One that takes a job of CrossSums can write complex frames.
  virtual void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) = 0;
  /// Makes columns of CrossSums in one kernel. False where it has none for the size.
  virtual bool pool_pair(const SourcePair& /*sources*/, const Tile& /*tile*/, const PoolTarget& /*target*/) {
    return false;
  }
  /// For a path that takes such jobs.
  virtual void reassign(const FrameSource& /*source*/, FrameRange /*frames*/, const CellTarget& /*target*/) {
    throw std::logic_error("This FFT path does not reassign.");
  }
  /// How it wants a job's bands cut: see BandChunk.
  virtual int chunk_bins(int /*fft_size*/) const { return usual_chunk_bins; }
  /// Roughly how many times longer it takes over a sample than the fastest path.
  virtual int slowness() const { return 1; }

  /// Does a size's one-time set-up, or returns false where it does not take the size's STFT. Unlike the others, any
  /// thread may call this at any time.
  virtual bool prepare(int fft_size) = 0;
};

/// For FftPath::arrange. Each taper takes `pitch` floats, and those that no weight is put in are zero.
template <class IndexOf>
std::vector<float> arranged(const Tapers& tapers, std::size_t pitch, IndexOf index_of) {
  std::vector<float> weights(tapers.count * pitch);
  for (int taper = 0; taper < tapers.count; ++taper) {
    for (int n = 0; n < tapers.size; ++n) weights[taper * pitch + index_of(n)] = tapers.taper(taper)[n];
  }
  return weights;
}

/// From the fastest to the most general: a kernel for each power of two, one for all sizes with small factors, one for
/// all short frames, and cuFFT.
std::unique_ptr<FftPath> make_fused_path(const Stream& stream);
std::unique_ptr<FftPath> make_mixed_path(const Stream& stream);
std::unique_ptr<FftPath> make_chirp_path(const Stream& stream);
std::unique_ptr<FftPath> make_cufft_path(const Stream& stream, const CudaOptions& options);
/// For complex samples, which only this and cuFFT's path take: a kernel for each power of two.
std::unique_ptr<FftPath> make_iq_path(const Stream& stream);

/// Visits smaller tiles that cover `whole`: as many whole columns as hold `most_frames`, or else pieces of one.
template <class Visit>
void for_each_tile(const Tile& whole, std::int64_t most_frames, Visit visit) {
  const auto span = std::clamp<std::int64_t>(most_frames, 1, whole.span);
  const auto columns = std::max<std::int64_t>(1, most_frames / whole.span);
  for (auto first = whole.columns.begin; first < whole.columns.end; first += columns) {
    for (std::int64_t done = 0; done < whole.span; done += span) {
      visit(Tile{whole.grid, whole.columns.within({first, first + columns}), whole.skip + done,
                 std::min(span, whole.span - done)});
    }
  }
}

/// The part of `target` that starts `columns` columns further on.
inline PoolTarget advanced(PoolTarget target, std::int64_t columns) {
  target.columns += columns * (is_one_frame(target.kind) ? target.clip_floats : target.values);
  return target;
}

}  // namespace hopscope::cuda
