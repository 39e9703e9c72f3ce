#include "engine/dsp/window.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "engine/base/errors.hpp"
#include "engine/dsp/slepian.hpp"

namespace hopscope {
namespace {

TEST(Window, MatchesSciPy) {
  // Weights 0, 3 and 6 of scipy.signal.get_window(name, 16), periodic and symmetric. Welch's are 1 - x².
  struct Case {
    const char* name;
    std::array<double, 3> periodic;
    std::array<double, 3> symmetric;
  };
  const std::vector<Case> cases{
      {"rectangular", {1, 1, 1}, {1, 1, 1}},
      {"bartlett", {0, 0.375, 0.75}, {0, 0.4, 0.8}},
      {"hann", {0, 0.308658284, 0.853553391}, {0, 0.345491503, 0.904508497}},
      {"hamming", {0.08, 0.363965621, 0.865269119}, {0.08, 0.397852183, 0.912147817}},
      {"blackman", {0, 0.172089741, 0.773553391}, {0, 0.200770143, 0.849229857}},
      {"blackman-harris", {6e-05, 0.0827803737, 0.695764163}, {6e-05, 0.103011489, 0.793833511}},
      {"nuttall", {0.0003628, 0.089622437, 0.701958233}, {0.0003628, 0.110515253, 0.798258097}},
      {"flattop", {-0.000421051, -0.0626968338, 0.444135357}, {-0.000421051, -0.0677142521, 0.606872153}},
      {"parzen", {0.000407083249, 0.139629554, 0.745980053}, {0.00048828125, 0.167480469, 0.828613281}},
      {"kaiser:8.6", {0.001332514, 0.172388434, 0.773829381}, {0.001332514, 0.20105487, 0.849416189}},
      {"gaussian:3", {0.0111089965, 0.172421624, 0.754839602}, {0.0191571718, 0.240790474, 0.853676361}},
      {"tukey:0.5", {0, 0.853553391, 1}, {0, 0.904508497, 1}},
      {"chebyshev:100", {0.00229655298, 0.147457629, 0.751675204}, {0.00280663653, 0.184085817, 0.853496939}},
      {"welch", {0, 1 - 25.0 / 64, 1 - 4.0 / 64}, {0, 0.64, 0.96}}};
  ASSERT_EQ(cases.size(), EnumNames<WindowType>::names.size());
  for (const auto& expected : cases) {
    for (const bool symmetric : {false, true}) {
      Window window = parse_window(expected.name);
      EXPECT_EQ(to_string(window), expected.name);
      window.symmetric = symmetric;
      const auto weights = make_window(window, 16);
      for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_NEAR(weights[3 * i], (symmetric ? expected.symmetric : expected.periodic).at(i), 1e-8) << expected.name;
      }
    }
  }
}

TEST(Window, RefusesWhatItDoesNotKnow) {
  for (const char* text : {"", "hammer", "hann:1", "kaiser:", "kaiser:-1", "tukey:2", "gaussian:nan"}) {
    EXPECT_THROW(parse_window(text), UsageError) << text;
  }
}

TEST(Slepian, MatchesSciPyAndIsOrthonormal) {
  // abs(scipy.signal.windows.dpss(size, nw, count)[:, size // 3])
  struct Case {
    int size;
    double nw;
    std::vector<double> values;
  };
  const std::vector<Case> cases{
      {64, 4, {0.12943283, 0.21142418, 0.14736893, 0.037049388, 0.14806093, 0.057843546, 0.094215972}},
      {2048, 4, {0.02233449, 0.037209947, 0.02702804, 0.0051196948, 0.025971563, 0.011528261, 0.015742672}},
      {1001, 2.5, {0.037005684, 0.047591499, 0.015861037, 0.025250895}},
  };
  for (const auto& expected : cases) {
    const auto tapers = slepian_tapers(expected.size, expected.nw, static_cast<int>(expected.values.size()));
    for (std::size_t k = 0; k < tapers.size(); ++k) {
      EXPECT_NEAR(std::abs(tapers[k][expected.size / 3]), expected.values[k], 1e-7);
      for (std::size_t j = 0; j <= k; ++j) {
        EXPECT_NEAR(std::inner_product(tapers[k].begin(), tapers[k].end(), tapers[j].begin(), 0.0), j == k ? 1 : 0,
                    1e-8);
      }
    }
  }
}

}  // namespace
}  // namespace hopscope
