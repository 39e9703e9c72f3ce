#include "engine/search/batches.hpp"

#include <algorithm>

#include "engine/scan/stretches.hpp"
#include "engine/source/splice.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// How one recorded stretch is cut into columns and blocks. Both count from its start.
class StretchBlocks {
 public:
  StretchBlocks(const SearchPlan& plan, SampleRange stretch)
      : plan_(plan), frames_(frames_of(plan, stretch)), columns_(frames_.count / plan.pool) {}

  bool has_columns() const { return columns_ > 0; }
  /// The last block takes what is left over.
  Range all() const { return {0, std::max<std::int64_t>(1, columns_ / plan_.block_columns)}; }
  Range blocks_holding(SampleRange samples) const { return {block_at(samples.begin), block_at(samples.end - 1) + 1}; }
  ColumnRange columns_of(Range blocks) const { return {first_column_of(blocks.begin), first_column_of(blocks.end)}; }
  std::int64_t first_sample_of(std::int64_t column) const { return frames_.start(column * plan_.pool); }

 private:
  static FrameGrid frames_of(const SearchPlan& plan, SampleRange stretch) {
    const Analysis& analysis = plan.analysis;
    FrameGrid grid = FrameGrid::of(stretch.size(), analysis.size, analysis.nominal_hop(), false);
    grid.first_sample = stretch.begin;
    if (!plan.uses_own_frames) return grid;

    grid = FrameGrid::of(plan.signal.length, analysis.size, analysis.nominal_hop(), analysis.centered);
    const FrameRange frames = frames_in_stretch(grid, stretch, plan.signal.length).within({0, grid.count});
    grid.first_sample = grid.start(frames.begin);
    grid.count = frames.size();
    return grid;
  }

  std::int64_t block_at(std::int64_t sample) const {
    const std::int64_t column = (sample - frames_.first_sample) / plan_.step_samples();
    return std::clamp<std::int64_t>(column / plan_.block_columns, 0, all().end - 1);
  }
  std::int64_t first_column_of(std::int64_t block) const {
    return block < all().end ? block * plan_.block_columns : columns_;
  }

  const SearchPlan& plan_;
  FrameGrid frames_;
  std::int64_t columns_;
};

/// The samples under a section's columns.
SampleRange samples_of(const Section& section, const SearchPlan& plan) {
  const std::int64_t last_frame = section.columns.size() * plan.pool - 1;
  return {section.first_sample, section.first_sample + last_frame * plan.analysis.nominal_hop() + plan.analysis.size};
}

/// Its columns are the batch's. One section is read from the signal itself, which a GPU may hold already.
ColumnJob job_for(const SearchPlan& plan, const SearchBatch& batch, const FrameReader& reader) {
  ColumnJob job = frame_job(plan.signal, plan.analysis, plan.analysis.nominal_hop());
  job.frames.first_sample = std::llround(batch.sections.front().sample_of(0, plan));
  job.frames.count = batch.columns * plan.pool;
  job.grid = {.step = static_cast<double>(plan.pool), .frames_per_column = plan.pool, .frame_count = job.frames.count};
  job.pool = Pool::mean;
  job.values = plan.values;
  job.gaps = nullptr;  // The sections keep out of them.
  if (batch.sections.size() == 1) return job;

  std::vector<SplicePiece> pieces;
  for (const Section& section : batch.sections)
    pieces.push_back({samples_of(section, plan), section.columns.begin * plan.step_samples()});
  job.signal = splice(reader.shared(plan.signal), std::move(pieces), batch.columns * plan.step_samples());
  job.frames.first_sample = 0;
  return job;
}

}  // namespace

double SignalSearch::estimate_ms(const Backend& backend) const {
  const std::int64_t hop = plan.analysis.nominal_hop();
  ColumnJob job = frame_job(plan.signal, plan.analysis, hop);
  job.grid.frames_per_column = std::max<std::int64_t>(1, plan.signal.recording->gaps()->recorded_in(samples) / hop);
  constexpr double finder_ms_per_column = 0.0004;
  const double columns = static_cast<double>(job.grid.frames_per_column) / plan.pool;
  return backend.estimate_column_ms(job) + effort * columns * finder_ms_per_column / available_threads();
}

SearchReducer::SearchReducer(const SignalSearch& search, Listener listener)
    : search_(search),
      plan_(search.plan),
      listener_(std::move(listener)),
      spacing_(std::max(plan_.spacing, ceil_div(plan_.analysis.size, plan_.step_samples()))),
      stretches_(plan_.signal.recording->gaps()->stretches(search.samples, plan_.signal.length)) {}

ScanPlan SearchReducer::plan(const Backend& backend) const {
  // A GPU keeps a lone file's samples for the next search, and then has nothing to overlap.
  const bool is_lone_file = !plan_.signal.recording->has_many_files() && available_threads() == core_count();
  const int parts_per_thread = backend.is_gpu() && is_lone_file ? 0 : 4;
  return {plan_.signal, search_.samples, Workload::of(plan_.analysis), parts_per_thread};
}

std::optional<SearchBatch> SearchReducer::next_part(const PartAdvice& advice) {
  // A batch on the CPU should fit the cache. One on the GPU should fill it, and not keep a picture waiting.
  const std::int64_t most_floats = advice.is_for_gpu ? 12 << 20 : 2 << 20;
  const std::int64_t most_samples = std::min<std::int64_t>(advice.most_samples, advice.is_for_gpu ? 1 << 27 : 1 << 24);
  const std::int64_t most_columns = std::min(most_floats / plan_.values, most_samples / plan_.step_samples());
  constexpr std::size_t most_sections = 40;  // Fewer than a timeline keeps files open.

  SearchBatch batch{.columns = spacing_};
  const auto has_room = [&] { return batch.columns < most_columns && batch.sections.size() < most_sections; };
  while (stretch_ < stretches_.size() && (batch.sections.empty() || has_room())) add_section(batch, most_columns);
  if (batch.sections.empty()) return std::nullopt;
  batch.samples = {batch.sections.front().first_sample, samples_of(batch.sections.back(), plan_).end};
  return batch;
}

void SearchReducer::add_section(SearchBatch& batch, std::int64_t most_columns) {
  const SampleRange stretch = stretches_[stretch_];
  const StretchBlocks blocks(plan_, stretch);
  const Range to_do = blocks.blocks_holding(search_.samples).within({next_block_, blocks.all().end});

  constexpr std::int64_t fewest_own_blocks = 4;  // With fewer, too much of the work would go into context.
  const std::int64_t fitting = std::max(fewest_own_blocks, (most_columns - batch.columns) / plan_.block_columns + 1);
  const Range own = to_do.within({to_do.begin, to_do.begin + fitting});
  const Range with_context = blocks.all().within({own.begin - 1, own.end + 1});

  const bool ends_stretch = own.end == to_do.end;
  next_block_ = ends_stretch ? 0 : own.end;
  if (ends_stretch) ++stretch_;
  if (!blocks.has_columns()) return;

  // The section's first column comes after all that the batch has so far.
  const std::int64_t first_in_stretch = blocks.columns_of(with_context).begin;
  const auto in_batch = [&, first_in_batch = batch.columns](Range some_blocks) {
    const ColumnRange columns = blocks.columns_of(some_blocks);
    return ColumnRange(columns.begin - first_in_stretch + first_in_batch,
                       columns.end - first_in_stretch + first_in_batch);
  };
  Section section{stretch, in_batch(with_context), in_batch(own), blocks.first_sample_of(first_in_stretch)};
  if (own.begin == 0) section.own.begin -= spacing_;
  if (own.end == blocks.all().end) section.own.end += spacing_;

  for (auto block = with_context.begin; block < with_context.end; ++block)
    batch.blocks.push_back(in_batch({block, block + 1}));
  batch.sections.push_back(section);
  batch.columns = section.columns.end + spacing_;
}

std::vector<Match> SearchReducer::reduce(const SearchBatch& batch, const FrameReader& reader) const {
  const auto power = reader.quiet().columns(job_for(plan_, batch, reader), {0, batch.columns});
  return search_.find_in(batch, *power, reader.backend());
}

void SearchReducer::merge(const SearchBatch& batch, std::vector<Match>&& matches) {
  const Signal& signal = plan_.signal;
  const SharedGaps gaps = signal.recording->gaps();  // Reading may have found damage, whose edges look like sounds.
  std::erase_if(matches, [&](const Match& match) {
    return !gaps->within(signal.samples_between(match.box.start_s, match.box.end_s)).empty();
  });
  for (Match& match : matches) match.channel = signal.channel;
  const Section& last = batch.sections.back();
  listener_(std::move(matches), last.sample_of(static_cast<double>(last.own.end), plan_) / signal.rate_hz());
}

}  // namespace hopscope
