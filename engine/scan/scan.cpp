#include "engine/scan/scan.hpp"

#include <algorithm>

#include "engine/threads/ordered_work.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// The parts that one thread reduces in turn, so that they can share a read. There is at least one.
struct Bundle {
  std::vector<AnyReducer::Step> steps;
  SampleRange samples;       ///< Around those of all the parts.
  double fraction_done = 1;  ///< Once it is merged, by the reducer that is furthest behind.
};

class Scan {
 public:
  Scan(const Backends& backends, std::span<AnyReducer* const> reducers, const std::stop_token& stop,
       const Progress& progress)
      : backends_(backends), stop_(stop), progress_(progress) {
    for (AnyReducer* const reducer : reducers) {
      const ScanPlan plan = reducer->plan(*backends.current());
      check_work(plan.signal, plan.samples, plan.workload);
      parts_per_thread_ = std::min(parts_per_thread_, plan.parts_per_thread);
      riders_.push_back({reducer, plan});
    }
  }

  void run() {
    if (parts_per_thread_ > 0 && available_threads() > 1) return run_side_by_side();
    ScanThread thread;
    while (const std::optional<Bundle> bundle = next_bundle()) {
      reduce(*bundle, thread, progress_.between(fraction_done_, bundle->fraction_done));
      merge(*bundle);
    }
  }

 private:
  /// One of the reducers, with the part that it has dealt but that is in no bundle yet.
  struct Rider {
    AnyReducer* reducer;
    ScanPlan plan;
    std::optional<AnyReducer::Step> waiting = std::nullopt;
    bool has_ended = false;
    double fraction_bundled = 0;
  };

  void run_side_by_side() {
    std::vector<ScanThread> threads(available_threads());
    const auto next_task = [&]() -> std::optional<OrderedTask> {
      std::optional<Bundle> dealt = next_bundle();
      if (!dealt) return std::nullopt;
      const auto bundle = std::make_shared<const Bundle>(std::move(*dealt));
      const auto work = [this, bundle, &threads](int worker) {
        threads[worker].number = worker;
        reduce(*bundle, threads[worker], {});
      };
      return OrderedTask{work, [this, bundle] { merge(*bundle); }};
    };
    run_in_order(next_task, parts_per_thread_ * threads.size());
  }

  const std::shared_ptr<const Recording>& recording() const { return riders_.front().plan.signal.recording; }

  /// How many samples, of all channels together, one thread may keep for the reducers to share. A GPU needs none: it
  /// keeps what it has been sent. IQ and plain 16-bit stereo are quicker to read again from the system's cache than to
  /// keep.
  std::int64_t shareable_samples() const {
    if (riders_.size() == 1 || backends_.current()->is_gpu() || recording()->is_complex()) return 0;
    if (recording()->is_int16() && recording()->flac_share() == 0 && recording()->channels() <= 2) return 0;
    return parts_per_thread_ > 0 ? 1 << 23 : 1 << 25;
  }

  /// Has the rider deal a part, unless one is waiting. Returns whether one is waiting then.
  bool has_waiting_part(Rider& rider) {
    if (rider.waiting || rider.has_ended) return !rider.has_ended;
    PartAdvice advice{.is_for_gpu = backends_.current()->is_gpu()};
    // Half, since the reducers' parts need not end together.
    if (shareable_samples() > 0) advice.most_samples = shareable_samples() / 2 / recording()->channels();
    // A GPU's helper holds a few times this much of decoded FLAC.
    constexpr std::int64_t helper_samples = 1 << 23;
    if (advice.is_for_gpu && parts_per_thread_ > 0) advice.most_samples = helper_samples / recording()->channels();
    rider.waiting = rider.reducer->next_step(rider.plan, advice);
    rider.has_ended = !rider.waiting;
    return !rider.has_ended;
  }

  /// The earliest part of any reducer, with the part of each other one that starts within it, and with all further
  /// parts that those have room for.
  std::optional<Bundle> next_bundle() {
    Rider* earliest = nullptr;
    for (Rider& rider : riders_) {
      if (!has_waiting_part(rider)) continue;
      if (earliest == nullptr || rider.waiting->samples.begin < earliest->waiting->samples.begin) earliest = &rider;
    }
    if (earliest == nullptr) return std::nullopt;

    const SampleRange first = earliest->waiting->samples;
    Bundle bundle{.samples = first};
    const auto take_from = [&](Rider& rider) {
      bundle.samples.end = std::max(bundle.samples.end, rider.waiting->samples.end);
      rider.fraction_bundled = rider.waiting->fraction_done;
      bundle.steps.push_back(*std::exchange(rider.waiting, std::nullopt));
    };
    take_from(*earliest);
    for (Rider& rider : riders_) {
      if (&rider != earliest && has_waiting_part(rider) && rider.waiting->samples.begin < first.end) take_from(rider);
    }
    const auto fits = [&](Rider& rider) {
      return has_waiting_part(rider) && rider.waiting->samples.begin < bundle.samples.end &&
             rider.waiting->samples.end <= bundle.samples.end;
    };
    for (Rider& rider : riders_) {
      while (bundle.steps.size() > 1 && fits(rider)) take_from(rider);
    }
    for (const Rider& rider : riders_) {
      if (!rider.has_ended) bundle.fraction_done = std::min(bundle.fraction_done, rider.fraction_bundled);
    }
    return bundle;
  }

  void reduce(const Bundle& bundle, ScanThread& thread, const Progress& progress) const {
    std::optional<SharedRead> shared;
    if (bundle.steps.size() > 1 && bundle.samples.size() * recording()->channels() <= shareable_samples())
      shared.emplace(recording(), shareable_samples());

    // One for the whole bundle, whose parts then share what it has decoded.
    std::shared_ptr<Backend> helper;
    const auto worker_for = [&](Backend& backend) -> Backend& {
      if (parts_per_thread_ == 0 || !backend.is_gpu()) return backend;
      if (!helper) helper = backend.borrow_helper(stop_);
      return helper ? *helper : backend;
    };

    for (std::size_t index = 0; index < bundle.steps.size(); ++index) {
      const auto reduce_on = [&](const std::shared_ptr<Backend>& backend) {
        throw_if_stopped(stop_);
        bundle.steps[index].reduce(FrameReader(worker_for(*backend), thread, shared ? &*shared : nullptr, stop_,
                                               progress.step(index, bundle.steps.size())));
      };
      // A second try knows all the damage that the first could find, but may move its frames and so find more.
      constexpr int most_tries = 3;
      SharedGaps known_gaps;
      for (int tries = 0; tries < most_tries && known_gaps != recording()->gaps(); ++tries) {
        known_gaps = recording()->gaps();
        backends_.run(reduce_on);
      }
    }
  }

  void merge(const Bundle& bundle) {
    for (const AnyReducer::Step& step : bundle.steps) step.merge();
    fraction_done_ = std::max(fraction_done_, bundle.fraction_done);
    progress_.report(fraction_done_);
  }

  const Backends& backends_;
  const std::stop_token& stop_;
  const Progress& progress_;
  std::vector<Rider> riders_;
  int parts_per_thread_ = std::numeric_limits<int>::max();
  double fraction_done_ = 0;
};

}  // namespace

void scan(const Backends& backends, std::span<AnyReducer* const> reducers, const std::stop_token& stop,
          const Progress& progress) {
  if (!reducers.empty()) Scan(backends, reducers, stop, progress).run();
}

}  // namespace hopscope
