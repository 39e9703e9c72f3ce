#include "engine/cpu/column_method.hpp"
#include "engine/cpu/spectrum_ops.hpp"

namespace hopscope::cpu {
namespace {

/// Cells gathered at a time: many more than the frames on either side that must be transformed as well, but few
/// enough for a float to count their rows exactly.
std::int64_t piece_cells(const Reassignment& plan) {
  const auto wanted = std::max<std::int64_t>(512, std::llround(8 * plan.reach_samples * plan.cells_per_sample));
  return std::min<std::int64_t>(wanted, (1 << 22) / plan.rows);
}

class ReassignedMethod final : public ColumnMethod {
 public:
  ReassignedMethod(const ColumnJob& job, const FrameFft& fft)
      : job_(job),
        plan_(*job.reassignment),
        fft_(fft),
        walker_(job, fft, job.frames.count),
        plain_(fft.values()),
        slope_(fft.values()),
        timed_(fft.values()),
        bins_(fft.values()),
        lane_cells_(32),
        landings_{Floats(fft.values()), std::vector<std::int32_t>(fft.values() + 16)} {
    for (std::size_t i = 0; i < fft.values(); ++i) bins_.data()[i] = static_cast<float>(fft.bins()[i / fft.lanes()]);
  }

  void compute(ColumnRange columns, float* out, const std::stop_token& stop) override {
    std::fill_n(out, columns.size() * plan_.rows, 0.0F);
    const Range cells = plan_.reached_cells(columns, job_.frames.count);
    const std::int64_t first_cell = plan_.cells(columns).begin;
    for (auto first = cells.begin; first < cells.end; first += piece_cells(plan_)) {
      const Range piece = cells.within({first, first + piece_cells(plan_)});
      gather(piece, stop);
      for (auto cell = piece.begin; cell < piece.end; ++cell) {
        pool_cell(&sums_[(cell - piece.begin) * plan_.rows], plan_.cell_weight(cell),
                  out + (cell - first_cell) / plan_.cells_per_column * plan_.rows);
      }
    }
  }

  double read_ms() const override { return walker_.read_ms(); }

 private:
  void gather(Range cells, const std::stop_token& stop) {
    sums_.resize(cells.size() * plan_.rows);
    const auto runs = split_evenly(plan_.frames(cells, job_.frames.count), fft_.lanes());
    walker_.start(runs);
    while (walker_.next(stop)) {
      walker_.transform(0, plain_);
      walker_.transform(1, slope_);
      walker_.transform(2, timed_);
      for (std::size_t lane = 0; lane < 16; ++lane) {
        const Range run = runs[lane % runs.size()];
        const auto place = plan_.place_of(run.begin + walker_.step());
        lane_cells_.data()[lane] = walker_.step() < run.size() ? static_cast<float>(place.cell - cells.begin) : -1e9F;
        lane_cells_.data()[16 + lane] = place.within;
      }
      find_landings(plan_, plain_, slope_, timed_, bins_, lane_cells_, static_cast<int>(cells.size()), landings_);
      const float* power = landings_.power.data();
      const std::int32_t* place = landings_.place.data();
      for (std::size_t i = 0, count = fft_.values(); i < count; ++i) {
        if (power[i] > 0) sums_[place[i]] += power[i];
      }
    }
  }

  /// Also clears the cell for the next piece.
  void pool_cell(double* sums, float weight, float* column) const {
    const bool adds = job_.pool == Pool::mean;
    if (adds) weight /= static_cast<float>(plan_.cells_per_column);
    for (int row = 0, rows = plan_.rows; row < rows; ++row) {
      const float power = static_cast<float>(sums[row]) * weight;
      column[row] = adds ? column[row] + power : std::max(column[row], power);
      sums[row] = 0;
    }
  }

  const ColumnJob& job_;
  const Reassignment plan_;
  const FrameFft& fft_;
  FrameWalker walker_;
  Spectra plain_;
  Spectra slope_;
  Spectra timed_;
  Floats bins_;
  Floats lane_cells_;
  Landings landings_;
  std::vector<double> sums_;  ///< Double, so that the order of adding leaves no trace in a float.
};

}  // namespace

MethodPlan plan_reassigned_method(const ColumnJob& job, const FrameFft& /*fft*/) {
  return {std::max<std::int64_t>(1, piece_cells(*job.reassignment) / job.reassignment->cells_per_column),
          [](const ColumnJob& job, const FrameFft& fft) {
            return std::unique_ptr<ColumnMethod>(std::make_unique<ReassignedMethod>(job, fft));
          }};
}

}  // namespace hopscope::cpu
