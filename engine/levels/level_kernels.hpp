#pragma once

#include <span>

#include "engine/backend/backend.hpp"

/// Sums over a piece of sound. Floats are summed only within blocks, so that a long piece loses no precision.
namespace hopscope {

constexpr int summed_block_samples = 4096;

void take_off_mean(std::span<float> samples);
double mean_square(std::span<const float> samples);

/// The same for the first samples of a back end's buffer, of which there must be some. Any thread may call.
class LevelKernels : public Kernels {
 public:
  static constexpr std::string_view name = "levels";
  static LevelKernels& on_cpu();

  virtual void take_off_mean(Buffer& samples, std::size_t count) = 0;
  virtual double mean_square(const Buffer& samples, std::size_t count) = 0;
};

}  // namespace hopscope
