#include "engine/search/scan.hpp"

#include <algorithm>

#include "engine/audio/splice.hpp"
#include "engine/base/parallel.hpp"
#include "engine/render/layers.hpp"
#include "engine/render/stretches.hpp"
#include "engine/render/work_limit.hpp"

namespace hopscope {
namespace {

/// Deals the stretches' blocks out to batches.
class Dealer {
 public:
  Dealer(const ScanPlan& plan, Range samples, std::int64_t batch_columns)
      : plan_(plan),
        samples_(samples),
        batch_columns_(batch_columns),
        spacing_(std::max(plan.spacing, ceil_div(plan.analysis.size, plan.step_samples()))),
        stretches_(plan.signal.recording->gaps()->stretches(samples, plan.signal.length)) {}

  /// Without sections once all are dealt.
  ScanBatch next() {
    ScanBatch batch{.columns = spacing_};
    while (stretch_ < stretches_.size() && (batch.sections.empty() || batch.columns < batch_columns_) &&
           batch.sections.size() < most_sections)
      add_section(batch);
    return batch;
  }

 private:
  /// Fewer than a timeline keeps files open.
  static constexpr std::size_t most_sections = 40;

  FrameGrid frames_of(Range stretch) const {
    const Analysis& analysis = plan_.analysis;
    FrameGrid grid = FrameGrid::of(stretch.size(), analysis.size, analysis.nominal_hop(), false);
    grid.first_sample = stretch.begin;
    if (!plan_.uses_own_frames) return grid;

    grid = FrameGrid::of(plan_.signal.length, analysis.size, analysis.nominal_hop(), analysis.centered);
    const Range frames = frames_in_stretch(grid, stretch, plan_.signal.length).within({0, grid.count});
    grid.first_sample = grid.start(frames.begin);
    grid.count = frames.size();
    return grid;
  }

  void add_section(ScanBatch& batch) {
    const Range stretch = stretches_[stretch_];
    const FrameGrid frames = frames_of(stretch);
    const std::int64_t columns = frames.count / plan_.pool;
    // The last block takes what is left over.
    const std::int64_t blocks = std::max<std::int64_t>(1, columns / plan_.block_columns);
    const auto start_of = [&](std::int64_t block) { return block < blocks ? block * plan_.block_columns : columns; };
    const auto block_at = [&](std::int64_t sample) {
      return std::clamp<std::int64_t>((sample - frames.first_sample) / plan_.step_samples() / plan_.block_columns, 0,
                                      blocks - 1);
    };

    const Range wanted{std::max(next_block_, block_at(samples_.begin)), block_at(samples_.end - 1) + 1};
    const std::int64_t room = std::max(4L, (batch_columns_ - batch.columns) / plan_.block_columns + 1);
    const Range own = wanted.within({wanted.begin, wanted.begin + room});
    const Range held = Range{own.begin - 1, own.end + 1}.within({0, blocks});
    next_block_ = own.end < wanted.end ? own.end : 0;
    if (next_block_ == 0) ++stretch_;
    if (columns == 0) return;

    const std::int64_t shift = batch.columns - start_of(held.begin);
    for (auto block = held.begin; block < held.end; ++block)
      batch.blocks.push_back({shift + start_of(block), shift + start_of(block + 1)});
    batch.sections.push_back({.stretch = stretch,
                              .columns = {batch.columns, shift + start_of(held.end)},
                              .own = {shift + start_of(own.begin) - (own.begin == 0 ? spacing_ : 0),
                                      shift + start_of(own.end) + (own.end == blocks ? spacing_ : 0)},
                              .first_sample = frames.start(start_of(held.begin) * plan_.pool)});
    batch.columns = batch.sections.back().columns.end + spacing_;
  }

  const ScanPlan& plan_;
  Range samples_;
  std::int64_t batch_columns_;
  std::int64_t spacing_;
  std::vector<Range> stretches_;
  std::size_t stretch_ = 0;
  std::int64_t next_block_ = 0;
};

/// Its columns are the batch's. One section is read from the signal itself, which a GPU may hold already.
ColumnJob job_for(const ScanPlan& plan, const ScanBatch& batch) {
  const std::int64_t hop = plan.analysis.nominal_hop();
  ColumnJob job = frame_job(plan.signal, plan.analysis, hop);
  job.frames.first_sample = std::llround(batch.sections.front().sample_of(0, plan));
  job.frames.count = batch.columns * plan.pool;
  job.grid = {.step = static_cast<double>(plan.pool), .frames_per_column = plan.pool, .frame_count = job.frames.count};
  job.pool = Pool::mean;
  job.values = plan.values;
  if (batch.sections.size() == 1) return job;

  std::vector<SplicePiece> pieces;
  for (const Section& section : batch.sections) {
    const std::int64_t length = section.columns.size() * plan.step_samples() - hop + plan.analysis.size;
    pieces.push_back(
        {{section.first_sample, section.first_sample + length}, section.columns.begin * plan.step_samples()});
  }
  job.signal = splice(plan.signal, std::move(pieces), batch.columns * plan.step_samples());
  job.frames.first_sample = 0;
  return job;
}

}  // namespace

Range samples_of(const Box& box, const Signal& signal) {
  const auto sample_at = [&](double seconds) {
    return std::llround(std::clamp(seconds, 0.0, signal.duration_s()) * signal.rate_hz());
  };
  return {sample_at(box.start_s), sample_at(box.end_s)};
}

double ScanPlan::estimate_ms(const Backend& backend, Range samples) const {
  constexpr double with_consumer = 2;
  const std::int64_t frames = signal.recording->gaps()->recorded_in(samples) / analysis.nominal_hop();
  ColumnJob job = frame_job(signal, analysis, analysis.nominal_hop());
  job.grid.frames_per_column = std::max<std::int64_t>(1, frames);
  return with_consumer * backend.estimate_column_ms(job);
}

void scan(Backend& backend, const ScanPlan& plan, Range samples, const BatchConsumer& consume,
          const MatchListener& found, const std::stop_token& stop, const Progress& progress) {
  check_scan(plan.signal, samples, plan.analysis);

  // A batch on the CPU should fit the cache. One on the GPU should fill it, and not keep a picture waiting.
  const std::int64_t batch_floats = backend.is_gpu() ? 12 << 20 : 2 << 20;
  const std::int64_t batch_samples = backend.is_gpu() ? 1 << 27 : 1 << 24;
  Dealer dealer(plan, samples, std::min(batch_floats / plan.values, batch_samples / plan.step_samples()));

  struct Held {
    std::shared_ptr<Buffer> buffer;
    std::int64_t columns = 0;
  };
  const int workers = backend.is_gpu() ? 1 : available_threads();
  std::vector<Held> held(workers);
  for (std::vector<ScanBatch> wave;; wave.clear()) {
    std::generate_n(std::back_inserter(wave), workers == 1 ? 1 : 4 * workers, [&] { return dealer.next(); });
    std::erase_if(wave, [](const ScanBatch& batch) { return batch.sections.empty(); });
    if (wave.empty()) return;

    std::vector<std::vector<Match>> matches(wave.size());
    const auto run = [&](std::int64_t index, int worker) {
      throw_if_stopped(stop);
      const ScanBatch& batch = wave[index];
      Held& own = held[worker];
      if (own.columns < batch.columns) {
        own = {};
        own = {backend.allocate(batch.columns * plan.values, Backend::Contents::undefined), batch.columns};
      }
      backend.analyse(job_for(plan, batch), {0, batch.columns}, *own.buffer, 0, stop);
      matches[index] = consume(batch, *own.buffer);
    };
    parallel_for(std::ssize(wave), run, workers);

    const SharedGaps gaps = plan.signal.recording->gaps();  // Reading may have found damage.
    for (std::vector<Match>& own : matches) {
      std::erase_if(own, [&](const Match& match) { return !gaps->within(samples_of(match.box, plan.signal)).empty(); });
      if (!own.empty()) found(std::move(own));
    }
    const Section& last = wave.back().sections.back();
    const double reached = last.sample_of(static_cast<double>(last.own.end), plan) - static_cast<double>(samples.begin);
    progress.report(std::clamp(reached / static_cast<double>(samples.size()), 0.0, 1.0));
  }
}

}  // namespace hopscope
