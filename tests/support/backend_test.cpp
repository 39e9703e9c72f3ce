#include "tests/support/backend_test.hpp"

#include <map>

#include "engine/base/errors.hpp"
#include "engine/cpu/cpu_backend.hpp"

namespace hopscope::test {

std::shared_ptr<Backend> gpu_or_skip(const CudaOptions& options) {
  try {
    return load_cuda_backend(options);
  } catch (const BackendError& error) {
    [&] {
      const char* required = std::getenv("HOPSCOPE_REQUIRE_GPU");
      if (required != nullptr && std::string_view(required) == "1") FAIL() << "No GPU: " << error.what();
      GTEST_SKIP() << "No GPU: " << error.what();
    }();
    return nullptr;
  }
}

Levels::Levels(const Picture& picture)
    : width(picture.request.width), height(picture.request.height), db(static_cast<std::size_t>(width) * height) {
  picture.levels->read(0, db);
}

std::vector<float> Levels::column(int x) const {
  std::vector<float> values(height);
  for (int y = 0; y < height; ++y) values[y] = at(x, y);
  return values;
}

std::vector<float> Levels::row(int y) const {
  const auto first = db.begin() + std::ptrdiff_t{y} * width;
  return {first, first + width};
}

int index_of_max(const std::vector<float>& values) {
  return static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin());
}

float max_of(const std::vector<float>& values) { return values.at(index_of_max(values)); }

bool are_repeated(const std::vector<float>& a_db, const std::vector<float>& b_db, Method method,
                  const Backend& backend) {
  const float tolerance_db = method == Method::reassigned && backend.is_gpu() ? 1e-4F : 0;
  return std::ranges::equal(a_db, b_db, [&](float a, float b) { return std::abs(a - b) <= tolerance_db; });
}

double amplitude_error(const Levels& a, const Levels& b) {
  const double peak_db = max_of(a.db);
  double worst = 0;
  for (std::size_t i = 0; i < a.db.size(); ++i) {
    const double error = std::abs(std::pow(10, (a.db[i] - peak_db) / 20) - std::pow(10, (b.db.at(i) - peak_db) / 20));
    if (!(error <= worst)) worst = std::isnan(error) ? 1 : error;
  }
  return worst;
}

PictureRequest whole(const Signal& signal, const Analysis& analysis, int width, int height) {
  return {signal, analysis, {{0, signal.duration_s(), 0, signal.rate_hz() / 2}}, width, height};
}

void BackendTest::SetUp() {
  static std::map<std::string, std::shared_ptr<Backend>> started;
  auto& shared = started[GetParam()];
  if (!shared) {
    if (GetParam() == "fftw" || GetParam() == "simd") {
      shared = make_cpu_backend(GetParam() == "fftw" ? CpuKernel::fftw : CpuKernel::simd);
    } else {
      // Small batches make short signals cross their borders too.
      shared = gpu_or_skip({.fused = GetParam() == "fused", .cufft_batch_bytes = 1 << 20});
    }
  }
  backend = shared;
}

std::vector<float> BackendTest::analyse(const ColumnJob& job, ColumnRange columns) {
  std::vector<float> power(columns.size() * job.values);
  const auto buffer = backend->allocate(power.size(), Buffer::Contents::undefined);
  backend->analyse(job, columns, *buffer, 0, {});
  buffer->read(0, power);
  return power;
}

}  // namespace hopscope::test
