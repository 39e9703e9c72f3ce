#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/cpu/frame_fft.hpp"
#include "engine/dsp/analysis.hpp"
#include "engine/dsp/reassignment.hpp"

/// The loops before and after a FrameFft, in the widest SIMD that the processor has. Unless one says otherwise, it runs
/// on to a whole vector, so its arrays must come from Floats.
namespace hopscope::cpu {

void multiply(const float* a, const float* b, std::size_t count, float* out);
void split_complex(const float* pairs, std::size_t count, Spectra& out);

/// Makes [index][lane] from `lanes` rows that are `pitch` apart. Stays within `count`.
void interleave(const float* rows, std::size_t pitch, int lanes, std::size_t count, float* out);
/// Makes [lane][index] from these slots of [slot][lane], for any arrays.
void deinterleave(const float* values, std::span<const int> slots, std::size_t lanes, float* rows);

/// pooled = max(pooled, power) or pooled + power, where power is |spectra|², plus `earlier` unless that is null.
/// `values` starts at a whole vector.
void pool_power(const Spectra& spectra, const float* earlier, Range values, Pool pool, float* pooled);

/// CrossSums for each value of some spectra.
struct CrossSpectra {
  Spectra powers;  ///< A's in place of the real part, and B's in place of the imaginary.
  Spectra product;
};
/// 1 for each lane that counts and 0 for the others, repeated to fill the widest vector.
using LaneFlags = std::array<float, 16>;
void add_cross(const Spectra& a, const Spectra& b, const LaneFlags& counts, std::size_t values, CrossSpectra& sums);
void keep_loudest(const Spectra& a, const LaneFlags& counts, std::size_t values, CrossSpectra& sums);

/// Writes |spectra|² of these slots, at least four, into a row for each lane. It stays within the rows.
void write_powers(const Spectra& spectra, std::span<const int> slots, std::span<float* const> rows);

/// Likewise a real and an imaginary part for each bin, of which there are at least two. `bins` is the FFT's own.
void write_complex(const Spectra& spectra, std::span<const int> slots, std::span<const int> bins,
                   std::span<float* const> rows);

struct WeightedSlot {
  int slot;
  float weight;
};
/// Writes each band's weighted sum of |spectra|² as [band][lane]. The spectra must be a lane FFT's.
void sum_bands(const Spectra& spectra, std::span<const std::vector<WeightedSlot>> bands, float* out);

/// Each value's power and where it lands. Power that lands nowhere is zero, at the place 0.
struct Landings {
  Floats power;
  std::vector<std::int32_t> place;  ///< cell x rows + row.
};
/// `bins` holds each value's signed bin, and `cells` each lane's whole cell and then its place within that,
/// both repeated to fill 16 floats.
void find_landings(const Reassignment& plan, const Spectra& plain, const Spectra& slope, const Spectra& timed,
                   const Floats& bins, const Floats& cells, int cell_count, Landings& out);

/// Writes |spectra|² of these slots, but for the first, as [bin][lane]: from the start of `size` bins up, and from
/// their end down.
void mirror_powers(const Spectra& spectra, std::span<const int> slots, std::size_t lanes, std::size_t size, float* out);

}  // namespace hopscope::cpu
