// What the scan does for every reducer.

#include "engine/scan/scan.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <deque>
#include <numeric>

#include "engine/cpu/cpu_backend.hpp"
#include "tests/support/forwarding_backend.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {

using testing::ElementsAreArray;

/// Sample n of channel c is (n % 100) + 1000 c. It counts the samples that are read of it, and reading the one at
/// `damaged_sample` finds a gap there.
class CountingRecording final : public Recording {
 public:
  CountingRecording(std::int64_t length, int channels, std::int64_t damaged_sample = -1)
      : Recording(48000, channels), length_(length), damaged_sample_(damaged_sample) {}

  std::int64_t length() const override { return length_; }
  void read(Range range, float* out) const override {
    samples_read += range.size();
    if (range.begin <= damaged_sample_ && damaged_sample_ < range.end)
      add_gaps({{damaged_sample_, damaged_sample_ + 10}});
    for (auto sample = range.begin; sample < range.end; ++sample) {
      for (int channel = 0; channel < channels(); ++channel)
        *out++ = static_cast<float>(sample % 100 + 1000L * channel);
    }
  }

  mutable std::atomic<std::int64_t> samples_read = 0;

 private:
  std::int64_t length_;
  std::int64_t damaged_sample_;
};

struct Span {
  SampleRange samples;
};

/// Adds up the recorded samples, in parts of one length.
class Summer final : public Reducer<Span, double> {
 public:
  Summer(Signal signal, std::int64_t part_samples, int parts_per_thread = 2)
      : signal_(std::move(signal)), part_samples_(part_samples), parts_per_thread_(parts_per_thread) {}

  ScanPlan plan(const Backend& /*backend*/) const override {
    return {signal_, {0, signal_.length}, workload, parts_per_thread_};
  }
  std::optional<Span> next_part(const PartAdvice& /*advice*/) override {
    if (next_ == signal_.length) return std::nullopt;
    const std::int64_t first = std::exchange(next_, std::min(signal_.length, next_ + part_samples_));
    return Span{{first, next_}};
  }
  double reduce(const Span& part, const FrameReader& reader) const override {
    ++reductions;
    if (before_reducing) before_reducing(part, reader);
    const SharedGaps gaps = signal_.recording->gaps();
    double sum = 0;
    std::vector<float> samples;
    for (const Range stretch : gaps->stretches(part.samples, signal_.length)) {
      reader.read_samples(signal_, stretch.within(part.samples), samples);
      sum += std::reduce(samples.begin(), samples.end(), 0.0);
    }
    return sum;
  }
  void merge(const Span& part, double&& sum) override {
    merged_starts.push_back(part.samples.begin);
    total += sum;
  }

  Workload workload;
  std::function<void(const Span&, const FrameReader&)> before_reducing;
  mutable std::atomic<int> reductions = 0;
  std::vector<std::int64_t> merged_starts;
  double total = 0;

 private:
  Signal signal_;
  std::int64_t part_samples_;
  int parts_per_thread_;
  std::int64_t next_ = 0;
};

/// Of a CountingRecording whose length is a multiple of 100.
double sum_of_channel(std::int64_t length, int channel) {
  return static_cast<double>(length) * (49.5 + 1000 * channel);
}

std::vector<std::int64_t> multiples(std::int64_t step, std::int64_t end) {
  std::vector<std::int64_t> all;
  for (std::int64_t value = 0; value < end; value += step) all.push_back(value);
  return all;
}

TEST(Scan, AnyReducersEachMergeEveryPartOnceAndInOrder) {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto from_1_to = [&](unsigned most) { return static_cast<int>(1 + random() % most); };
    const std::int64_t length = 100L * from_1_to(3000);
    const auto recording = std::make_shared<CountingRecording>(length, 3);
    const std::array<std::int64_t, 3> part_samples{from_1_to(500) + 200, from_1_to(50'000), from_1_to(400'000)};
    const int parts_per_thread = from_1_to(3) - 1;

    std::deque<Summer> summers;
    std::vector<AnyReducer*> reducers;
    for (int channel = 0, count = from_1_to(3); channel < count; ++channel) {
      const Signal signal = Signal::of(recording, Channel::numbered(channel + 1));
      reducers.push_back(&summers.emplace_back(signal, part_samples.at(channel), parts_per_thread));
    }
    std::vector<double> fractions;
    scan(make_cpu_backend(), reducers, {}, Progress([&](double fraction) { fractions.push_back(fraction); }));

    for (int channel = 0; channel < std::ssize(summers); ++channel) {
      EXPECT_EQ(summers[channel].total, sum_of_channel(length, channel));
      EXPECT_THAT(summers[channel].merged_starts, ElementsAreArray(multiples(part_samples.at(channel), length)));
    }
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);
  }
}

TEST(Scan, SeveralReducersShareOneRead) {
  constexpr std::int64_t length = 4'000'000;
  const auto recording = std::make_shared<CountingRecording>(length, 2);
  Summer left(Signal::of(recording, Channel::numbered(1)), 1 << 20);
  Summer right(Signal::of(recording, Channel::numbered(2)), 1 << 20);
  Summer left_in_small_parts(Signal::of(recording, Channel::numbered(1)), 1 << 16);
  scan(make_cpu_backend(), std::array<AnyReducer*, 3>{&left, &right, &left_in_small_parts}, {});

  EXPECT_EQ(recording->samples_read, length);
  EXPECT_EQ(left.total, sum_of_channel(length, 0));
  EXPECT_EQ(right.total, sum_of_channel(length, 1));
  EXPECT_EQ(left_in_small_parts.total, left.total);
}

TEST(Scan, APartThatFindsDamageIsReducedAgainWithoutIt) {
  Summer summer(Signal::of(std::make_shared<CountingRecording>(10'000, 1, 4'520)), 1000, 0);
  scan(make_cpu_backend(), summer, {});
  EXPECT_EQ(summer.total, sum_of_channel(10'000, 0) - 10 * 24.5);  // Less the samples 20 to 29.
  EXPECT_EQ(summer.reductions, 11);
}

TEST(Scan, TheCpuTakesOverAtThePartWhereTheGpuFails) {
  Summer summer(Signal::of(std::make_shared<CountingRecording>(5000, 1)), 1000, 0);
  std::vector<std::string> backends_used;
  summer.before_reducing = [&](const Span& part, const FrameReader& reader) {
    backends_used.emplace_back(reader.backend().name());
    if (reader.backend().is_gpu() && part.samples.begin == 2000) throw BackendError("it is gone");
  };
  std::vector<std::string> losses;
  const auto gpu = std::make_shared<ForwardingBackend>(make_cpu_backend(), ForwardingBackend::of_a_gpu());
  scan({gpu, make_cpu_backend(), [&](const std::string& reason) { losses.push_back(reason); }}, summer, {});

  EXPECT_THAT(backends_used, testing::ElementsAre("cuda", "cuda", "cuda", "cpu", "cpu", "cpu"));
  EXPECT_THAT(losses, testing::ElementsAre("it is gone"));
  EXPECT_EQ(summer.total, sum_of_channel(5000, 0));
}

TEST(Scan, WorkPastTheLimitIsRefusedBeforeAnythingIsRead) {
  const auto recording = std::make_shared<CountingRecording>(1'000'000, 1);
  Summer summer(Signal::of(recording), 1000);
  summer.workload = {.per_sample = 2.1e6};
  EXPECT_THROW(scan(make_cpu_backend(), summer, {}), UsageError);
  EXPECT_EQ(recording->samples_read, 0);
}

TEST(Scan, AFailureOrAStopEndsItAfterTheEarlierParts) {
  const Signal signal = Signal::of(std::make_shared<CountingRecording>(1'000'000, 1));
  Summer failing(signal, 1000);
  failing.before_reducing = [](const Span& part, const FrameReader&) {
    if (part.samples.begin == 5000) throw FileError("The disk is gone.");
  };
  EXPECT_THROW(scan(make_cpu_backend(), failing, {}), FileError);
  EXPECT_THAT(failing.merged_starts, ElementsAreArray(multiples(1000, 5000)));

  Summer stopped(signal, 1000);
  const std::stop_source stop;
  const Progress stop_at_once([&](double) { stop.request_stop(); });
  EXPECT_THROW(scan(make_cpu_backend(), stopped, stop.get_token(), stop_at_once), Cancelled);
  EXPECT_LT(stopped.reductions, 500);
}

}  // namespace
}  // namespace hopscope::test
