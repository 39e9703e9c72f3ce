#pragma once

#include <optional>
#include <vector>

#include "engine/cuda/chirp_kernel.hpp"
#include "engine/dsp/tapers.hpp"

namespace hopscope::cuda {

/// None where the frame is too long.
std::optional<ChirpShape> choose_chirp_shape(int fft_size, bool sums_tapers, int most_shared_bytes);

/// What ChirpTables points to.
struct HostChirpTables {
  std::vector<float4> twiddles;
  std::vector<float4> response;
  std::vector<float4> turns;
  std::vector<float4> unpack;

  static HostChirpTables of(const ChirpShape& shape);
};

/// The tapers times the chirp, as complex numbers.
std::vector<float> chirped_tapers(const ChirpShape& shape, const Tapers& tapers);

}  // namespace hopscope::cuda
