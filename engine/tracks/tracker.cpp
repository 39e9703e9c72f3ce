#include "engine/tracks/tracker.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "engine/base/stopwatch.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_kept_blocks = 400;
/// Frames this far below the loudest of their block are not drawn.
constexpr float faint_db = 30;

/// Gathers frames into a point for each pixel.
class PlotMaker {
 public:
  PlotMaker(const TrackRequest& request, FrameRange frames, std::int64_t frames_per_point)
      : plot_{request}, frames_(frames), per_point_(frames_per_point), sums_(request.main_columns()) {
    plot_.lines.resize(sums_.size());
  }

  void add(const TrackBlock& block) {
    float loudest_db = floor_db;
    for (const float db : block.levels_db) loudest_db = std::fmax(loudest_db, db);
    const Range own = block.frames.within(frames_);
    for (auto frame = own.begin; frame < own.end; ++frame) {
      if (frame / per_point_ != point_) move_to(frame / per_point_);
      if (block.levels_db[frame - block.frames.begin] < loudest_db - faint_db) continue;
      for (std::size_t line = 0; line < sums_.size(); ++line) {
        const double value = block.at(frame)[line];
        if (std::isnan(value) || value == floor_db) continue;
        sums_[line].first += value;
        ++sums_[line].second;
      }
    }
  }

  const TrackPlot& so_far() const { return plot_; }
  TrackPlot finish() {
    move_to(point_ + 1);
    return std::move(plot_);
  }

 private:
  void move_to(std::int64_t next_point) {
    const double seconds = plot_.request.time_of(point_ * per_point_) + plot_.request.time_of(per_point_ - 1) / 2;
    for (std::size_t line = 0; line < sums_.size(); ++line) {
      const auto [sum, count] = std::exchange(sums_[line], {});
      plot_.lines[line].push_back({seconds, count > 0 ? sum / count : NAN});
      if (next_point != point_ + 1) plot_.lines[line].push_back({seconds, NAN});
    }
    point_ = next_point;
  }

  TrackPlot plot_;
  FrameRange frames_;
  std::int64_t per_point_;
  std::int64_t point_ = -1;
  std::vector<std::pair<double, int>> sums_;
};

TrackBlock make_block(const TrackRequest& request, FrameRange frames, const FrameReader& reader) {
  switch (request.kind) {
    case TrackKind::pitch: return track_pitch(request, frames, reader.stop());
    case TrackKind::formants: return track_formants(request, frames, reader.stop());
    case TrackKind::intensity: return track_intensity(request, frames, reader.stop());
    default: return track_peak(request, frames, reader);
  }
}

}  // namespace

struct BlockPlace {
  SampleRange samples;
  std::int64_t index = 0;
};

struct BlockWithText {
  Tracker::SharedBlock block;
  std::string text;
};

/// Pitch reads far beyond its block, and so has longer ones.
std::int64_t Tracker::block_frames() const {
  constexpr double most_samples = 1 << 21;
  const double usual = request_.kind == TrackKind::pitch ? 3072 : 512;
  return static_cast<std::int64_t>(std::clamp(most_samples / (request_.settings.step_s * request_.signal.rate_hz()),
                                              request_.kind == TrackKind::pitch ? 512.0 : 1.0, usual));
}

Tracker::SharedBlock Tracker::block(std::int64_t index, const FrameReader& reader) {
  std::unique_lock lock(mutex_);
  if (const auto found = kept_.find(index); found != kept_.end()) return found->second;
  lock.unlock();

  const FrameRange frames = request_.frames_between(0, request_.signal.duration_s())
                                .within({index * block_frames(), (index + 1) * block_frames()});
  const SharedGaps gaps = request_.signal.recording->gaps();
  auto made = std::make_shared<const TrackBlock>(make_block(request_, frames, reader));
  if (request_.signal.recording->gaps() != gaps) return made;  // Reading has found damage, so the scan asks again.

  lock.lock();
  if (kept_.size() >= most_kept_blocks) {
    const bool first_is_further = index - kept_.begin()->first > kept_.rbegin()->first - index;
    kept_.erase(first_is_further ? kept_.begin() : std::prev(kept_.end()));
  }
  return kept_[index] = made;
}

/// A part for each block that holds any of the frames and is not all gap.
class Tracker::BlockReducer final : public Reducer<BlockPlace, BlockWithText> {
 public:
  using Listener = std::function<void(const BlockWithText&)>;

  BlockReducer(Tracker& tracker, FrameRange frames, BlockText text_of, Listener each)
      : tracker_(tracker),
        request_(tracker.request_),
        frames_(frames),
        text_of_(std::move(text_of)),
        each_(std::move(each)) {
    const Signal& signal = request_.signal;
    const auto seconds_at = [&](std::int64_t sample) { return static_cast<double>(sample) / signal.rate_hz(); };
    const SampleRange around{sample_of(frames.begin) - 1, sample_of(frames.end - 1) + 1};
    for (const SampleRange stretch : signal.recording->gaps()->stretches(around, signal.length))
      recorded_.push_back(frames.within(request_.frames_between(seconds_at(stretch.begin), seconds_at(stretch.end))));
  }

  ScanPlan plan(const Backend& /*backend*/) const override {
    return {.signal = request_.signal,
            .samples = {sample_of(frames_.begin), sample_of(frames_.end)},
            .workload = request_.workload(),
            .parts_per_thread = 4};
  }

  std::optional<BlockPlace> next_part(const PartAdvice& /*advice*/) override {
    const std::int64_t length = tracker_.block_frames();
    for (; !recorded_.empty(); recorded_.pop_front()) {
      const FrameRange left = recorded_.front().within({next_index_ * length, frames_.end});
      if (left.empty()) continue;
      const std::int64_t index = left.begin / length;
      next_index_ = index + 1;
      return BlockPlace{{sample_of(index * length), sample_of(next_index_ * length)}, index};
    }
    return std::nullopt;
  }

  BlockWithText reduce(const BlockPlace& place, const FrameReader& reader) const override {
    const SharedBlock block = tracker_.block(place.index, reader);
    return {block, text_of_ ? text_of_(*block) : std::string()};
  }
  void merge(const BlockPlace& /*place*/, BlockWithText&& result) override { each_(result); }

 private:
  std::int64_t sample_of(std::int64_t frame) const {
    return std::llround(request_.time_of(frame) * request_.signal.rate_hz());
  }

  Tracker& tracker_;
  const TrackRequest& request_;
  FrameRange frames_;
  BlockText text_of_;
  Listener each_;
  std::deque<FrameRange> recorded_;  ///< The frames of each recorded stretch that is still to come.
  std::int64_t next_index_ = 0;
};

void Tracker::visit(FrameRange frames, const std::function<void(const TrackBlock&)>& each, const std::stop_token& stop,
                    const Progress& progress) {
  if (frames.empty()) return;
  BlockReducer reducer(*this, frames, nullptr, [&](const BlockWithText& result) { each(*result.block); });
  scan(cpu_, reducer, stop, progress);
}

void Tracker::visit_as_text(FrameRange frames, const BlockText& text_of,
                            const std::function<void(const std::string&)>& each, const std::stop_token& stop,
                            const Progress& progress) {
  if (frames.empty()) return;
  BlockReducer reducer(*this, frames, text_of, [&](const BlockWithText& result) { each(result.text); });
  scan(cpu_, reducer, stop, progress);
}

TrackPlot Tracker::plot(const Box& view, int width_px, const std::stop_token& stop, const Progress& progress,
                        const std::function<void(const TrackPlot&)>& on_part) {
  constexpr double part_every_ms = 250;
  const double step_s = request_.settings.step_s;
  const FrameRange frames = request_.frames_between(view.start_s - step_s, view.end_s + step_s);
  PlotMaker maker(request_, frames,
                  std::max<std::int64_t>(1, static_cast<std::int64_t>(view.duration_s() / step_s / width_px)));
  Stopwatch since_part;
  const auto add = [&](const TrackBlock& block) {
    maker.add(block);
    if (!on_part || since_part.elapsed_ms() < part_every_ms) return;
    on_part(maker.so_far());
    since_part = {};
  };
  visit(frames, add, stop, progress);
  return maker.finish();
}

std::vector<TrackStats> Tracker::stats(double from_s, double to_s, const std::stop_token& stop,
                                       const Progress& progress) {
  constexpr std::int64_t most_sorted = 1 << 22;
  const double middle_s = std::round((from_s + to_s) / 2 / request_.settings.step_s) * request_.settings.step_s;
  FrameRange frames = request_.frames_between(from_s, to_s);
  if (frames.empty()) frames = request_.frames_between(middle_s, middle_s);
  const std::int64_t stride = ceil_div(frames.size() + 1, most_sorted);
  const bool is_level = request_.kind == TrackKind::intensity;

  struct Tally {
    TrackStats stats;
    double sum = 0;
    std::int64_t count = 0;
    std::vector<double> kept;
  };
  std::vector<Tally> tallies(request_.main_columns());
  const auto add = [&](const TrackBlock& block) {
    const Range own = block.frames.within(frames);
    for (auto frame = own.begin; frame < own.end; ++frame) {
      const double* value = block.at(frame);
      for (auto tally = tallies.begin(); tally != tallies.end(); ++tally, ++value) {
        if (std::isnan(*value)) continue;
        tally->stats.lowest = std::fmin(tally->stats.lowest, *value);
        tally->stats.highest = std::fmax(tally->stats.highest, *value);
        tally->sum += is_level ? std::pow(10, *value / 10) : *value;
        if (tally->count++ % stride == 0) tally->kept.push_back(*value);
      }
    }
  };
  visit(frames, add, stop, progress);

  std::vector<TrackStats> all;
  for (auto& [stats, sum, count, kept] : tallies) {
    if (count > 0) {
      std::ranges::sort(kept);
      stats.median = (kept[kept.size() / 2] + kept[(kept.size() - 1) / 2]) / 2;
      stats.mean = is_level ? 10 * std::log10(sum / static_cast<double>(count)) : sum / static_cast<double>(count);
    }
    all.push_back(stats);
  }
  return all;
}

}  // namespace hopscope
