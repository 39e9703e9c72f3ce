#include "engine/search/channels.hpp"

#include <algorithm>
#include <utility>

#include "engine/measure/band_levels.hpp"

namespace hopscope {
namespace {

/// Parts of the range that hold about so many recorded samples each. They bound what must be held until all channels
/// have had their turn.
std::vector<Box> slices_of(const Box& range, const Signal& signal) {
  constexpr std::int64_t slice_samples = std::int64_t{1} << 28;
  const Range samples = samples_of(range, signal);
  std::vector<Box> slices{range};
  std::int64_t room = slice_samples;
  for (const Range stretch : signal.recording->gaps()->stretches(samples, signal.length)) {
    Range rest = stretch.within(samples);
    for (; rest.size() > room; rest.begin += std::exchange(room, slice_samples)) {
      slices.push_back(range);
      slices.back().start_s = slices[slices.size() - 2].end_s =
          static_cast<double>(rest.begin + room) / signal.rate_hz();
    }
    room -= rest.size();
  }
  return slices;
}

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

/// After a failure of the GPU, the CPU takes the range up again from its start.
void search_once(const OnBackend& on_backend, const Signal& signal, const Box& range, const SignalSearch& search,
                 const MatchListener& found, const Progress& progress) {
  double reached_s = -1;
  on_backend([&](Backend& backend) {
    const auto pass_on_new = [&, done_s = reached_s](std::vector<Match> matches) {
      std::erase_if(matches, [&](const Match& match) { return match.box.start_s <= done_s; });
      for (Match& match : matches) {
        match.channel = signal.channel;
        reached_s = std::max(reached_s, match.box.start_s);
      }
      if (!matches.empty()) found(std::move(matches));
    };
    search(backend, signal, range, pass_on_new, progress);
  });
}

}  // namespace

void search_channels(const OnBackend& on_backend, const std::shared_ptr<const Recording>& recording,
                     const std::vector<Channel>& channels, const Box& range, const SignalSearch& search,
                     const MatchListener& found, const Progress& progress) {
  const Signal first = Signal::of(recording, channels.at(0));
  if (channels.size() == 1) return search_once(on_backend, first, range, search, found, progress);

  const std::vector<Box> slices = slices_of(range, first);
  std::vector<Match> waiting;
  const auto gather = [&](const std::vector<Match>& more) { waiting.insert(waiting.end(), more.begin(), more.end()); };
  std::size_t step = 0;
  for (const Box& slice : slices) {
    for (const Channel channel : channels)
      search_once(on_backend, Signal::of(recording, channel), slice, search, gather,
                  progress.step(step++, slices.size() * channels.size()));
    std::ranges::stable_sort(waiting, {}, [](const Match& match) { return match.box.start_s; });
    waiting = best_of_each_sound(waiting);

    // Those near the slice's end may yet meet their like in the next.
    const auto may_go_on = [&](const Match& match) {
      return &slice != &slices.back() && match.box.end_s + match.box.duration_s() > slice.end_s;
    };
    const auto first_open = std::ranges::find_if(waiting, may_go_on);
    if (first_open != waiting.begin()) found({waiting.begin(), first_open});
    waiting.erase(waiting.begin(), first_open);
  }
}

Channel loudest_channel(Backend& backend, const std::shared_ptr<const Recording>& recording,
                        const std::vector<Channel>& channels, const Box& box, const std::stop_token& stop) {
  if (channels.size() == 1) return channels.front();
  std::vector<float> levels_db;
  for (const Channel channel : channels) {
    LevelsRequest request{.signal = Signal::of(recording, channel), .box = box, .wants_overall = true};
    request.use_usual_frames();
    const auto level = scan_levels(
        backend, request, [](const IntervalLevels&) {}, stop);
    levels_db.push_back(level ? level->mean_db.front() : floor_db);
  }
  return channels[std::ranges::max_element(levels_db) - levels_db.begin()];
}

}  // namespace hopscope
