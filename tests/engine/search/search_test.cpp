#include <gmock/gmock.h>

#include <numeric>

#include "engine/search/channels.hpp"
#include "engine/search/detector.hpp"
#include "engine/search/matcher.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/calls.hpp"
#include "tests/support/gaps.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

class Search : public BackendTest {
 protected:
  Matcher matcher_for(const Signal& signal, const Box& box, Matching matching = Matching::tolerant) {
    const Example example{signal, box};
    return {*backend, {&example, 1}, {.size = Matcher::size_for({&example, 1})}, matching, {}};
  }
  /// In order of time.
  template <class Searcher, class... Threshold>
  std::vector<Match> found_by(const Searcher& searcher, const Signal& signal, Threshold... threshold) {
    std::vector<Match> all;
    const auto keep = [&](const std::vector<Match>& more) { all.insert(all.end(), more.begin(), more.end()); };
    search_channels(backend, {searcher.search_of(signal, {0, signal.duration_s()}, threshold...)}, keep, {});
    return all;
  }
  static void expect_at(const std::vector<Match>& matches, const std::vector<double>& starts_s) {
    ASSERT_EQ(matches.size(), starts_s.size());
    for (std::size_t index = 0; index < matches.size(); ++index)
      EXPECT_NEAR(matches[index].box.start_s, starts_s[index], 0.012);
  }
};

TEST_P(Search, FindsEachCallOnceWhateverItsLevelSpeedAndRate) {
  Soundscape example(3, 22050);
  example.add({.start_s = 1});
  const Matcher matcher = matcher_for(example.signal(), Call::box_at(1));
  EXPECT_GT(found_by(matcher, example.signal(), 0.4F).at(0).score, 0.999);

  for (const int rate_hz : {22050, 16000, 48000}) {
    Soundscape other(12, rate_hz, 5);
    other.add({.start_s = 0, .amplitude = 0.3});
    other.add({.start_s = 2, .amplitude = 0.01, .speed = 1.04});
    other.add({.start_s = 2.25, .speed = 0.96});
    other.add({.start_s = 6, .swings = 3});
    other.add({.start_s = 12 - Call::length_s});
    expect_at(found_by(matcher, other.signal(), Matcher::usual_threshold), {0, 2, 2.25, 12 - Call::length_s});
  }
}

TEST_P(Search, HitsDoNotDependOnWhereBatchesEnd) {
  /// Asks a search for the shortest batches that it can make.
  struct InShortBatches final : AnyReducer {
    explicit InShortBatches(SearchReducer& search) : search(search) {}
    ScanPlan plan(const Backend& backend) const override { return search.plan(backend); }
    std::optional<Step> next_step(const ScanPlan& plan, const PartAdvice& /*advice*/) override {
      return search.next_step(plan, {.most_samples = 1});
    }
    SearchReducer& search;
  };

  Soundscape scape(150, 16000);
  for (int index = 0; index < 500; ++index) scape.add({.start_s = 1 + 0.29 * index});
  const Matcher matcher = matcher_for(scape.signal(), Call::box_at(1));
  const std::vector<Match> in_one = found_by(matcher, scape.signal(), Matcher::usual_threshold);

  std::vector<Match> in_many;
  int batches = 0;
  const SignalSearch search = matcher.search_of(scape.signal(), {0, 150}, Matcher::usual_threshold);
  SearchReducer reducer(search, [&](const std::vector<Match>& more, double /*reached_s*/) {
    in_many.insert(in_many.end(), more.begin(), more.end());
    ++batches;
  });
  InShortBatches shortened(reducer);
  scan(backend, shortened, {});
  EXPECT_GE(batches, 3);
  ASSERT_EQ(in_many.size(), 500);
  ASSERT_EQ(in_one.size(), 500);
  for (std::size_t index = 0; index < in_one.size(); ++index)
    EXPECT_NEAR(in_many[index].score, in_one[index].score, 1e-4);
}

TEST_P(Search, SeamsGapsAndSilenceGiveNoHitsAndLoseNone) {
  Soundscape scape(420, 16000);
  std::vector<double> starts_s;
  for (int index = 0; index < 500; ++index) scape.add({.start_s = starts_s.emplace_back(10 + 0.73 * index)});
  std::fill(&scape.samples[3 * 16000], &scape.samples[8 * 16000], 0.0F);
  const Signal signal =
      with_gaps(scape.signal(), {{16000, 20000}, {390 * 16000, 391 * 16000}, {391 * 16000 + 900, 392 * 16000}});
  expect_at(found_by(matcher_for(signal, Call::box_at(10)), signal, Matcher::usual_threshold), starts_s);
}

TEST_P(Search, CallsInDigitalSilenceAreFound) {
  Soundscape scape(5, 16000);
  std::ranges::fill(scape.samples, 0);
  for (const double start_s : {1.0, 3.3}) scape.add({.start_s = start_s});
  expect_at(found_by(matcher_for(scape.signal(), Call::box_at(1)), scape.signal(), Matcher::usual_threshold), {1, 3.3});
  EXPECT_THAT(message_of<UsageError>([&] { matcher_for(scape.signal(), Call::box_at(2)); }),
              testing::HasSubstr("no sound"));
}

TEST_P(Search, PearsonIsThePlainCorrelationInDecibels) {
  Soundscape scape(3, 16000);
  for (const double start_s : {0.5, 1.7}) scape.add({.start_s = start_s});
  const Analysis analysis{.size = 256, .hop = 128};
  const Example example{scape.signal(), {0.5, 0.7, 2000, 6000}};
  const auto matches =
      found_by(Matcher(*backend, {&example, 1}, analysis, Matching::pearson, {}), scape.signal(), 0.0F);
  ASSERT_GT(matches.size(), 4);

  const auto power = reference_power(scape.samples, analysis, 16000);
  const auto patch_at = [&](std::int64_t first_frame) {
    std::vector<double> levels;
    for (auto frame = first_frame; frame < first_frame + 25; ++frame) {
      for (int bin = 32; bin <= 96; ++bin) levels.push_back(10 * std::log10(power.at(frame)[bin]));
    }
    const double mean = std::reduce(levels.begin(), levels.end()) / static_cast<double>(levels.size());
    for (double& level : levels) level -= mean;
    return levels;
  };
  const auto dot = [](const auto& a, const auto& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); };
  const auto own = patch_at(63);
  for (const Match& match : matches) {
    const auto other = patch_at(63 + std::llround((match.box.end_s - 0.7) * 125));
    EXPECT_NEAR(match.score, dot(own, other) / std::sqrt(dot(own, own) * dot(other, other)), 1e-4);
  }
}

TEST_P(Search, VerdictsPartLookAlikesFromTheRealThing) {
  // The example has a tail by chance. So have the look-alikes, whose first part differs a little.
  Soundscape scape(42, 16000);
  scape.add({.start_s = 0.5, .has_tail = true});
  for (int index = 1; index <= 40; ++index)
    scape.add({.start_s = index + 0.5, .depth_hz = index % 2 == 0 ? 1500.0 : 1200.0, .has_tail = index % 2 == 1});
  const auto is_true = [](const Match& match) { return std::lround(match.box.start_s - 0.5) % 2 == 0; };
  const auto separation = [&](const std::vector<Match>& matches) {
    double sum = 0;
    for (const Match& match : matches)
      sum += match.box.start_s < 11 ? 0 : (is_true(match) ? match.score : -match.score);
    return sum / 15;
  };

  Matcher matcher = matcher_for(scape.signal(), Call::box_at(0.5));
  const auto first = found_by(matcher, scape.signal(), 0.3F);
  ASSERT_EQ(first.size(), 41);
  std::vector<Match> accepted;
  std::vector<Match> rejected;
  for (const Match& match : std::span(first).subspan(1, 10)) (is_true(match) ? accepted : rejected).push_back(match);
  matcher.learn(*backend, scape.signal().recording, accepted, rejected, {});
  EXPECT_GT(separation(found_by(matcher, scape.signal(), 0.3F)), std::max(0.0, separation(first)) + 0.1);
}

TEST_P(Search, TheDetectorFollowsTheBackgroundAndKeepsToItsLengths) {
  Soundscape scape(100, 16000);
  std::vector<double> starts_s;
  for (int index = 0; index < 70; ++index) scape.add({.start_s = starts_s.emplace_back(0.1 + 1.37 * index)});
  scape.samples[8000] = 1;
  for (std::size_t n = 0; n < scape.samples.size(); ++n)
    scape.samples[n] *= std::pow(10.0F, static_cast<float>(n) / 1.6e6F - 1);
  Detector detector{.low_hz = 2000, .high_hz = 6000, .shortest_s = 0.05, .longest_s = 0.4};
  const auto events = found_by(detector, scape.signal());
  expect_at(events, starts_s);
  EXPECT_NEAR(events.at(0).box.duration_s(), Call::length_s, 0.02);
  detector.longest_s = 0.1;
  EXPECT_THAT(found_by(detector, scape.signal()), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(All, Search, testing::Values("simd", "fused"), path_name);

}  // namespace
}  // namespace hopscope::test
