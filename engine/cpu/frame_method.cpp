#include "engine/cpu/column_method.hpp"
#include "engine/cpu/spectrum_ops.hpp"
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
        unwanted_(job.values),
        band_sums_(job.bands ? job.values * fft.lanes() : 0) {
    for (int band = 0; job.bands && band < job.values; ++band) {
      band_numbers_.push_back(band);
      std::vector<WeightedSlot>& terms = band_terms_.emplace_back();
      const BinRange bins = job.bands->bins_of(band);
      terms.reserve(bins.size());
      for (auto bin = static_cast<int>(bins.begin); bin < bins.end; ++bin)
        terms.push_back({fft.slots()[bin], job.bands->weight(band, bin)});
    }
  }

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
      write(rows);
    }
  }

  double read_ms() const override { return walker_.read_ms(); }

 private:
  void write(std::span<float* const> rows) {
    if (job_.kind == ColumnKind::complex) return write_complex(spectra_, fft_.slots(), fft_.bins(), rows);
    job_.bands ? write_bands(rows) : write_power(rows);
    if (job_.kind != ColumnKind::db) return;
    for (float* const row : rows) to_db(row, job_.values, NotANumber::stays);
  }

  void write_bands(std::span<float* const> rows) {
    const std::size_t count = job_.values;
    if (rows.size() == 1) {
      std::ranges::transform(band_terms_, rows.front(), [re = spectra_.re(), im = spectra_.im()](const auto& terms) {
        double sum = 0;
        for (const auto [slot, weight] : terms) sum += weight * (re[slot] * re[slot] + im[slot] * im[slot]);
        return static_cast<float>(sum);
      });
      return;
    }
    sum_bands(spectra_, band_terms_, band_sums_.data());
    band_rows_.resize(count * rows.size());
    deinterleave(band_sums_.data(), band_numbers_, rows.size(), band_rows_.data());
    for (std::size_t lane = 0; lane < rows.size(); ++lane) std::copy_n(&band_rows_[lane * count], count, rows[lane]);
  }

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
  std::vector<std::vector<WeightedSlot>> band_terms_;
  std::vector<int> band_numbers_;
  Floats band_sums_;              ///< [band][lane]
  std::vector<float> band_rows_;  ///< [lane][band]
};

}  // namespace

std::optional<MethodPlan> plan_frame_method(const ColumnJob& job, const FrameFft& fft) {
  const bool keeps_each_frame = job.grid.step == 1 && job.grid.most_frames() == 1;
  const bool is_quicker = keeps_each_frame && job.tapers->count == 1 && fft.lanes() > 1 && job.values >= 4;
  if (!is_one_frame(job.kind) && !is_quicker) return std::nullopt;
  return MethodPlan{frames_per_lane(job) * fft.lanes(), [](const ColumnJob& job, const FrameFft& fft) {
                      return std::unique_ptr<ColumnMethod>(std::make_unique<FrameMethod>(job, fft));
                    }};
}

}  // namespace hopscope::cpu
