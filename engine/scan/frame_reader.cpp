#include "engine/scan/frame_reader.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/backend/buffer_recording.hpp"
#include "engine/base/errors.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/source/splice.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

bool meets_a_gap(const ColumnJob& job, ColumnRange columns) {
  const FrameRange frames = job.frames_of(columns);
  return job.gaps && !frames.empty() && !job.gaps->within(job.frames.samples(frames)).empty();
}

/// The same columns, from these frames alone.
ColumnJob limited_to(ColumnJob job, FrameRange frames) {
  const auto skipped = static_cast<double>(frames.begin);
  job.grid.adopts_last_frame = job.grid.adopts_last_frame && frames.end == job.grid.frame_count;
  job.frames.first_sample = job.frames.start(frames.begin);
  job.frames.count = job.grid.frame_count = frames.size();
  job.grid.origin -= skipped;
  if (job.reassignment) job.reassignment->origin -= skipped;
  return job;
}

/// One column, as far as some of its frames go.
struct PartialColumn {
  std::vector<float> values;
  std::int64_t frames = 0;

  void pool_with(const PartialColumn& later, const ColumnJob& job) {
    if (has_cross_sums(job.kind)) {
      return CrossSums::pool_columns(values.data(), later.values.data(), job.values / CrossSums::floats,
                                     job.kind == ColumnKind::loudest);
    }
    frames += later.frames;
    const float share = static_cast<float>(later.frames) / static_cast<float>(std::max<std::int64_t>(1, frames));
    for (std::size_t index = 0; index < values.size(); ++index) {
      float& value = values[index];
      value =
          job.pool == Pool::mean ? value + share * (later.values[index] - value) : std::max(value, later.values[index]);
    }
  }
};

}  // namespace

std::shared_ptr<const Buffer> FrameReader::columns(const ColumnJob& job, ColumnRange columns, StageTimes* times) const {
  const std::size_t floats = columns.size() * job.values;
  const bool needs_zeros = meets_a_gap(job, columns);
  const bool can_reuse =
      thread_.columns.use_count() == 1 && thread_.columns_owner == &backend() && thread_.column_floats >= floats;
  if (needs_zeros || !can_reuse) {
    thread_.columns.reset();  // First, so that the two are never held at once.
    thread_.columns = backend().allocate(floats, needs_zeros ? Buffer::Contents::zeros : Buffer::Contents::undefined);
    thread_.column_floats = floats;
    thread_.columns_owner = &backend();
  }
  const StageTimes taken = write_columns(job, columns, *thread_.columns, 0);
  if (times != nullptr) *times += taken;
  return thread_.columns;
}

StageTimes FrameReader::write_columns(const ColumnJob& job, ColumnRange columns, Buffer& out,
                                      std::int64_t first_slot) const {
  throw_if_stopped(stop_);
  ColumnJob from_source = job;
  from_source.signal = shared(job.signal);
  if (job.partner) from_source.partner = {shared(job.partner->signal), job.partner->later_samples};
  StageTimes times = meets_a_gap(job, columns)
                         ? write_stretches(from_source, columns, out, first_slot)
                         : backend().analyse(from_source, columns, out, first_slot, stop_, progress_);
  times.frames = columns.size() * job.grid.frames_per_column;
  return times;
}

/// A back end knows nothing of gaps, so it gets one recorded stretch at a time. A column that is wider than a gap has
/// frames on both sides of it, and the later stretch's are pooled with what the earlier one has written.
StageTimes FrameReader::write_stretches(const ColumnJob& job, ColumnRange columns, Buffer& out,
                                        std::int64_t first_slot) const {
  const auto slot_of = [&](std::int64_t column) { return first_slot + column - columns.begin; };
  const auto read_column = [&](std::int64_t column, std::int64_t frames) {
    PartialColumn partial{std::vector<float>(job.values), frames};
    out.read(slot_of(column) * job.values, partial.values);
    return partial;
  };

  StageTimes times;
  std::int64_t last_column = columns.begin - 1;
  std::int64_t frames_in_last_column = 0;
  const std::vector<FrameRange> stretches = counted_frames(job, job.frames_of(columns));
  for (std::size_t index = 0; index < stretches.size(); ++index) {
    throw_if_stopped(stop_);
    const ColumnRange own = job.grid.columns(stretches[index]).within(columns).within({last_column, columns.end});
    if (own.empty()) continue;

    std::optional<PartialColumn> earlier;
    if (own.begin == last_column) earlier = read_column(last_column, frames_in_last_column);
    const ColumnJob of_stretch = limited_to(job, stretches[index]);
    times +=
        backend().analyse(of_stretch, own, out, slot_of(own.begin), stop_, progress_.step(index, stretches.size()));
    if (earlier) {
      earlier->pool_with(read_column(own.begin, of_stretch.grid.frames(own.begin).size()), job);
      out.write(slot_of(own.begin) * job.values, earlier->values);
    }

    if (std::exchange(last_column, own.end - 1) != own.end - 1) frames_in_last_column = 0;
    frames_in_last_column += of_stretch.grid.frames(last_column).size();
  }
  return times;
}

void FrameReader::pool_by_length(const Signal& signal, const Analysis& analysis, const std::vector<FrameRun>& runs,
                                 const RunGroupVisitor& visit) const {
  // The longest first: the short ones then lie in what a GPU has just decoded.
  std::map<std::int64_t, std::vector<std::size_t>, std::greater<>> by_length;
  for (std::size_t index = 0; index < runs.size(); ++index) by_length[runs[index].frames].push_back(index);
  Analysis uncentred = analysis;
  uncentred.centered = false;

  for (const auto& [frames, members] : by_length) {
    // Each run starts a whole number of hops after the one before it, so that one grid of frames serves them all.
    const std::int64_t hop = frames == 1 ? analysis.size : analysis.nominal_hop();
    const std::int64_t run_samples = (frames - 1) * hop + analysis.size;
    const std::int64_t pitch_frames = ceil_div(run_samples, hop);
    std::vector<SplicePiece> pieces;
    for (const std::size_t index : members) {
      const FrameRun& run = runs[index];
      const SampleRange source = run.heard.within({run.first_sample, run.first_sample + run_samples});
      const std::int64_t place = std::ssize(pieces) * pitch_frames * hop;
      pieces.push_back({source, place + std::min(run_samples, source.begin - run.first_sample)});
    }

    const Signal end_to_end = splice(shared(signal), std::move(pieces), std::ssize(members) * pitch_frames * hop);
    ColumnJob job = frame_job(end_to_end, uncentred, hop, stop_);
    job.grid = {
        .step = static_cast<double>(pitch_frames), .frames_per_column = frames, .frame_count = job.frames.count};
    visit(members, quiet().columns(job, {0, std::ssize(members)}));
  }
}

std::vector<float> FrameReader::pool_runs(const Signal& signal, const Analysis& analysis,
                                          const std::vector<FrameRun>& runs) const {
  const std::size_t bins = analysis.bins(signal.frequencies());
  std::vector<float> pooled(runs.size() * bins);
  const auto fetch = [&](const std::vector<std::size_t>& members, const std::shared_ptr<const Buffer>& columns) {
    const auto on_host = HostBuffer::fetch(columns, members.size() * bins);
    for (std::size_t index = 0; index < members.size(); ++index)
      on_host->read(index * bins, std::span(pooled).subspan(members[index] * bins, bins));
  };
  pool_by_length(signal, analysis, runs, fetch);
  return pooled;
}

void FrameReader::visit_pooled_runs(const Signal& signal, const Analysis& analysis, const std::vector<FrameRun>& runs,
                                    const RunVisitor& visit) const {
  const std::size_t bins = analysis.bins(signal.frequencies());
  const auto visit_each = [&](const std::vector<std::size_t>& members, const std::shared_ptr<const Buffer>& columns) {
    const auto on_host = HostBuffer::fetch(columns, members.size() * bins);
    parallel_for(std::ssize(members), [&](std::int64_t index, int /*worker*/) {
      visit(members[index], on_host->host_data() + index * bins);
    });
  };
  pool_by_length(signal, analysis, runs, visit_each);
}

std::shared_ptr<Buffer> FrameReader::load_samples(const Signal& signal, SampleRange samples) const {
  throw_if_stopped(stop_);
  auto buffer = backend().allocate(samples.size() * signal.values_per_sample(), Buffer::Contents::undefined);
  backend().load(shared(signal), samples, *buffer, stop_);
  return buffer;
}

Signal FrameReader::hold(const Signal& signal, std::span<const SampleRange> samples) const {
  std::vector<SplicePiece> there;
  std::vector<SplicePiece> back;
  std::int64_t length = 0;
  for (const SampleRange wanted : samples) {
    const SampleRange own = wanted.within({0, signal.length});
    there.push_back({own, length});
    back.push_back({{length, length + own.size()}, own.begin});
    length += own.size();
  }
  auto buffer = load_samples(splice(shared(signal), std::move(there), length), {0, length});
  return splice(Signal::of(std::make_shared<BufferRecording>(std::move(buffer), length, signal.frequencies())),
                std::move(back), signal.length);
}

void FrameReader::read_samples(const Signal& signal, SampleRange samples, std::vector<float>& out) const {
  constexpr std::int64_t step_samples = 1 << 17;  // On a slow disk each read is a wait, which a stop must not sit out.
  const Signal source = shared(signal);
  out.resize(samples.size() * signal.values_per_sample());
  const bool is_inside = samples.within({0, signal.length}) == samples;
  if (backend().is_gpu() && signal.recording->flac_share() > 0 && samples.size() >= step_samples && is_inside)
    return load_samples(signal, samples)->read(0, out);
  for (auto first = samples.begin; first < samples.end; first += step_samples) {
    throw_if_stopped(stop_);
    source.read_values(samples.within({first, first + step_samples}),
                       &out[(first - samples.begin) * signal.values_per_sample()]);
  }
}

}  // namespace hopscope
