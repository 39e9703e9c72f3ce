#include "engine/api/search.hpp"

#include "engine/api/decoding.hpp"
#include "engine/search/channels.hpp"

namespace hopscope::api {
namespace {

void search_area(const SearchArea& area, const std::function<SignalSearch(const Signal&)>& search_of,
                 const MatchListener& found, const Call& call) {
  std::vector<SignalSearch> searches;
  double cpu_ms = 0;
  for (const Channel channel : area.channels.searched(area.recording->channels())) {
    searches.push_back(search_of(Signal::of(area.recording, channel)));
    cpu_ms += searches.back().estimate_ms(*call.engine.cpu());
  }
  cpu_ms += decoding_ms(Signal::of(area.recording), area.range);
  search_channels(call.backends(cpu_ms), searches, found, call.stop, call.progress);
}

}  // namespace

void find(const SearchArea& area, const Matcher& matcher, float threshold, const MatchListener& found,
          const Call& call) {
  const auto search_of = [&](const Signal& signal) { return matcher.search_of(signal, area.range, threshold); };
  search_area(area, search_of, found, call);
}

void detect(const SearchArea& area, const Detector& detector, const MatchListener& found, const Call& call) {
  const auto search_of = [&](const Signal& signal) { return detector.search_of(signal, area.range); };
  search_area(area, search_of, found, call);
}

void search_for_review(const Review& review, const Input& input, const Box& range, const MatchListener& found,
                       const Call& call) {
  // A mix or a difference of channels is searched as it is shown.
  const SearchArea area{input.recording, review.channel.is_single() ? ChannelChoice() : review.channel, range};
  if (review.detector) return detect(area, *review.detector, found, call);
  find(area, review.taught_matcher ? *review.taught_matcher : *review.matcher, lowest_kept_score, found, call);
}

}  // namespace hopscope::api
