// Long work that the GPU leaves half done gives what the CPU alone would.

#include <gmock/gmock.h>

#include "engine/reports/levels_table.hpp"
#include "engine/search/channels.hpp"
#include "engine/search/detector.hpp"
#include "engine/session/engine.hpp"
#include "tests/support/calls.hpp"
#include "tests/support/forwarding_backend.hpp"

namespace hopscope::test {
namespace {

/// The CPU posing as a GPU, which breaks for good once told to.
class BreakingGpu final : public ForwardingBackend {
 public:
  explicit BreakingGpu(const std::atomic<bool>& is_broken)
      : ForwardingBackend(make_cpu_backend()), is_broken_(is_broken) {}

  bool is_gpu() const override { return true; }
  StageTimes analyse(const ColumnJob& job, Range columns, Buffer& out, std::int64_t slot, const std::stop_token& stop,
                     const Progress& progress) override {
    if (is_broken_) throw BackendError("it has fallen off the bus");
    return ForwardingBackend::analyse(job, columns, out, slot, stop, progress);
  }

 private:
  const std::atomic<bool>& is_broken_;
};

class GpuFailure : public testing::Test {
 protected:
  GpuFailure() { engine.for_work(0); }

  /// Has the GPU do the work until it has passed on its first result.
  template <class Work>
  void expect_same_as_on_cpu(Work work) {
    Engine cpu_only(BackendChoice::cpu);
    const auto expected = work(cpu_only.runner(), [] {});
    EXPECT_EQ(work(engine.runner(), [this] { is_broken = true; }), expected);
    EXPECT_EQ(engine.gpu_state(), Engine::GpuState::failed);
  }

  std::atomic<bool> is_broken = false;
  Engine engine{BackendChoice::cuda, [this] { return std::make_shared<BreakingGpu>(is_broken); }};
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
  expect_same_as_on_cpu([&](const OnBackend& on_backend, const auto& on_result) {
    std::string table;
    const auto write = [&](std::string_view rows) {
      table += rows;
      on_result();
    };
    write_levels(on_backend, input, request, write, {});
    return std::hash<std::string>()(table);
  });
}

TEST_F(GpuFailure, ASearchGoesOnWithNoHitTwice) {
  Soundscape scape(1800, 16000);
  for (int index = 0; index < 80; ++index) scape.add({.start_s = 10 + 22.0 * index});
  const Detector detector{.low_hz = 2000, .high_hz = 6000, .snr_db = 6, .shortest_s = 0.1, .longest_s = 0.3};
  const SignalSearch search = [&](Backend& backend, const Signal& signal, const Box& range, const MatchListener& found,
                                  const Progress&) { detector.search(backend, signal, range, found, {}); };

  expect_same_as_on_cpu([&](const OnBackend& on_backend, const auto& on_result) {
    std::vector<long> starts_s;
    search_channels(on_backend, scape.signal().recording, {Channel()}, {0, 1800}, search,
                    [&](const std::vector<Match>& matches) {
                      for (const Match& match : matches) starts_s.push_back(std::lround(match.box.start_s));
                      on_result();
                    });
    EXPECT_EQ(starts_s.size(), 80);
    return starts_s;
  });
}

}  // namespace
}  // namespace hopscope::test
