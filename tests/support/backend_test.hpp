#pragma once

#include <gtest/gtest.h>

#include "engine/backend/cuda_module.hpp"
#include "engine/picture/renderer.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {

/// Null without a usable GPU. The test is then marked as skipped, or as failed under HOPSCOPE_REQUIRE_GPU=1.
std::shared_ptr<Backend> gpu_or_skip(const CudaOptions& options = {});

/// A picture's levels, on the host.
struct Levels {
  int width = 0;
  int height = 0;
  std::vector<float> db;

  explicit Levels(const Picture& picture);
  float at(int x, int y) const { return db.at(static_cast<std::size_t>(y) * width + x); }
  std::vector<float> column(int x) const;
  std::vector<float> row(int y) const;
};

int index_of_max(const std::vector<float>& values);
/// Whether levels are what computing them again must give: the same to the bit, except that a GPU adds reassigned
/// power in a varying order, which may move the last digit.
bool are_repeated(const std::vector<float>& a_db, const std::vector<float>& b_db, Method method,
                  const Backend& backend);
float max_of(const std::vector<float>& values);
/// The largest difference in amplitude, as a fraction of the pictures' peak.
double amplitude_error(const Levels& a, const Levels& b);

/// The whole signal, up to Nyquist.
PictureRequest whole(const Signal& signal, const Analysis& analysis, int width, int height);

/// Runs a test on every way to transform: "fftw", "simd", "cufft" and "fused".
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  Levels render(const PictureRequest& request) { return Levels(Renderer().render(backend, request)); }
  /// Linear power, [column][bin].
  std::vector<float> analyse(const ColumnJob& job, ColumnRange columns);

  std::shared_ptr<Backend> backend;
};

inline const auto all_paths = testing::Values("fftw", "simd", "cufft", "fused");
inline std::string path_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace hopscope::test
