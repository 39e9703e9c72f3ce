#pragma once

#include <functional>
#include <limits>

#include "engine/backend/backend.hpp"
#include "engine/scan/shared_read.hpp"

namespace hopscope {

/// Frames one hop apart.
struct FrameRun {
  std::int64_t first_sample = 0;
  std::int64_t frames = 0;
  SampleRange heard = {0, std::numeric_limits<std::int64_t>::max()};  ///< Samples outside these count as zero.
};

/// What one of a scan's threads keeps from part to part.
struct ScanThread {
  int number = 0;  ///< Below the available_threads() of the scan's caller.
  // The latest columns. Fresh memory for each part would have to be faulted in again.
  std::shared_ptr<Buffer> columns = nullptr;
  std::size_t column_floats = 0;
  const Backend* columns_owner = nullptr;
};

/// How a reducer gets spectra and samples while it works on a part. It is the only way to a back end's FFT.
/// All its functions throw FileError, BackendError or Cancelled.
class FrameReader {
 public:
  /// Gets a run's number and its column, on any of several threads.
  using RunVisitor = std::function<void(std::size_t run, const float* column)>;

  /// It only refers to these. `shared` is null where no other reducer reads the same samples.
  FrameReader(Backend& backend, ScanThread& thread, SharedRead* shared, const std::stop_token& stop, Progress progress)
      : backend_(backend), thread_(thread), shared_(shared), stop_(stop), progress_(std::move(progress)) {}

  Backend& backend() const { return backend_; }
  int thread_number() const { return thread_.number; }
  const std::stop_token& stop() const { return stop_; }
  /// Of the part. `columns` and `write_columns` take it from 0 to 1.
  const Progress& progress() const { return progress_; }

  // The same reader for a step of the part's work. It must not outlive this one.
  FrameReader reporting_to(Progress progress) const { return {backend_, thread_, shared_, stop_, std::move(progress)}; }
  FrameReader step(std::size_t index, std::size_t count) const { return reporting_to(progress_.step(index, count)); }
  FrameReader quiet() const { return reporting_to({}); }

  /// Laid out [column][value]. Only the frames that count around gaps are pooled, as stretches.hpp explains, and a
  /// column without any is zeros.
  std::shared_ptr<const Buffer> columns(const ColumnJob& job, ColumnRange columns, StageTimes* times = nullptr) const;
  /// The same into consecutive places of `out`, from `first_slot` on. A column without frames is left as it is.
  StageTimes write_columns(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t first_slot) const;

  /// Pools each run into a column, [run][bin]. Runs of one length are laid end to end for the back end, so that
  /// thousands of short files cost no more calls than one long one.
  std::vector<float> pool_runs(const Signal& signal, const Analysis& analysis, const std::vector<FrameRun>& runs) const;
  /// The same without a copy, for columns that are needed only once.
  void visit_pooled_runs(const Signal& signal, const Analysis& analysis, const std::vector<FrameRun>& runs,
                         const RunVisitor& visit) const;

  /// Samples from within a signal, in the back end's memory.
  std::shared_ptr<Buffer> load_samples(const Signal& signal, SampleRange samples) const;
  /// The same signal for work that reads it more than once: these samples, which must be in order and apart, lie in the
  /// back end's memory, and all others are zero.
  Signal hold(const Signal& signal, std::span<const SampleRange> samples) const;
  /// On the host, as Signal::read_values gives them. A GPU decodes them, where that is quicker.
  void read_samples(const Signal& signal, SampleRange samples, std::vector<float>& out) const;
  /// For a kernel that reads samples itself: the signal as it is best read during this part.
  Signal shared(const Signal& signal) const { return shared_ != nullptr ? shared_->stand_in_for(signal) : signal; }

 private:
  /// Gets the numbers of the runs of one length, and a column for each.
  using RunGroupVisitor =
      std::function<void(const std::vector<std::size_t>& runs, const std::shared_ptr<const Buffer>& columns)>;

  StageTimes write_stretches(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t first_slot) const;
  void pool_by_length(const Signal& signal, const Analysis& analysis, const std::vector<FrameRun>& runs,
                      const RunGroupVisitor& visit) const;

  Backend& backend_;
  ScanThread& thread_;
  SharedRead* shared_;
  const std::stop_token& stop_;
  Progress progress_;
};

}  // namespace hopscope
