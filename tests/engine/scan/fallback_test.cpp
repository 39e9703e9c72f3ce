// Long work that the GPU leaves half done gives what the CPU alone would.

#include <gmock/gmock.h>

#include "engine/api/levels.hpp"
#include "engine/api/search.hpp"
#include "engine/scan/engine.hpp"
#include "tests/support/calls.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/forwarding_backend.hpp"

namespace hopscope::test {
namespace {

/// The CPU posing as a GPU, which breaks for good once told to.
class BreakingGpu final : public ForwardingBackend {
 public:
  explicit BreakingGpu(const std::atomic<bool>& is_broken)
      : ForwardingBackend(make_cpu_backend(), of_a_gpu()), is_broken_(is_broken) {}
  StageTimes analyse(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t slot,
                     const std::stop_token& stop, const Progress& progress) override {
    if (is_broken_) throw BackendError("it has fallen off the bus");
    return ForwardingBackend::analyse(job, columns, out, slot, stop, progress);
  }

 private:
  const std::atomic<bool>& is_broken_;
};

class GpuFailure : public testing::Test {
 protected:
  GpuFailure() { engine.backends_for(1e9); }

  /// Has the GPU do the work until it has passed on its first result.
  template <class Work>
  void expect_same_as_on_cpu(Work work) {
    Engine cpu_only(BackendChoice::cpu);
    const auto expected = work(api::Call{cpu_only}, [] {});
    ASSERT_FALSE(expected.empty());
    constexpr double last_digit = 0.0011;  // The two back ends add in another order.
    EXPECT_THAT(work(api::Call{engine}, [this] { is_broken = true; }),
                testing::Pointwise(testing::DoubleNear(last_digit), expected));
    EXPECT_EQ(engine.gpu_state(), Engine::GpuState::failed);
  }

  std::atomic<bool> is_broken = false;
  Engine engine{BackendChoice::automatic, [this] { return std::make_shared<BreakingGpu>(is_broken); }};
};

TEST_F(GpuFailure, LevelsGoOnWithNoRowTwice) {
  const Input input{.recording = signal_of(noise(4'000'000), 2000).recording};
  LevelsRequest request{.signal = Signal::of(input.recording),
                        .analysis = {.size = 2000, .hop = 100},
                        .box = {0, 2000, 0, 1000},
                        .band_set = BandSet::millidecade,
                        .every_s = 10,
                        .percents = {50},
                        .method = LevelMethod::welch};
  expect_same_as_on_cpu([&](const api::Call& call, const auto& on_result) {
    std::string table = levels_header(request);
    const auto write = [&](std::string_view rows) {
      table += rows;
      on_result();
    };
    api::write_levels(input, request, write, call);
    std::vector<double> numbers;
    for (const auto& row : csv_rows(table)) {
      for (const char* column : {"start_s", "level_db", "p50_db"}) numbers.push_back(std::stod(row.at(column)));
    }
    return numbers;
  });
}

TEST_F(GpuFailure, ASearchGoesOnWithNoHitTwice) {
  Soundscape scape(1800, 16000);
  for (int index = 0; index < 80; ++index) scape.add({.start_s = 10 + 22.0 * index});
  const Detector detector{.low_hz = 2000, .high_hz = 6000, .snr_db = 6, .shortest_s = 0.1, .longest_s = 0.3};

  expect_same_as_on_cpu([&](const api::Call& call, const auto& on_result) {
    std::vector<double> starts_s;
    const auto keep = [&](const std::vector<Match>& matches) {
      for (const Match& match : matches) starts_s.push_back(match.box.start_s);
      on_result();
    };
    api::detect({scape.signal().recording, {}, {0, 1800}}, detector, keep, call);
    EXPECT_EQ(starts_s.size(), 80);
    return starts_s;
  });
}

}  // namespace
}  // namespace hopscope::test
