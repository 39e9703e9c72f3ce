#include "engine/summaries/index_columns.hpp"

#include "engine/scan/stretches.hpp"
#include "engine/source/splice.hpp"
#include "engine/summaries/pixel_sums.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// Runs whose powers are in memory at once.
struct RunGroup {
  std::size_t first_run = 0;
  ColumnRange frames;            ///< Among those of all runs.
  std::vector<Range> runs = {};  ///< Among its own frames.
};

std::vector<RunGroup> groups_of(const std::vector<FrameRun>& runs, std::int64_t most_frames) {
  std::vector<RunGroup> groups;
  std::int64_t frame = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (groups.empty() || groups.back().frames.size() + runs[run].frames > most_frames)
      groups.push_back({run, {frame, frame}});
    RunGroup& group = groups.back();
    group.runs.push_back({group.frames.size(), group.frames.size() + runs[run].frames});
    group.frames.end = frame += runs[run].frames;
  }
  return groups;
}

Signal end_to_end(const Signal& signal, const std::vector<FrameRun>& runs) {
  std::vector<SplicePiece> pieces;
  std::int64_t length = 0;
  for (const FrameRun& run : runs) {
    const SampleRange source{run.first_sample, run.first_sample + run.frames * IndexColumn::frame_samples};
    if (!pieces.empty() && pieces.back().source.end == source.begin) {
      pieces.back().source.end = source.end;
    } else {
      pieces.push_back({source, length});
    }
    length += source.size();
  }
  return splice(signal, std::move(pieces), length);
}

}  // namespace

std::vector<FrameRun> index_runs_in(SampleRange samples, const Gaps& gaps) {
  constexpr std::int64_t fewest_frames = 3;
  std::vector<FrameRun> runs;
  for (const SampleRange stretch : gaps.stretches(samples, samples.end)) {
    const SampleRange own = stretch.within(samples);
    if (own.size() >= fewest_frames * IndexColumn::frame_samples)
      runs.push_back({own.begin, own.size() / IndexColumn::frame_samples});
  }
  return runs;
}

std::vector<float> indices_of_runs(const Signal& signal, const std::vector<FrameRun>& runs, const FrameReader& reader) {
  std::vector<float> columns(runs.size() * IndexColumn::values);
  if (runs.empty()) return columns;
  Backend& backend = reader.backend();
  Analysis uncentred = index_analysis;
  uncentred.centered = false;
  const ColumnJob job = frame_job(end_to_end(reader.shared(signal), runs), uncentred, uncentred.hop, reader.stop())
                            .frame_by_frame(ColumnKind::power);

  // A core's group stays in its cache, and a GPU's repays the launches.
  const std::int64_t most_frames = backend.is_gpu() ? 1 << 14 : 1 << 10;
  const std::vector<RunGroup> groups = groups_of(runs, most_frames);
  std::vector<std::shared_ptr<Buffer>> powers_of_workers(available_threads());
  const auto index_group = [&](std::int64_t index, int worker) {
    const RunGroup& group = groups[index];
    std::shared_ptr<Buffer>& powers = powers_of_workers[worker];
    if (!powers)
      powers = backend.allocate(std::min(most_frames, job.frames.count) * job.values, Buffer::Contents::undefined);
    reader.quiet().write_columns(job, group.frames, *powers, 0);
    backend.kernels<IndexKernels>().index_runs(
        *powers, group.runs,
        std::span(columns).subspan(group.first_run * IndexColumn::values, group.runs.size() * IndexColumn::values));
  };
  parallel_for(std::ssize(groups), index_group, backend.is_gpu() ? 1 : available_threads());
  return columns;
}

void pool_indices(const Signal& signal, const PixelGrid& grid, std::span<float> out, const FrameReader& reader) {
  constexpr std::int64_t batch_columns = 512;
  const PixelRange pixels{0, grid.width};
  const SampleRange samples = samples_in_pixels(grid, pixels).within({0, signal.length});
  const Range columns{samples.begin / IndexColumn::samples, ceil_div(samples.end, IndexColumn::samples)};
  const SharedGaps gaps = signal.recording->gaps();
  PixelSums sums(grid, pixels, Pool::mean, out);
  std::vector<float> scratch(IndexColumn::values);

  for (auto first = columns.begin; first < columns.end; first += batch_columns) {
    std::vector<FrameRun> runs;
    std::vector<std::pair<SampleRange, std::size_t>> samples_and_last_runs;
    for (auto column = first; column < std::min(columns.end, first + batch_columns); ++column) {
      const SampleRange own =
          Range{column * IndexColumn::samples, (column + 1) * IndexColumn::samples}.within({0, signal.length});
      std::ranges::copy(index_runs_in(own, *gaps), std::back_inserter(runs));
      samples_and_last_runs.emplace_back(own, runs.size());
    }

    // Packed as a summary's are, so that a file has the colours that it has on a timeline.
    const std::vector<float> values = indices_of_runs(signal, runs, reader);
    std::size_t run = 0;
    for (const auto& [own, end_run] : samples_and_last_runs) {
      if (run == end_run) continue;
      ColumnSum sum(scratch, Pool::mean);
      for (; run < end_run; ++run)
        sum.add(std::span(values).subspan(run * scratch.size(), scratch.size()), static_cast<float>(runs[run].frames));
      PackedColumns packed(IndexColumn::values);
      packed.append(sum);
      sums.add(pixels, own, packed[0]);
    }
    reader.progress().report(static_cast<double>(first - columns.begin) / static_cast<double>(columns.size()));
  }
  sums.fill_empty(NAN);
}

}  // namespace hopscope
