#include "engine/tracks/tracker.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/parallel.hpp"
#include "engine/base/stopwatch.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_kept_blocks = 400;
/// Frames this far below the loudest of their block are not drawn.
constexpr float faint_db = 30;

/// Gathers frames into a point for each pixel.
class PlotMaker {
 public:
  PlotMaker(const TrackRequest& request, Range frames, std::int64_t frames_per_point)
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
        if (!(block.at(frame)[line] > floor_db)) continue;
        sums_[line].first += block.at(frame)[line];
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
      plot_.lines[line].push_back({seconds, count > 0 ? static_cast<float>(sum / count) : NAN});
      if (next_point != point_ + 1) plot_.lines[line].push_back({seconds, NAN});
    }
    point_ = next_point;
  }

  TrackPlot plot_;
  Range frames_;
  std::int64_t per_point_;
  std::int64_t point_ = -1;
  std::vector<std::pair<double, int>> sums_;
};

}  // namespace

/// Pitch reads far beyond its block, and so has longer ones.
std::int64_t Tracker::block_frames() const {
  constexpr double most_samples = 1 << 21;
  const double usual = request_.kind == TrackKind::pitch ? 3072 : 512;
  return static_cast<std::int64_t>(std::clamp(most_samples / (request_.settings.step_s * request_.signal.rate_hz()),
                                              request_.kind == TrackKind::pitch ? 512.0 : 1.0, usual));
}

Tracker::SharedBlock Tracker::block(std::int64_t index, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (const auto found = kept_.find(index); found != kept_.end()) return found->second;
  lock.unlock();

  constexpr std::array makers{track_pitch, track_formants, track_intensity, track_peak};
  const Range frames = request_.frames_between(0, request_.signal.duration_s())
                           .within({index * block_frames(), (index + 1) * block_frames()});
  const SharedGaps gaps = request_.signal.recording->gaps();
  auto made =
      std::make_shared<const TrackBlock>(makers.at(static_cast<std::size_t>(request_.kind))(request_, frames, stop));
  if (request_.signal.recording->gaps() != gaps) return block(index, stop);  // Reading has found damage.

  lock.lock();
  if (kept_.size() >= most_kept_blocks) {
    const bool first_is_further = index - kept_.begin()->first > kept_.rbegin()->first - index;
    kept_.erase(first_is_further ? kept_.begin() : std::prev(kept_.end()));
  }
  return kept_[index] = made;
}

void Tracker::visit(Range frames, const std::function<void(const TrackBlock&)>& each, const std::stop_token& stop,
                    const Progress& progress) {
  const auto one_by_one = [&](std::span<const SharedBlock> blocks) {
    for (const SharedBlock& one : blocks) each(*one);
  };
  visit_waves(frames, one_by_one, stop, progress);
}

void Tracker::visit_waves(Range frames, const std::function<void(std::span<const SharedBlock>)>& each,
                          const std::stop_token& stop, const Progress& progress) {
  if (frames.empty()) return;
  request_.check_work(frames);
  const Signal& signal = request_.signal;
  const auto sample_of = [&](std::int64_t frame) { return std::llround(request_.time_of(frame) * signal.rate_hz()); };
  std::vector<std::int64_t> wave;
  const auto run_wave = [&] {
    std::vector<SharedBlock> blocks(wave.size());
    parallel_for(std::ssize(wave), [&](std::int64_t task, int /*worker*/) { blocks[task] = block(wave[task], stop); });
    each(blocks);
    if (!wave.empty())
      progress.report(std::min(
          1.0, static_cast<double>(blocks.back()->frames.end - frames.begin) / static_cast<double>(frames.size())));
    wave.clear();
  };

  std::int64_t next = 0;
  for (const Range stretch : signal.recording->gaps()->stretches(
           {sample_of(frames.begin) - 1, sample_of(frames.end - 1) + 1}, signal.length)) {
    const Range own = request_
                          .frames_between(static_cast<double>(stretch.begin) / signal.rate_hz(),
                                          static_cast<double>(stretch.end) / signal.rate_hz())
                          .within(frames);
    if (own.empty()) continue;
    for (next = std::max(next, own.begin / block_frames()); next * block_frames() < own.end; ++next) {
      wave.push_back(next);
      if (std::ssize(wave) == 4L * available_threads()) run_wave();
    }
  }
  run_wave();
}

TrackPlot Tracker::plot(const Box& view, int width_px, const std::stop_token& stop, const Progress& progress,
                        const std::function<void(const TrackPlot&)>& on_part) {
  constexpr double part_every_ms = 250;
  const double step_s = request_.settings.step_s;
  const Range frames = request_.frames_between(view.start_s - step_s, view.end_s + step_s);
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
  Range frames = request_.frames_between(from_s, to_s);
  if (frames.empty()) frames = request_.frames_between(middle_s, middle_s);
  const std::int64_t stride = ceil_div(frames.size() + 1, most_sorted);
  const bool is_level = request_.kind == TrackKind::intensity;

  struct Tally {
    TrackStats stats;
    double sum = 0;
    std::int64_t count = 0;
    std::vector<float> kept;
  };
  std::vector<Tally> tallies(request_.main_columns());
  const auto add = [&](const TrackBlock& block) {
    const Range own = block.frames.within(frames);
    for (auto frame = own.begin; frame < own.end; ++frame) {
      const float* value = block.at(frame);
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
