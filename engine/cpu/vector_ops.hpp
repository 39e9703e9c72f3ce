#pragma once

#include <array>
#include <span>

#include "engine/cpu/frame_fft.hpp"
#include "engine/dsp/analysis.hpp"
#include "engine/dsp/reassignment.hpp"

/// Loops in the widest SIMD that the processor has. Unless one says otherwise, it runs on to a whole vector, so its
/// arrays must come from Floats.
namespace hopscope::cpu {

const char* simd_name();

void multiply(const float* a, const float* b, std::size_t count, float* out);
void split_complex(const float* pairs, std::size_t count, Spectra& out);

/// Makes [index][lane] from `lanes` rows that are `pitch` apart, for lanes a multiple of 4. Stays within `count`.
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

/// These three take any arrays. The extremes are the lowest and the highest.
std::pair<float, float> extremes_of(std::span<const float> values);
float sum_of(std::span<const float> values);
float dot(const float* a, const float* b, std::size_t count);

/// The first place in [begin, end) whose value is at least `least`, above the one before and not below the one after;
/// or else `end`. It reads one value beyond each end, of any array.
int first_peak(const float* values, int begin, int end, float least);

enum class NotANumber { is_silence, stays };
/// power_to_db in place, for any array.
void to_db(float* values, std::size_t count, NotANumber rule = NotANumber::is_silence);

}  // namespace hopscope::cpu
