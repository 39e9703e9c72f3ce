#include "engine/summaries/tile_maker.hpp"

#include "engine/summaries/index_columns.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// The runs of all tiles of a job, and for each tile which of them each new column pools.
struct Batch {
  const TilePlan& plan;
  std::vector<FrameRun> runs;
  std::vector<std::vector<Range>> runs_of_columns;

  std::vector<float> values;  ///< [run][value]

  Batch(const std::vector<TileWork>& work, const TilePlan& plan, const Gaps& gaps)
      : plan(plan), runs_of_columns(work.size()) {
    for (std::size_t index = 0; index < work.size(); ++index) {
      if (work[index].made) continue;
      const Tile& tile = *work[index].tile;
      const auto add_column = [&](const std::vector<FrameRun>& own) {
        runs_of_columns[index].push_back({std::ssize(runs), std::ssize(runs) + std::ssize(own)});
        runs.insert(runs.end(), own.begin(), own.end());
      };
      for (std::int64_t column = 0; column < tile.columns && !work[index].body; ++column)
        add_column(plan.column_runs(tile, column, gaps));
      if (tile.head_key != 0) add_column(plan.head_runs(tile, gaps));
      if (tile.tail_key != 0) add_column(plan.tail_runs(tile, gaps));
    }
  }

  SampleRange samples_of(const FrameRun& run) const {
    return {run.first_sample, run.first_sample + (run.frames - 1) * plan.analysis().hop + plan.analysis().size};
  }
  std::vector<float> values_of(const std::vector<FrameRun>& some, const Signal& signal,
                               const FrameReader& reader) const {
    return plan.summed() == Summed::indices ? indices_of_runs(signal, some, reader)
                                            : reader.pool_runs(signal, plan.analysis(), some);
  }
};

/// Runs of several batches whose samples are held at once.
struct HeldRuns {
  std::vector<SampleRange> samples;
  std::int64_t sample_count = 0;
  std::map<Batch*, std::vector<std::size_t>> runs;

  /// In the order of their first samples.
  void add(Batch& batch, std::size_t run) {
    const SampleRange own = batch.samples_of(batch.runs[run]);
    if (samples.empty() || samples.back().end < own.begin) samples.emplace_back(own.begin, own.begin);
    sample_count += std::max<std::int64_t>(0, own.end - samples.back().end);
    samples.back().end = std::max(samples.back().end, own.end);
    runs[&batch].push_back(run);
  }

  void compute(const Signal& signal, const FrameReader& reader) const {
    const Signal held = reader.hold(signal, samples);
    for (const auto& [batch, numbers] : runs) {
      std::vector<FrameRun> some;
      some.reserve(numbers.size());
      for (const std::size_t run : numbers) some.push_back(batch->runs[run]);
      const std::vector<float> values = batch->values_of(some, held, reader);
      const std::size_t count = batch->plan.values();
      for (std::size_t index = 0; index < numbers.size(); ++index)
        std::copy_n(&values[index * count], count, &batch->values[numbers[index] * count]);
    }
  }
};

/// Decodes each sample, or sends it to the GPU, only once for all batches.
void compute_from_one_read(std::span<Batch> batches, const Signal& signal, const FrameReader& reader) {
  const std::int64_t most_held_samples = reader.backend().is_gpu() ? 3 << 22 : std::min(8, available_threads()) << 22;
  std::vector<std::pair<Batch*, std::size_t>> in_order;
  for (Batch& batch : batches) {
    batch.values.resize(batch.runs.size() * batch.plan.values());
    for (std::size_t run = 0; run < batch.runs.size(); ++run) in_order.emplace_back(&batch, run);
  }
  std::ranges::stable_sort(in_order, {}, [](const auto& one) { return one.first->runs[one.second].first_sample; });

  HeldRuns held;
  for (const auto& [batch, run] : in_order) {
    if (held.sample_count >= most_held_samples) std::exchange(held, {}).compute(signal, reader);
    held.add(*batch, run);
  }
  held.compute(signal, reader);
}

/// `base` is rung 0 and the edges, which join the first and the last column above them.
PackedColumns with_ladder(const Tile& tile, const PackedColumns& base, int bins, Pool pool) {
  std::vector<float> powers(bins);
  std::vector<PackedColumns> rungs;
  rungs.reserve(tile.top_rung());
  for (int rung = 1; rung <= tile.top_rung(); ++rung) {
    const PackedColumns& below = rung == 1 ? base : rungs.back();
    PackedColumns own(bins);
    for (std::int64_t column = 0; column < tile.columns_of(rung); ++column) {
      ColumnSum sum(powers, pool);
      const Range members =
          Range{column * Tile::fan_out, (column + 1) * Tile::fan_out}.within({0, tile.columns_of(rung - 1)});
      for (auto member = members.begin; member < members.end; ++member) sum.add(below[member]);
      if (rung == 1 && column == 0 && tile.head_key != 0) sum.add(base[tile.columns]);
      if (rung == 1 && members.end == tile.columns && tile.tail_key != 0) sum.add(base[base.size() - 1]);
      own.append(sum);
    }
    rungs.push_back(std::move(own));
  }

  PackedColumns all(bins);
  for (auto rung = rungs.rbegin(); rung != rungs.rend(); ++rung) all.append(*rung, 0, rung->size());
  all.append(base, 0, base.size());
  return all;
}

void make_tile(TileWork& work, const Batch& batch, const std::vector<Range>& runs_of_columns) {
  const int count = batch.plan.values();
  const Pool pool = batch.plan.analysis().pool;
  PackedColumns base = work.body.value_or(PackedColumns(count));
  std::vector<float> sums(count);
  for (const Range runs : runs_of_columns) {
    ColumnSum sum(sums, pool);
    for (auto run = runs.begin; run < runs.end; ++run)
      sum.add(std::span(batch.values).subspan(run * count, count), static_cast<float>(batch.runs[run].frames));
    base.append(sum);
  }
  work.made = with_ladder(*work.tile, base, count, pool);
}

}  // namespace

void make_tiles(std::span<TileJob> jobs, const Signal& signal, const FrameReader& reader) {
  std::vector<Batch> batches;
  batches.reserve(jobs.size());
  for (const TileJob& job : jobs) batches.emplace_back(job.work, *job.plan, *signal.recording->gaps());

  // The CPU reads a plain file again from the system's cache in less time than it would take to keep it.
  const bool is_costly_to_read = reader.backend().is_gpu() || signal.recording->flac_share() > 0;
  if (is_costly_to_read && std::ranges::count_if(batches, [](const Batch& one) { return !one.runs.empty(); }) > 1) {
    compute_from_one_read(batches, signal, reader);
  } else {
    for (Batch& batch : batches) batch.values = batch.values_of(batch.runs, signal, reader);
  }

  for (std::size_t job = 0; job < jobs.size(); ++job) {
    parallel_for(std::ssize(jobs[job].work), [&](std::int64_t index, int /*worker*/) {
      if (TileWork& work = jobs[job].work[index]; !work.made)
        make_tile(work, batches[job], batches[job].runs_of_columns[index]);
    });
  }
}

}  // namespace hopscope
