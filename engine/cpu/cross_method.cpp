#include "engine/cpu/column_method.hpp"
#include "engine/cpu/spectrum_ops.hpp"

namespace hopscope::cpu {
namespace {

/// A partner that is the same signal, moved a little, needs no reading of its own.
bool is_own_partner(const ColumnJob& job) { return job.partner && job.partner->signal == job.signal; }

ColumnJob partners_job(ColumnJob job) {
  if (!job.partner) return job;
  job.signal = job.partner->signal;
  job.frames.first_sample += job.partner->later_samples;
  return job;
}

/// Each column gets a lane, or several where there are fewer columns than lanes.
class CrossMethod final : public ColumnMethod {
 public:
  CrossMethod(const ColumnJob& job, const FrameFft& fft)
      : job_(job),
        of_partner_(partners_job(job)),
        fft_(fft),
        bins_(job.values / CrossSums::floats),
        later_samples_(job.partner ? job.partner->later_samples : 0),
        walker_(job, fft, job.grid.most_frames(), is_own_partner(job) ? later_samples_ : 0),
        a_(fft.values()),
        b_(job.partner ? fft.values() : 0),
        sums_{Spectra(fft.values()), Spectra(fft.values())},
        planes_(static_cast<std::size_t>(job.values) * fft.lanes()),
        column_(job.values) {
    if (job.partner && !is_own_partner(job)) partners_walker_.emplace(of_partner_, fft, job.grid.most_frames());
    for (int bin = 0; bin < bins_; ++bin) signs_.push_back(fft.bins()[fft.slots()[bin]] < 0 ? -1 : 1);
  }

  void compute(ColumnRange columns, float* out, const std::stop_token& stop) override {
    const auto lanes_each = static_cast<int>(fft_.lanes() / columns.size());
    std::vector<Range> runs;
    for (auto column = columns.begin; column < columns.end; ++column)
      std::ranges::copy(split_evenly(job_.grid.frames(column), lanes_each), std::back_inserter(runs));

    sum_runs(runs, stop);
    put_bins_in_order();
    for (int lane = 0; lane < std::ssize(runs); ++lane) {
      float* const column = out + std::ptrdiff_t{lane / lanes_each} * job_.values;
      const bool is_first = lane % lanes_each == 0;
      write_lane(lane, is_first ? column : column_.data());
      if (!is_first) CrossSums::pool_columns(column, column_.data(), bins_, !job_.partner);
    }
  }

  double read_ms() const override { return walker_.read_ms() + (partners_walker_ ? partners_walker_->read_ms() : 0); }

 private:
  std::array<float*, CrossSums::floats> members() {
    return {sums_.powers.re(), sums_.powers.im(), sums_.product.re(), sums_.product.im()};
  }

  void sum_runs(const std::vector<Range>& runs, const std::stop_token& stop) {
    for (float* const member : members()) std::fill_n(member, fft_.values(), 0.0F);
    walker_.start(runs);
    if (partners_walker_) partners_walker_->start(runs);
    while (walker_.next(stop)) {
      LaneFlags has_frame{};
      for (std::size_t index = 0; index < has_frame.size(); ++index) {
        const std::size_t lane = index % fft_.lanes();
        has_frame[index] = lane < runs.size() && walker_.step() < runs[lane].size() ? 1 : 0;
      }

      walker_.transform(0, a_);
      if (!job_.partner) {
        keep_loudest(a_, has_frame, fft_.values(), sums_);
        continue;
      }
      if (partners_walker_) {
        partners_walker_->next(stop);
        partners_walker_->transform(0, b_);
      } else {
        walker_.transform(0, b_, later_samples_);
      }
      add_cross(a_, b_, has_frame, fft_.values(), sums_);
    }
  }

  float* plane(int member, int lane) { return planes_.data() + std::ptrdiff_t{member * fft_.lanes() + lane} * bins_; }

  void put_bins_in_order() {
    for (int member = 0; member < CrossSums::floats; ++member)
      deinterleave(members().at(member), std::span(fft_.slots()).first(bins_), fft_.lanes(), plane(member, 0));
  }

  void write_lane(int lane, float* column) {
    constexpr int imaginary = CrossSums::floats - 1;
    for (int member = 0; member < imaginary; ++member) column = std::copy_n(plane(member, lane), bins_, column);
    std::transform(signs_.begin(), signs_.end(), plane(imaginary, lane), column, std::multiplies());
  }

  const ColumnJob& job_;
  ColumnJob of_partner_;
  const FrameFft& fft_;
  int bins_;
  int later_samples_;
  FrameWalker walker_;
  std::optional<FrameWalker> partners_walker_;
  Spectra a_;
  Spectra b_;
  CrossSpectra sums_;
  std::vector<float> signs_;   ///< For each bin: -1 where the FFT gives its mirror image.
  std::vector<float> planes_;  ///< [member][lane][bin]
  std::vector<float> column_;
};

}  // namespace

MethodPlan plan_cross_method(const ColumnJob& job, const FrameFft& fft) {
  constexpr std::int64_t long_column_frames = 1024;  // Few such columns then still keep all cores busy.
  return {job.grid.frames_per_column > long_column_frames ? 1 : fft.lanes(),
          [](const ColumnJob& job, const FrameFft& fft) {
            return std::unique_ptr<ColumnMethod>(std::make_unique<CrossMethod>(job, fft));
          }};
}

}  // namespace hopscope::cpu
