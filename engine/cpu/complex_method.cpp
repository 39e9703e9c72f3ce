// Each frame's spectrum with its phase.

#include <algorithm>

#include "engine/cpu/column_method.hpp"
#include "engine/cpu/frame_walker.hpp"

namespace hopscope::cpu {
namespace {

constexpr std::int64_t complex_frames_per_lane = 16;

class ComplexMethod final : public ColumnMethod {
 public:
  ComplexMethod(const ColumnJob& job, const FrameFft& fft)
      : job_(job), fft_(fft), walker_(job, fft, complex_frames_per_lane), spectra_(fft.values()) {}

  void compute(ColumnRange columns, float* out, const std::stop_token& stop) override {
    const std::int64_t first_frame = columns.begin + std::llround(std::ceil(job_.grid.origin));
    const FrameRange frames = job_.grid.frames(columns);
    if (frames.size() != columns.size()) std::fill_n(out, columns.size() * job_.values, 0.0F);
    if (frames.empty()) return;

    const std::vector<Range> runs = split_evenly(frames, fft_.lanes());
    walker_.start(runs);
    while (walker_.next(stop)) {
      walker_.transform(0, spectra_);
      for (std::size_t lane = 0; lane < runs.size(); ++lane) {
        const std::int64_t frame = runs[lane].begin + walker_.step();
        if (frame < runs[lane].end) write_lane(lane, out + (frame - first_frame) * job_.values);
      }
    }
  }

  double read_ms() const override { return walker_.read_ms(); }

 private:
  void write_lane(std::size_t lane, float* column) const {
    for (const int slot : fft_.slots()) {
      const std::size_t place = static_cast<std::size_t>(slot) * fft_.lanes() + lane;
      const bool is_mirrored = fft_.bins()[slot] < 0;
      *column++ = spectra_.re()[place];
      *column++ = is_mirrored ? -spectra_.im()[place] : spectra_.im()[place];
    }
  }

  const ColumnJob& job_;
  const FrameFft& fft_;
  FrameWalker walker_;
  Spectra spectra_;
};

}  // namespace

MethodPlan plan_complex_method(const ColumnJob& /*job*/, const FrameFft& fft) {
  return {complex_frames_per_lane * fft.lanes(), [](const ColumnJob& job, const FrameFft& fft) {
            return std::unique_ptr<ColumnMethod>(std::make_unique<ComplexMethod>(job, fft));
          }};
}

}  // namespace hopscope::cpu
