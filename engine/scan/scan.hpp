#pragma once

#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "engine/scan/backends.hpp"
#include "engine/scan/frame_reader.hpp"
#include "engine/scan/work_limit.hpp"

/// The one way through a signal. A reducer cuts its work into parts, and says what to make of each:
///
///     next_part  ->  reduce  ->  merge
///     in order       on any thread, and perhaps twice       in order, once
///
/// The scan does the rest. It refuses work past the limit, spreads the parts over the cores in bounded memory, stops
/// when asked and reports progress. It reduces a part again on the CPU if the GPU fails, and again if reading it has
/// found damage, which is a new gap. Several reducers go through the signal in step, and share what they read.
namespace hopscope {

/// What a scan must know of a reducer before it starts.
struct ScanPlan {
  Signal signal;
  SampleRange samples;
  Workload workload = {};
  /// How many parts may be under way for each core. With 0 there is one at a time, which has all cores to itself.
  /// Otherwise each has a share of the GPU, so that one's reading overlaps another's transforms, but the samples do not
  /// stay there.
  int parts_per_thread = 0;
};

/// How large a reducer should make its next part.
struct PartAdvice {
  bool is_for_gpu = false;
  /// A longer part still works, but may be read more than once.
  std::int64_t most_samples = std::numeric_limits<std::int64_t>::max();
};

/// A reducer as the scan sees it, without its types. Derive from Reducer instead.
class AnyReducer {
 public:
  struct Step {
    SampleRange samples;
    double fraction_done = 0;  ///< Once it is merged.
    std::function<void(const FrameReader&)> reduce;
    std::function<void()> merge;
  };

  virtual ~AnyReducer() = default;
  virtual ScanPlan plan(const Backend& backend) const = 0;
  virtual std::optional<Step> next_step(const ScanPlan& plan, const PartAdvice& advice) = 0;
};

/// A Part has a member `samples`: those that it reads. Only `reduce` is called on other threads than the scan's caller.
template <class Part, class Result>
class Reducer : public AnyReducer {
 public:
  /// In order of time. Nothing after the last.
  virtual std::optional<Part> next_part(const PartAdvice& advice) = 0;
  /// It may be called again for the same part, and then only the last result is merged.
  virtual Result reduce(const Part& part, const FrameReader& reader) const = 0;
  virtual void merge(const Part& part, Result&& result) = 0;
  /// How much of the work is done once this part is. By default that goes by its place among the plan's samples.
  virtual double fraction_after(const Part& part, const ScanPlan& plan) const {
    const SampleRange done = plan.samples.within({plan.samples.begin, part.samples.end});
    return plan.samples.empty() ? 1 : static_cast<double>(done.size()) / static_cast<double>(plan.samples.size());
  }

  std::optional<Step> next_step(const ScanPlan& plan, const PartAdvice& advice) final {
    std::optional<Part> part = next_part(advice);
    if (!part) return std::nullopt;
    struct Work {
      Part part;
      std::optional<Result> result;
    };
    const auto work = std::make_shared<Work>(Work{std::move(*part), std::nullopt});
    return Step{.samples = work->part.samples,
                .fraction_done = fraction_after(work->part, plan),
                .reduce = [this, work](const FrameReader& reader) { work->result.emplace(reduce(work->part, reader)); },
                .merge = [this, work] { merge(work->part, std::move(*work->result)); }};
  }
};

/// The reducers must be of one recording. Throws UsageError past the limit on work, before anything is read; and
/// FileError, Cancelled, or the BackendError of a back end that has none to fall back on.
void scan(const Backends& backends, std::span<AnyReducer* const> reducers, const std::stop_token& stop,
          const Progress& progress = {});

inline void scan(const Backends& backends, AnyReducer& reducer, const std::stop_token& stop,
                 const Progress& progress = {}) {
  AnyReducer* const only = &reducer;
  scan(backends, std::span(&only, 1), stop, progress);
}

/// A scan of one part, for work whose later frames depend on what its earlier ones show. Returns reduce(reader).
template <class Reduce>
auto scan_whole(const Backends& backends, const Signal& signal, const Reduce& reduce, const std::stop_token& stop,
                const Progress& progress = {}) {
  using Result = decltype(reduce(std::declval<const FrameReader&>()));
  struct Whole final : Reducer<ScanPlan, Result> {
    Whole(const Signal& signal, const Reduce& work) : all{signal, {0, signal.length}}, work(work) {}
    ScanPlan plan(const Backend& /*backend*/) const override { return all; }
    std::optional<ScanPlan> next_part(const PartAdvice& /*advice*/) override {
      return std::exchange(is_dealt, true) ? std::nullopt : std::optional(all);
    }
    Result reduce(const ScanPlan& /*part*/, const FrameReader& reader) const override { return work(reader); }
    void merge(const ScanPlan& /*part*/, Result&& made) override { result.emplace(std::move(made)); }

    ScanPlan all;
    const Reduce& work;
    bool is_dealt = false;
    std::optional<Result> result;
  };
  Whole whole(signal, reduce);
  scan(backends, whole, stop, progress);
  return std::move(*whole.result);
}

}  // namespace hopscope
