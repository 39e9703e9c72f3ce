#include "engine/cpu/column_method.hpp"
#include "engine/cpu/spectrum_ops.hpp"

namespace hopscope::cpu {
namespace {

/// Short columns get a lane each. A long one is shared out among the lanes, so that few columns still fill them.
bool shares_lanes(const ColumnJob& job) { return job.grid.frames_per_column > 1024; }

/// The places in a spectrum that are worth pooling: all at once, unless only a few low bins are wanted.
std::vector<Range> wanted_values(const ColumnJob& job, const FrameFft& fft) {
  const std::int64_t lanes = fft.lanes();
  if (lanes == 1 || job.values > std::ssize(fft.bins()) / 8) return {{0, std::ssize(fft.bins()) * lanes}};
  std::vector<Range> values(job.values);
  for (int bin = 0; bin < job.values; ++bin) values[bin] = {fft.slots()[bin] * lanes, (fft.slots()[bin] + 1) * lanes};
  return values;
}

class PowerMethod final : public ColumnMethod {
 public:
  PowerMethod(const ColumnJob& job, const FrameFft& fft)
      : job_(job),
        fft_(fft),
        wanted_(wanted_values(job, fft)),
        walker_(job, fft, job.grid.most_frames()),
        spectra_(fft.values()),
        pooled_(fft.values()),
        earlier_tapers_(job.tapers->count > 1 ? fft.values() : 0) {}

  void compute(ColumnRange columns, float* out, const std::stop_token& stop) override {
    std::vector<Range> runs;
    for (auto column = columns.begin; column < columns.end; ++column) runs.push_back(job_.grid.frames(column));
    if (shares_lanes(job_)) runs = split_evenly(runs[0], fft_.lanes());
    std::fill_n(out, columns.size() * job_.values, 0.0F);
    for (const Range values : wanted_) std::fill_n(pooled_.data() + values.begin, values.size(), 0.0F);
    walker_.start(runs);
    while (walker_.next(stop)) {
      pool_frames();
      collect_finished(runs, out);
    }
    for (auto column = columns.begin; column < columns.end; ++column, out += job_.values) {
      scale(out, job_.grid.frames(column).size());
    }
  }

  double read_ms() const override { return walker_.read_ms(); }

 private:
  void pool_frames() {
    const int last = job_.tapers->count - 1;
    earlier_tapers_.clear();
    for (int taper = 0; taper < last; ++taper) {
      walker_.transform(taper, spectra_);
      for (const Range values : wanted_) pool_power(spectra_, nullptr, values, Pool::mean, earlier_tapers_.data());
    }
    walker_.transform(last, spectra_);
    const float* earlier = last > 0 ? earlier_tapers_.data() : nullptr;
    for (const Range values : wanted_) pool_power(spectra_, earlier, values, job_.pool, pooled_.data());
  }

  /// Adds the lanes whose runs have just ended to their columns, in order of frequency.
  void collect_finished(const std::vector<Range>& runs, float* out) {
    constexpr int block_bins = 64;  // All lanes take their turn at a block while it is in the cache.
    const auto ends_now = [&](Range run) { return run.size() == walker_.step() + 1; };
    if (std::none_of(runs.begin(), runs.end(), ends_now)) return;
    const int* slots = fft_.slots().data();
    const std::ptrdiff_t lanes = fft_.lanes();
    const bool adds = job_.pool == Pool::mean;
    for (int first = 0; first < job_.values; first += block_bins) {
      const int end = std::min(job_.values, first + block_bins);
      for (std::ptrdiff_t lane = 0; lane < std::ssize(runs); ++lane) {
        if (!ends_now(runs[lane])) continue;
        float* column = out + (shares_lanes(job_) ? 0 : lane * job_.values);
        const float* pooled = pooled_.data() + lane;
        for (int bin = first; bin < end; ++bin) {
          const float power = pooled[slots[bin] * lanes];
          column[bin] = adds ? column[bin] + power : std::max(column[bin], power);
        }
      }
    }
  }

  void scale(float* column, std::int64_t frames) const {
    if (job_.pool == Pool::mean && frames > 1) {
      const float share = 1 / static_cast<float>(frames);
      for (int bin = 0; bin < job_.values; ++bin) column[bin] *= share;
    }
    column[0] *= job_.tapers->edge_gain;
    if (2 * (job_.values - 1) == job_.tapers->fft_size) column[job_.values - 1] *= job_.tapers->edge_gain;
  }

  const ColumnJob& job_;
  const FrameFft& fft_;
  std::vector<Range> wanted_;
  FrameWalker walker_;
  Spectra spectra_;
  Floats pooled_;
  Floats earlier_tapers_;
};

}  // namespace

MethodPlan plan_power_method(const ColumnJob& job, const FrameFft& fft) {
  return {shares_lanes(job) ? 1 : fft.lanes(), [](const ColumnJob& job, const FrameFft& fft) {
            return std::unique_ptr<ColumnMethod>(std::make_unique<PowerMethod>(job, fft));
          }};
}

}  // namespace hopscope::cpu
