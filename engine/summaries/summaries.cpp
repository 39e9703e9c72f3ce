#include "engine/summaries/summaries.hpp"

#include <algorithm>
#include <numeric>

#include "engine/base/stopwatch.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/summaries/pixel_sums.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_summaries = 5;
constexpr std::int64_t part_pixels = 48;
constexpr double sampling_ms = 40;

/// With what makes no difference to a summary made the same.
Analysis normalised(Analysis analysis) {
  if (!method_info(analysis.method).has_frame_spectra) analysis = analysis.plain();
  analysis.hop = analysis.nominal_hop();
  analysis.centered = true;
  return analysis;
}

/// Gives each empty pixel that holds a recording one frame of it. Once time is up, the rest copy their neighbours.
void sample_empty_pixels(const Summary& summary, const PixelGrid& grid, PixelRange pixels, PixelSums& sums,
                         const FrameReader& reader) {
  const Signal& signal = summary.signal();
  const Analysis& analysis = summary.analysis();
  const SharedGaps gaps = signal.recording->gaps();
  std::vector<std::pair<std::int64_t, FrameRun>> wanted;
  for (auto x = pixels.begin; x < pixels.end; ++x) {
    const SampleRange samples = samples_in_pixels(grid, {x, x + 1});
    const auto stretches = sums.at(x).frames() > 0 ? std::vector<Range>() : gaps->stretches(samples, signal.length);
    if (stretches.empty()) continue;
    const SampleRange stretch = stretches[stretches.size() / 2];
    const std::int64_t centred =
        std::midpoint(stretch.within(samples).begin, stretch.within(samples).end) - analysis.size / 2;
    wanted.push_back({x, {std::max(stretch.begin, std::min(centred, stretch.end - analysis.size)), 1}});
  }

  const Stopwatch stopwatch;
  const std::size_t bins = summary.plan().values();
  const std::size_t coarsest = std::bit_ceil(std::max<std::size_t>(1, wanted.size() / 8));
  for (std::size_t step = coarsest; step > 0 && stopwatch.elapsed_ms() < sampling_ms; step /= 2) {
    std::vector<std::size_t> chosen;
    std::vector<FrameRun> runs;
    for (std::size_t index = step == coarsest ? 0 : step; index < wanted.size();
         index += step == coarsest ? step : 2 * step) {
      chosen.push_back(index);
      runs.push_back(wanted[index].second);
    }
    const std::vector<float> columns = reader.pool_runs(signal, analysis, runs);
    for (std::size_t run = 0; run < runs.size(); ++run)
      sums.at(wanted[chosen[run]].first).add(std::span(columns).subspan(run * bins, bins), 1);
  }

  for (std::size_t index = 1; index < wanted.size(); ++index) {
    ColumnSum& sum = sums.at(wanted[index].first);
    if (sum.frames() == 0) sum.add(sums.at(wanted[index - 1].first).powers(), 1);
  }
}

}  // namespace

std::shared_ptr<Summary> Summaries::of(const Subject& subject) {
  const Analysis analysis = normalised(subject.analysis);
  const Channel channel = Signal::of(timeline_, subject.channel).channel;
  const std::scoped_lock lock(mutex_);
  auto found = std::ranges::find_if(recent_, [&](const auto& one) {
    return one->analysis() == analysis && one->signal().channel == channel && one->plan().summed() == subject.summed;
  });
  if (found == recent_.end())
    found = recent_.insert(found, std::make_shared<Summary>(timeline_, cache_, channel, analysis, subject.summed));
  recent_.splice(recent_.begin(), recent_, found);
  if (recent_.size() > most_summaries * timeline_->channels()) recent_.pop_back();
  return recent_.front();
}

std::shared_ptr<Summary> Summaries::companion_of(const Subject& subject) {
  const bool has_one = subject.summed == Summed::power && !is_optional_ && !timeline_->is_complex();
  return has_one ? of(Subject::of_indices(subject.channel)) : nullptr;
}

bool Summaries::has_all(const Subject& subject, SampleRange samples) {
  const auto summary = of(subject);
  return summary->unconfirmed(summary->plan().tiles_in(samples)).empty();
}

double Summaries::estimate_ms(const Subject& subject, SampleRange samples, const Backend& backend,
                              const std::stop_token& stop) {
  const auto summary = of(subject);
  return summary->estimate_missing_ms(summary->plan().tiles_in(samples), backend, stop);
}

std::optional<Analysis> Summaries::earlier_analysis(const Subject& subject) {
  const std::scoped_lock lock(mutex_);
  return last_whole_ != normalised(subject.analysis) ? last_whole_ : std::nullopt;
}

bool Summaries::pool(const Subject& subject, const PixelGrid& grid, PixelRange pixels, Missing missing,
                     std::span<float> out, const FrameReader& reader) {
  const std::stop_token& stop = reader.stop();
  const auto summary = of(subject);
  PixelSums sums(grid, pixels, summary->analysis().pool, out);
  const auto pixels_of = [&](std::int64_t part) {
    return pixels.within({pixels.begin + part * part_pixels, pixels.begin + (part + 1) * part_pixels});
  };
  Summary::Walk walk{.longest_samples = grid.samples,
                     .visit = [&](std::size_t part, SampleRange samples, const PackedColumn& column) {
                       sums.add(pixels_of(static_cast<std::int64_t>(part)), samples, column);
                     }};
  for (std::int64_t part = 0; !pixels_of(part).empty(); ++part)
    walk.parts.push_back(samples_in_pixels(grid, pixels_of(part)));

  auto tiles = summary->walk(walk, stop);
  if (!tiles.empty() && missing == Missing::summarise) {
    // Pictures must not depend on what was in the cache, so it is walked again. Only what it could not keep is then
    // missing.
    summary->fill(tiles, reader.backend(), nullptr, stop, reader.progress(), companion_of(subject).get());
    sums = PixelSums(grid, pixels, summary->analysis().pool, out);
    summary->fill(summary->walk(walk, stop), reader.backend(), &walk, stop, {});
    tiles.clear();
  }
  if (subject.summed == Summed::indices) {
    sums.fill_empty(NAN);
    return tiles.empty();
  }
  if (!tiles.empty()) sample_empty_pixels(*summary, grid, pixels, sums, reader);
  sums.fill_empty(0);

  const std::scoped_lock lock(mutex_);
  if (tiles.empty()) last_whole_ = summary->analysis();
  return tiles.empty();
}

}  // namespace hopscope
