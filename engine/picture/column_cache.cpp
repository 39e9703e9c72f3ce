#include "engine/picture/column_cache.hpp"

#include <algorithm>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"

namespace hopscope {
namespace {

constexpr double slice_ms = 60;
/// Enough for every SIMD lane of many cores.
constexpr std::int64_t min_slice_columns = 64;

std::int64_t slice_columns(double column_ms) {
  return std::max(min_slice_columns, static_cast<std::int64_t>(slice_ms / column_ms));
}

bool same_columns(const ColumnJob& a, const ColumnJob& b) {
  const auto key = [](const ColumnJob& job) {
    return std::tie(job.signal.recording, job.signal.channel, job.tapers, job.frames.hop, job.frames.first_sample,
                    job.grid.origin, job.grid.step, job.grid.frames_per_column, job.pool, job.values, job.reassignment,
                    job.gaps);
  };
  return key(a) == key(b);
}

}  // namespace

ColumnRange ColumnCache::still_valid(const std::shared_ptr<Backend>& backend, const ColumnJob& job) const {
  if (backend != backend_ || !same_columns(job, job_)) return {};
  ColumnRange valid = valid_;
  if (job.signal.length != job_.signal.length) {
    const auto common = std::min(job.signal.length, job_.signal.length);
    const auto saw_end = [&](std::int64_t column) {
      const FrameRange frames = job_.frames_of({column, column + 1});
      return job_.frames.samples({frames.begin, frames.end + 2}).end >= common;
    };
    while (!valid.empty() && saw_end(valid.end - 1)) --valid.end;
  }
  return valid;
}

std::int64_t ColumnCache::missing(const std::shared_ptr<Backend>& backend, const ColumnJob& job,
                                  ColumnRange columns) const {
  return columns.size() - (columns.size() > capacity_ ? 0 : still_valid(backend, job).within(columns).size());
}

void ColumnCache::adopt(const std::shared_ptr<Backend>& backend, const ColumnJob& job, std::int64_t capacity) {
  valid_ = capacity <= capacity_ ? still_valid(backend, job) : Range{};
  if (valid_.empty()) {
    const std::int64_t floats = capacity * job.values;
    if (backend != backend_ || floats > floats_ || 4 * floats < floats_) {
      buffer_.reset();
      floats_ = capacity_ = 0;
      buffer_ = backend->allocate(floats, Buffer::Contents::undefined);
      floats_ = floats;
    }
    capacity_ = capacity;
  }
  backend_ = backend;
  job_ = job;
}

StageTimes ColumnCache::fill(ColumnRange columns, const FrameReader& reader) {
  StageTimes times;
  if (columns.empty()) return times;
  if (valid_.within(columns).empty()) valid_ = {columns.begin, columns.begin};
  const auto to_do = static_cast<double>(columns.size() - valid_.within(columns).size());
  double done = 0;

  const double upload_ms = backend_->estimate_upload_ms(job_, columns) / static_cast<double>(columns.size());
  const double estimated_column_ms = backend_->estimate_column_ms(job_) + upload_ms;
  auto slice = slice_columns(estimated_column_ms);

  const auto compute = [&](Range part) {
    throw_if_stopped(reader.stop());
    const Stopwatch stopwatch;
    const auto count = static_cast<double>(part.size());
    // The slots about to be written belong to columns at the ring's other end.
    valid_ = valid_.within({part.end - capacity_, part.begin + capacity_});
    const FrameReader of_slice = reader.reporting_to(reader.progress().between(done / to_do, (done + count) / to_do));
    times += of_slice.write_columns(job_, part, *buffer_, slot(part.begin));
    valid_ = {std::min(valid_.begin, part.begin), std::max(valid_.end, part.end)};

    done += count;
    reader.progress().report(done / to_do);
    slice = slice_columns(std::max(estimated_column_ms, stopwatch.elapsed_ms() / count));  // The disk may be slow.
  };
  while (valid_.begin > columns.begin) {
    const auto count = std::min({slice, valid_.begin - columns.begin, std::int64_t{slot(valid_.begin - 1)} + 1});
    compute({valid_.begin - count, valid_.begin});
  }
  while (valid_.end < columns.end) {
    const auto count = std::min({slice, columns.end - valid_.end, capacity_ - slot(valid_.end)});
    compute({valid_.end, valid_.end + count});
  }
  return times;
}

}  // namespace hopscope
