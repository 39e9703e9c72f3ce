#pragma once

#include "engine/dsp/viewport.hpp"
#include "engine/inverse/dual_window.hpp"
#include "engine/inverse/inverse_kernels.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// What to leave of a sound. A box takes the frames whose middles lie in it, and its bins; at least one of each.
struct Mask {
  std::vector<Box> kept;  ///< With none, all is kept.
  std::vector<Box> removed;

  bool operator==(const Mask&) const = default;
};

/// For the second transform of so many frames that InverseKernels::unfold has laid out.
ColumnJob job_for_unfolded(std::shared_ptr<const Buffer> unfolded, std::int64_t frames,
                           std::shared_ptr<const Tapers> no_window);

/// An STFT, a mask and the way back. Its frames lie where the analysis's do, but go on past both ends of a signal, so
/// that the first and last samples come back like any others. Any thread may use it.
class Inverse {
 public:
  /// Throws UsageError for another method than the plain STFT.
  Inverse(const Analysis& analysis, const Mask& mask, const FrequencyAxis& axis);

  const Analysis& analysis() const { return analysis_; }
  const DualWindow& dual() const { return dual_; }
  /// A length for which few frames are transformed twice.
  std::int64_t part_samples(bool is_for_gpu) const;
  /// Those that it reads to make these.
  SampleRange reach_of(SampleRange samples) const;

  std::vector<float> samples_of(const Signal& signal, SampleRange samples, const FrameReader& reader) const;

 private:
  std::int64_t batch_frames(bool is_for_gpu) const;
  FrameRange frames_touching(SampleRange samples) const;
  MaskBlock block_of(const Box& box, bool keeps, const FrequencyAxis& axis) const;
  std::vector<MaskBlock> blocks_in(FrameRange frames) const;
  /// On the host, for frames that barely overlap.
  std::vector<float> in_double_precision(const Signal& signal, SampleRange samples, const std::stop_token& stop) const;

  Analysis analysis_;
  DualWindow dual_;
  FrameGrid grid_;
  std::shared_ptr<const Tapers> window_;
  std::shared_ptr<const Tapers> no_window_;
  std::vector<float> weights_;  ///< The dual window, with the inverse transform's scale.
  std::vector<MaskBlock> blocks_;
  bool passes_rest_;
};

}  // namespace hopscope
