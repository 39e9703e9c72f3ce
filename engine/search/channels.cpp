#include "engine/search/channels.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "engine/levels/band_levels.hpp"

namespace hopscope {
namespace {

bool are_one_sound(const Match& a, const Match& b) {
  const double shared_s = std::min(a.box.end_s, b.box.end_s) - std::max(a.box.start_s, b.box.start_s);
  return a.channel != b.channel && a.example == b.example &&
         2 * shared_s >= std::min(a.box.duration_s(), b.box.duration_s());
}

/// Leaves out each match that a better one on another channel is the same sound as. They must be in order of time.
std::vector<Match> best_of_each_sound(const std::vector<Match>& matches) {
  std::vector<bool> is_beaten(matches.size());
  for (std::size_t first = 0; first < matches.size(); ++first) {
    for (auto second = first + 1; second < matches.size() && matches[second].box.start_s < matches[first].box.end_s;
         ++second) {
      if (are_one_sound(matches[first], matches[second]))
        is_beaten[matches[second].score > matches[first].score ? first : second] = true;
    }
  }
  std::vector<Match> best;
  for (std::size_t index = 0; index < matches.size(); ++index) {
    if (!is_beaten[index]) best.push_back(matches[index]);
  }
  return best;
}

/// Holds each channel's matches until all channels have been searched beyond them.
class ChannelMerger {
 public:
  ChannelMerger(std::size_t channels, const MatchListener& found) : reached_s_(channels), found_(found) {}

  void add(std::size_t channel, std::vector<Match> matches, double reached_s) {
    if (reached_s_.size() == 1) return pass_on(std::move(matches));
    waiting_.insert(waiting_.end(), matches.begin(), matches.end());
    const double before_s = std::ranges::min(reached_s_);
    reached_s_[channel] = reached_s;
    if (const double all_s = std::ranges::min(reached_s_); all_s > before_s) settle_until(all_s);
  }

  void settle_until(double seconds) {
    std::ranges::stable_sort(waiting_, {}, [](const Match& match) { return match.box.start_s; });
    waiting_ = best_of_each_sound(waiting_);
    // One near that time may yet meet its like in another channel.
    const auto is_settled = [&](const Match& match) { return match.box.end_s + match.box.duration_s() <= seconds; };
    const auto first_open = std::ranges::find_if_not(waiting_, is_settled);
    pass_on({waiting_.begin(), first_open});
    waiting_.erase(waiting_.begin(), first_open);
  }

 private:
  void pass_on(std::vector<Match> matches) const {
    if (!matches.empty()) found_(std::move(matches));
  }

  std::vector<double> reached_s_;
  const MatchListener& found_;
  std::vector<Match> waiting_;
};

}  // namespace

void search_channels(const Backends& backends, const std::vector<SignalSearch>& searches, const MatchListener& found,
                     const std::stop_token& stop, const Progress& progress) {
  ChannelMerger merger(searches.size(), found);
  std::deque<SearchReducer> of_channels;
  std::vector<AnyReducer*> reducers;
  for (const SignalSearch& search : searches) {
    const auto listener = [&merger, channel = reducers.size()](std::vector<Match> matches, double reached_s) {
      merger.add(channel, std::move(matches), reached_s);
    };
    reducers.push_back(&of_channels.emplace_back(search, listener));
  }
  scan(backends, reducers, stop, progress);
  merger.settle_until(INFINITY);
}

Channel loudest_channel(const Backends& backends, const std::shared_ptr<const Recording>& recording,
                        const std::vector<Channel>& channels, const Box& box, const std::stop_token& stop) {
  if (channels.size() == 1) return channels.front();
  std::vector<float> levels_db;
  for (const Channel channel : channels) {
    LevelsRequest request{.signal = Signal::of(recording, channel), .box = box, .wants_overall = true};
    request.use_usual_frames();
    const auto level = scan_levels(
        backends, request, [](const IntervalLevels&) {}, stop);
    levels_db.push_back(level ? level->mean_db.front() : floor_db);
  }
  return channels[std::ranges::max_element(levels_db) - levels_db.begin()];
}

}  // namespace hopscope
