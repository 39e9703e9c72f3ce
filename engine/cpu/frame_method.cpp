#include "engine/cpu/column_method.hpp"
#include "engine/cpu/vector_ops.hpp"

namespace hopscope::cpu {
namespace {

std::int64_t frames_per_lane(const ColumnJob& job) { return std::clamp(65536 / job.tapers->fft_size, 1, 64); }

class FrameMethod final : public ColumnMethod {
 public:
  FrameMethod(const ColumnJob& job, const FrameFft& fft)
      : job_(job),
        fft_(fft),
        walker_(job, fft, std::min(frames_per_lane(job), ceil_div(job.grid.frame_count, fft.lanes()))),
        spectra_(fft.values()),
        unwanted_(job.values) {}

  void compute(ColumnRange columns, float* out, const std::stop_token& stop) override {
    const std::int64_t first_frame = columns.begin + std::llround(std::ceil(job_.grid.origin));
    const FrameRange frames = Range{first_frame, first_frame + columns.size()}.within({0, job_.grid.frame_count});
    if (frames.size() != columns.size()) std::fill_n(out, columns.size() * job_.values, 0.0F);
    if (frames.empty()) return;

    const std::vector<Range> runs = split_evenly(frames, fft_.lanes());
    std::vector<float*> rows(runs.size());
    walker_.start(runs);
    while (walker_.next(stop)) {
      walker_.transform(0, spectra_);
      for (std::size_t lane = 0; lane < runs.size(); ++lane) {
        const std::int64_t frame = runs[lane].begin + walker_.step();
        rows[lane] = frame < runs[lane].end ? out + (frame - first_frame) * job_.values : unwanted_.data();
      }
      if (job_.is_complex) {
        write_complex(spectra_, fft_.slots(), fft_.bins(), rows);
      } else {
        write_power(rows);
      }
    }
  }

  double read_ms() const override { return walker_.read_ms(); }

 private:
  void write_power(std::span<float* const> rows) const {
    write_powers(spectra_, std::span(fft_.slots()).first(job_.values), rows);
    for (float* const row : rows) {
      row[0] *= job_.tapers->edge_gain;
      if (2 * (job_.values - 1) == job_.tapers->fft_size) row[job_.values - 1] *= job_.tapers->edge_gain;
    }
  }

  const ColumnJob& job_;
  const FrameFft& fft_;
  FrameWalker walker_;
  Spectra spectra_;
  std::vector<float> unwanted_;  ///< For the lanes that have no frame left.
};

}  // namespace

std::optional<MethodPlan> plan_frame_method(const ColumnJob& job, const FrameFft& fft) {
  const bool keeps_each_frame = job.grid.step == 1 && job.grid.most_frames() == 1;
  const bool is_quicker = keeps_each_frame && job.tapers->count == 1 && fft.lanes() > 1 && job.values >= 4;
  if (!job.is_complex && !is_quicker) return std::nullopt;
  return MethodPlan{frames_per_lane(job) * fft.lanes(), [](const ColumnJob& job, const FrameFft& fft) {
                      return std::unique_ptr<ColumnMethod>(std::make_unique<FrameMethod>(job, fft));
                    }};
}

}  // namespace hopscope::cpu
