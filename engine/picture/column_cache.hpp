#pragma once

#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// A ring of consecutive pooled columns in a back end's memory. The job's values are the key: another job starts
/// the ring afresh, and a signal that has only grown keeps the columns that never saw its end.
class ColumnCache {
 public:
  /// Makes room for `capacity` columns of this job, keeping what still holds.
  void adopt(const std::shared_ptr<Backend>& backend, const ColumnJob& job, std::int64_t capacity);
  /// How many of `columns` a fill would have to compute.
  std::int64_t missing(const std::shared_ptr<Backend>& backend, const ColumnJob& job, ColumnRange columns) const;

  /// Computes what is missing of at most `capacity` columns, in slices that survive a cancellation.
  StageTimes fill(ColumnRange columns, const FrameReader& reader);

  const Buffer& buffer() const { return *buffer_; }
  std::int32_t slot(std::int64_t column) const {
    return static_cast<std::int32_t>((column % capacity_ + capacity_) % capacity_);
  }

 private:
  ColumnRange still_valid(const std::shared_ptr<Backend>& backend, const ColumnJob& job) const;

  std::shared_ptr<Backend> backend_;
  ColumnJob job_;
  std::shared_ptr<Buffer> buffer_;
  std::int64_t floats_ = 0;
  std::int64_t capacity_ = 0;
  ColumnRange valid_;
};

}  // namespace hopscope
