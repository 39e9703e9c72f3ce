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
    : stream_(stream), samples_(stream, limits) {
  if (options.fused) {
    paths_.push_back(make_fused_path(stream));
    paths_.push_back(make_mixed_path(stream));
    paths_.push_back(make_chirp_path(stream));
  }
  paths_.push_back(make_cufft_path(stream, options));
}

FftPath& Analyser::path_for(const ColumnJob& job) {
  // A fused kernel keeps only the power, so complex spectra go through cuFFT.
  const auto candidates = std::span(paths_).last(job.is_complex ? 1 : paths_.size());
  return **std::ranges::find_if(candidates, [&](const auto& path) { return path->takes(job); });
}

StageTimes Analyser::run(const ColumnJob& job, ColumnRange columns, float* out, const std::stop_token& stop,
                         const Progress& progress) {
  const Stopwatch stopwatch;
  FftPath& path = path_for(job);
  const auto piece = samples_.longest_piece(job.signal, job.frames.samples(job.frames_of(columns)));
  const auto most_frames = std::min((piece - job.frames.size) / job.frames.hop,
                                    launch_work_samples / path.slowness() / job.tapers->fft_size / job.tapers->count);
  Run run{job,
          columns,
          stop,
          progress,
          path,
          device_tapers(job, path),
          {out, job.values, job.pool == Pool::mean, job.tapers->edge_gain, job.is_complex},
          std::max<std::int64_t>(1, most_frames)};
  if (job.reassignment) {
    reassign_columns(run);
  } else {
    pool_columns(run);
  }
  stream_.synchronize();
  run.times.analyse_ms = stopwatch.elapsed_ms() - run.times.total_ms();
  return run.times;
}

void Analyser::pool_columns(Run& run) {
  const ColumnGrid& grid = run.job.grid;
  // A preview's columns lie further apart than the frames that they pool.
  const auto sparseness = std::max<std::int64_t>(1, std::llround(std::ceil(grid.step)) / grid.frames_per_column);
  for_each_tile({grid, run.columns, 0, grid.most_frames()}, run.most_frames / sparseness, [&](const Tile& tile) {
    run.path.pool(source_for(run, tile.frames()), tile, advanced(run.target, tile.columns.begin - run.columns.begin));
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
  if (run.queued_work > launch_work_samples / 2) {  // A long queue could not be cancelled.
    stream_.synchronize();
    run.queued_work = 0;
  }
  throw_if_stopped(run.stop);
  if (const Range all = job.frames_of(run.columns); !frames.within(all).empty()) {
    run.progress.report(static_cast<double>(frames.within(all).begin - all.begin) / static_cast<double>(all.size()));
  }

  run.queued_work += frames.size() * job.tapers->fft_size * job.tapers->count;
  const SampleRange samples = frames.empty() ? Range{} : job.frames.samples(frames);
  return {samples_.acquire(job.signal, samples, run.stop, run.times), job.frames, run.tapers, job.tapers->count,
          job.tapers->fft_size};
}

const float* Analyser::device_tapers(const ColumnJob& job, const FftPath& path) {
  const std::tuple key{job.tapers, &path, job.signal.is_int16()};
  if (key == tapers_key_) return tapers_.as<float>();

  std::vector<float> weights = path.arrange(*job.tapers);
  if (job.signal.is_int16()) {
    for (float& weight : weights) weight /= 32768;
  }
  tapers_key_ = {};
  tapers_.reserve<float>(largest_slider_size);
  const float* device = upload(weights.data(), weights.size(), tapers_, stream_);
  tapers_key_ = key;
  return device;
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
