#include "engine/cuda/analyser.hpp"

#include "engine/base/stopwatch.hpp"

namespace hopscope::cuda {
namespace {

/// Samples transformed between two looks at the stop token: 3 ms on the fastest GPUs, and far below the display
/// watchdog's limit on the slowest.
constexpr std::int64_t launch_work_samples = std::int64_t{1} << 32;
constexpr std::int64_t most_cell_bytes = 24 << 20;
constexpr std::int64_t most_located = 1 << 18;  ///< Cells, and frames, in one launch.
constexpr int largest_slider_size = 65536;
constexpr std::int64_t pair_batch_floats = 1 << 22;

using Role = SampleCache::Role;

/// Whether its samples are other than the job's own signal's.
bool has_other_signal(const ColumnJob& job) { return job.partner && job.partner->signal != job.signal; }
int later_samples(const ColumnJob& job) { return job.partner ? job.partner->later_samples : 0; }

}  // namespace

struct Analyser::Run {
  const ColumnJob& job;
  ColumnRange columns;
  const std::stop_token& stop;
  const Progress& progress;
  FftPath& path;
  const float* tapers;
  PoolTarget target;
  std::int64_t most_frames;  ///< Of the signal, that one launch may span.
  StageTimes times = {};
  std::int64_t queued_work = 0;
};

Analyser::Analyser(const Stream& stream, const CudaOptions& options, const SampleLimits& limits)
    : stream_(stream), samples_(stream, limits), tables_(stream) {
  if (options.fused) {
    paths_.push_back(make_fused_path(stream));
    paths_.push_back(make_mixed_path(stream));
    paths_.push_back(make_chirp_path(stream));
    iq_path_ = make_iq_path(stream);
  }
  paths_.push_back(make_cufft_path(stream, options));
}

FftPath& Analyser::path_for(const ColumnJob& job) {
  if (job.signal.is_complex()) {
    if (iq_path_ && iq_path_->takes(job)) return *iq_path_;
    paths_.back()->takes(job);
    return *paths_.back();
  }
  return **std::ranges::find_if(paths_, [&](const auto& path) { return path->takes(job); });
}

std::int64_t Analyser::most_launch_frames(const ColumnJob& job, ColumnRange columns, const FftPath& path) {
  const SampleRange samples = job.frames.samples(job.frames_of(columns));
  std::int64_t piece = samples_.longest_piece(job.signal, samples, Role::first);
  if (has_other_signal(job))
    piece = std::min(piece, samples_.longest_piece(job.partner.value().signal, samples, Role::partner));
  const auto frames = std::min((piece - job.frames.size - later_samples(job)) / job.frames.hop,
                               launch_work_samples / path.slowness() / job.tapers->fft_size / job.tapers->count);
  return std::max<std::int64_t>(1, frames);
}

StageTimes Analyser::run(const ColumnJob& job, ColumnRange columns, float* out, const std::stop_token& stop,
                         const Progress& progress) {
  const Stopwatch stopwatch;
  FftPath& path = path_for(job);
  const PoolTarget target{
      .columns = out,
      .values = job.values,
      .mean = job.kind == ColumnKind::pooled && job.pool == Pool::mean,
      .edge_gain = job.tapers->edge_gain,
      .kind = job.kind,
      .clip_floats = columns.size() * job.values,
      .bank = job.bands ? tables_.bands(job.bands, path.chunk_bins(job.tapers->fft_size)) : DeviceBands()};
  const float* const tapers = tables_.tapers(job.tapers, path, job.signal.is_int16());
  Run run{job, columns, stop, progress, path, tapers, target, most_launch_frames(job, columns, path)};
  if (job.reassignment) {
    reassign_columns(run);
  } else if (is_one_frame(job.kind)) {
    write_frames(run);
  } else {
    pool_columns(run);
  }
  if (!stream_.is_borrowed()) stream_.synchronize();
  run.times.analyse_ms = stopwatch.elapsed_ms() - run.times.total_ms();
  return run.times;
}

void Analyser::pool_columns(Run& run) {
  const ColumnGrid& grid = run.job.grid;
  // A preview's columns lie further apart than the frames that they pool.
  const auto sparseness = std::max<std::int64_t>(1, std::llround(std::ceil(grid.step)) / grid.frames_per_column);
  for_each_tile({grid, run.columns, 0, grid.most_frames()}, run.most_frames / sparseness, [&](const Tile& tile) {
    const PoolTarget target = advanced(run.target, tile.columns.begin - run.columns.begin);
    if (has_cross_sums(run.job.kind)) return pool_pair(run, tile, target);
    run.path.pool(source_for(run, tile.frames()), tile, target);
  });
}

void Analyser::write_frames(Run& run) {
  const ColumnJob& job = run.job;
  PoolTarget target = run.target;
  const std::int64_t first_frame = run.columns.begin + std::llround(std::ceil(job.grid.origin));
  const FrameRange frames = Range{first_frame, first_frame + run.columns.size()}.within({0, job.grid.frame_count});
  if (frames.size() != run.columns.size()) {
    check(cudaMemsetAsync(target.columns, 0, job.clips.count * target.clip_floats * sizeof(float), stream_.get()),
          "clear columns");
  }
  if (frames.empty()) return;

  target.columns += (frames.begin - first_frame) * job.values;
  for_each_tile(Tile::of_clips(frames, job.clips.count), run.most_frames, [&](const Tile& tile) {
    run.path.pool(source_for(run, tile.frames()), tile, advanced(target, tile.columns.begin));
  });
}

void Analyser::pool_pair(Run& run, const Tile& tile, const PoolTarget& target) {
  const SourcePair sources = sources_for(run, tile.frames());
  if (run.path.pool_pair(sources, tile, target)) return;

  const int frame_floats = 2 * run.job.all_bins();
  for_each_tile(tile, pair_batch_floats / frame_floats, [&](const Tile& part) {
    const FrameRange frames = part.frames();
    for (int side = 0; side < (run.job.partner ? 2 : 1) && !frames.empty(); ++side) {
      auto* const spectra = spectra_.at(side).reserve<float>(std::max(pair_batch_floats, frames.size() * frame_floats));
      run.path.pool(sources.sides[side], Tile::of_clips(frames, 1),
                    {.columns = spectra, .values = frame_floats, .kind = ColumnKind::complex});
    }
    pool_spectra(spectra_[0].as<float>(), spectra_[1].as<float>(), frame_floats, part,
                 advanced(target, part.columns.begin - tile.columns.begin), stream_);
  });
}

void Analyser::reassign_columns(Run& run) {
  const Reassignment& plan = *run.job.reassignment;
  const auto pitch = static_cast<int>(ceil_div(plan.rows, 32) * 32);
  const std::int64_t cell_bytes = pitch * std::int64_t{sizeof(float)};
  const Range all_cells = plan.cells(run.columns);
  const Range cells = plan.reached_cells(run.columns, run.job.frames.count);
  if (cells != all_cells) {
    check(cudaMemsetAsync(run.target.columns, 0, run.columns.size() * plan.rows * sizeof(float), stream_.get()),
          "clear columns");
  }
  const auto piece_cells = std::min({cells.size(), most_cell_bytes / cell_bytes, most_located});
  const auto launch_frames = std::min(run.most_frames, most_located);
  CellTarget target{.plan = plan,
                    .sums = cell_sums_.reserve<float>(most_cell_bytes / sizeof(float)),
                    .pitch = pitch,
                    .weights = cell_weights_.reserve<float>(most_located),
                    .homes = frame_homes_.reserve<FrameHome>(most_located)};
  check(cudaMemsetAsync(target.sums, 0, piece_cells * cell_bytes, stream_.get()), "clear cells");
  for (auto first = cells.begin; first < cells.end; first += piece_cells) {
    target.cells = cells.within({first, first + piece_cells});
    const FrameRange frames = plan.frames(target.cells, run.job.frames.count);
    if (frames.empty()) locate_cells({}, target, stream_);
    for (auto frame = frames.begin; frame < frames.end; frame += launch_frames) {
      const Range part = frames.within({frame, frame + launch_frames});
      locate_cells(part, target, stream_);
      run.path.reassign(source_for(run, part), part, target);
    }
    const auto skipped = (first - all_cells.begin) / plan.cells_per_column;
    const auto reached = ceil_div(target.cells.end - all_cells.begin, plan.cells_per_column);
    pool_cells(target, {run.columns.begin + skipped, run.columns.begin + reached}, advanced(run.target, skipped),
               stream_);
  }
}

FrameSource Analyser::source_for(Run& run, FrameRange frames) {
  const ColumnJob& job = run.job;
  if (run.queued_work > launch_work_samples / 2 && !stream_.is_borrowed()) {  // A long queue could not be cancelled.
    stream_.synchronize();
    run.queued_work = 0;
  }
  throw_if_stopped(run.stop);
  if (const Range all = job.frames_of(run.columns); !frames.within(all).empty()) {
    run.progress.report(static_cast<double>(frames.within(all).begin - all.begin) / static_cast<double>(all.size()));
  }

  run.queued_work += frames.size() * job.tapers->fft_size * job.tapers->count;
  SampleRange samples;
  if (!frames.empty()) samples = {job.frames.start(frames.begin), job.frames.samples(frames).end + later_samples(job)};
  DeviceSamples held = samples_.acquire(job.signal, samples, Role::first, run.stop, run.times);
  held.clip_pitch = job.clips.pitch_samples;
  return {held, job.frames, run.tapers, job.tapers->count, job.tapers->fft_size};
}

SourcePair Analyser::sources_for(Run& run, FrameRange frames) {
  const FrameSource first = source_for(run, frames);
  FrameSource second = first;
  second.frames.first_sample += later_samples(run.job);
  if (has_other_signal(run.job) && !frames.empty()) {
    const Signal& signal = run.job.partner.value().signal;
    second.samples = samples_.acquire(signal, second.frames.samples(frames), Role::partner, run.stop, run.times);
    second.tapers = tables_.tapers(run.job.tapers, run.path, signal.is_int16());
  }
  return {first, second};
}

std::int64_t Analyser::bytes_to_read(const ColumnJob& job, ColumnRange columns) const {
  const auto samples = samples_.missing_samples(job.signal, job.frames.samples(job.frames_of(columns)));
  return samples * sample_bytes(job.signal) * job.signal.recording->channels();
}

void Analyser::prepare(const std::stop_token& stop) {
  for (int size = smallest_fused_size; size <= largest_slider_size && !stop.stop_requested(); size *= 2) {
    for (const auto& path : paths_) {
      if (path->prepare(size)) break;
    }
  }
}

}  // namespace hopscope::cuda
