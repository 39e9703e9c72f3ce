#pragma once

#include <memory>
#include <vector>

#include "engine/cpu/floats.hpp"

namespace hopscope::cpu {

/// Spectra of several frames, laid out [slot][lane].
class Spectra {
 public:
  // The odd gap keeps the two parts of a value out of the same cache set.
  explicit Spectra(std::size_t values) : im_offset_((values + 1023) / 1024 * 1024 + 528), data_(im_offset_ + values) {}
  float* re() { return data_.data(); }
  float* im() { return data_.data() + im_offset_; }
  const float* re() const { return data_.data(); }
  const float* im() const { return data_.data() + im_offset_; }

 private:
  std::size_t im_offset_;
  Floats data_;
};

enum class FftInput { real, complex };

/// The FFT of lanes() frames at once. Its bins come out in an order of its own, which spares a reordering pass:
/// pooling works on slots, and only finished columns are put in order. Any number of threads may share one.
class FrameFft {
 public:
  virtual ~FrameFft() = default;

  int lanes() const { return lanes_; }
  /// The bin in each slot; negative where the slot holds that bin's mirror image, its complex conjugate.
  const std::vector<int>& bins() const { return bins_; }
  /// The slot of each bin.
  const std::vector<int>& slots() const { return slots_; }
  std::size_t values() const { return bins_.size() * lanes_; }
  virtual std::size_t scratch_floats() const = 0;

  /// `samples` is laid out [sample][lane], or [sample][I and Q][lane], and like `taper` has the FFT's full length. Bins
  /// from `wanted_bins` up may be left unfinished.
  virtual void transform(const float* samples, const float* taper, int wanted_bins, Floats& scratch,
                         Spectra& out) const = 0;

 protected:
  void set_layout(int lanes, std::vector<int> bins) {
    lanes_ = lanes;
    bins_ = std::move(bins);
    slots_.resize(bins_.size());
    for (int slot = 0; slot < std::ssize(bins_); ++slot) slots_[std::abs(bins_[slot])] = slot;
  }

 private:
  int lanes_ = 1;
  std::vector<int> bins_;
  std::vector<int> slots_;
};

/// One frame at a time, of any size.
std::shared_ptr<const FrameFft> make_fftw_fft(int size, FftInput input = FftInput::real);

/// Lanes still win past this size, but each thread would need tens of megabytes for them.
constexpr int largest_lane_size = 65536;
/// From 16 up, with no prime factor above 7.
bool suits_lane_fft(int size);
/// One frame per SIMD lane. Null unless the size suits and the processor has SIMD.
std::shared_ptr<const FrameFft> make_lane_fft(int size, FftInput input = FftInput::real);

}  // namespace hopscope::cpu
