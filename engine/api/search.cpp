#include "engine/api/search.hpp"

#include "engine/api/decoding.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/search/channels.hpp"

namespace hopscope::api {
namespace {

/// Of a recording that was retuned, it searches the tunings that `suits` accepts.
void search_area(const SearchArea& area, const std::function<bool(const FrequencyAxis&)>& suits,
                 const std::function<SignalSearch(const Signal&)>& search_of, const MatchListener& found,
                 const Call& call) {
  std::vector<SignalSearch> searches;
  double cpu_ms = 0;
  const FrequencyAxis axis = area.recording->frequencies();
  const Box at_any_frequency{area.range.start_s, area.range.end_s, axis.lowest_hz, axis.highest_hz};
  for (const Channel channel : area.channels.searched(area.recording->channels())) {
    for (const Signal& signal : tunings_in(Signal::of(area.recording, channel), at_any_frequency)) {
      if (signal.recording != area.recording && !suits(signal.frequencies())) continue;
      searches.push_back(search_of(signal));
      cpu_ms += searches.back().estimate_ms(*call.engine.cpu());
    }
  }
  if (searches.empty()) throw UsageError("The receiver was not tuned to that band at that time.");
  cpu_ms += decoding_ms(Signal::of(area.recording), area.range);
  search_channels(call.backends(cpu_ms), searches, found, call.stop, call.progress);
}

}  // namespace

void find(const SearchArea& area, const Matcher& matcher, float threshold, const MatchListener& found,
          const Call& call) {
  const auto search_of = [&](const Signal& signal) { return matcher.search_of(signal, area.range, threshold); };
  search_area(
      area, [&](const FrequencyAxis& axis) { return matcher.fits(axis); }, search_of, found, call);
}

void detect(const SearchArea& area, const Detector& detector, const MatchListener& found, const Call& call) {
  const auto search_of = [&](const Signal& signal) { return detector.search_of(signal, area.range); };
  search_area(
      area, [&](const FrequencyAxis& axis) { return axis.meets(detector.low_hz, detector.high_hz); }, search_of, found,
      call);
}

void search_for_review(const Review& review, const Input& input, const Box& range, const MatchListener& found,
                       const Call& call) {
  // A mix or a difference of channels is searched as it is shown.
  const SearchArea area{input.recording, review.channel.is_single() ? ChannelChoice() : review.channel, range};
  if (review.detector) return detect(area, *review.detector, found, call);
  find(area, review.taught_matcher ? *review.taught_matcher : *review.matcher, lowest_kept_score, found, call);
}

}  // namespace hopscope::api
