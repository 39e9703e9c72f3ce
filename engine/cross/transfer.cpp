#include "engine/cross/transfer.hpp"

#include <fmt/core.h>

#include <numbers>

#include "engine/cross/frame_pair.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

/// Floats are summed only over so many frames, so that a long signal loses no precision.
constexpr std::int64_t frames_per_sum = 64;

struct SumPart {
  SampleRange samples;
  ColumnRange columns;
};

class TransferReducer final : public Reducer<SumPart, std::vector<Transfer::Bin>> {
 public:
  TransferReducer(FramePair frames, Workload workload, std::vector<Transfer::Bin>& totals)
      : frames_(std::move(frames)),
        workload_(workload),
        totals_(totals),
        rest_(0, ceil_div(frames_.a.frames.count, frames_per_sum)) {}

  ScanPlan plan(const Backend& backend) const override {
    const FrameGrid& grid = frames_.a.frames;
    return {frames_.a.signal, grid.samples({0, grid.count}), workload_, backend.is_gpu() ? 0 : 2};
  }

  std::optional<SumPart> next_part(const PartAdvice& advice) override {
    if (rest_.empty()) return std::nullopt;
    const std::int64_t part_floats = advice.is_for_gpu ? 1 << 24 : 1 << 20;
    const std::int64_t count = std::max<std::int64_t>(1, part_floats / frames_per_sum / frames_.bins);
    const ColumnRange columns = rest_.within({rest_.begin, rest_.begin + count});
    rest_.begin = columns.end;
    return SumPart{frames_.a.frames.samples(frames_.a.grid.frames(columns)), columns};
  }

  std::vector<Transfer::Bin> reduce(const SumPart& part, const FrameReader& reader) const override {
    const std::int64_t column_floats = std::int64_t{CrossSums::floats} * frames_.bins;
    const auto sums = HostBuffer::fetch(frames_.sums(part.columns, reader), part.columns.size() * column_floats);
    std::vector<Transfer::Bin> bins(frames_.bins);
    for (std::int64_t slot = 0; slot < part.columns.size(); ++slot) {
      for (int bin = 0; bin < frames_.bins; ++bin) {
        const CrossSums one = CrossSums::at(sums->host_data() + slot * column_floats, frames_.bins, bin);
        add(bins[bin], {one.power_a, one.power_b, {one.re, one.im}});
      }
    }
    return bins;
  }

  void merge(const SumPart& /*part*/, std::vector<Transfer::Bin>&& bins) override {
    for (std::size_t bin = 0; bin < bins.size(); ++bin) add(totals_[bin], bins[bin]);
  }

 private:
  static void add(Transfer::Bin& total, const Transfer::Bin& more) {
    total = {total.power_a + more.power_a, total.power_b + more.power_b, total.cross + more.cross};
  }

  FramePair frames_;
  Workload workload_;
  std::vector<Transfer::Bin>& totals_;
  ColumnRange rest_;
};

std::string cell_of(double value, int decimals) {
  return std::isfinite(value) ? fmt::format("{:.{}f}", value, decimals) : "";
}

}  // namespace

SignalPair SignalPair::of(Signal a, Signal b) {
  if (a.rate_hz() != b.rate_hz()) {
    throw UsageError(
        fmt::format("A has a rate of {:g} Hz and B of {:g} Hz. Resample one of them to compare their samples.",
                    a.rate_hz(), b.rate_hz()));
  }
  return {std::move(a), std::move(b)};
}

SignalPair SignalPair::of_channels(const std::shared_ptr<const Recording>& recording) {
  if (recording->channels() < 2)
    throw UsageError("This needs two channels or two files, and there is only one channel.");
  return {Signal::of(recording, Channel::numbered(1)), Signal::of(recording, Channel::numbered(2))};
}

double Transfer::Bin::gain_db() const {
  return power_a > 0 && power_b > 0 ? 20 * std::log10(std::abs(cross) / power_a) : NAN;
}

double Transfer::Bin::phase_deg() const {
  return power_a > 0 && power_b > 0 ? std::arg(cross) * 180 / std::numbers::pi : NAN;
}

double Transfer::Bin::coherence() const {
  return power_a > 0 && power_b > 0 ? std::min(1.0, std::norm(cross) / power_a / power_b) : NAN;
}

Transfer Transfer::of(const SignalPair& pair, const Analysis& analysis, SampleRange samples, const Backends& backends,
                      const std::stop_token& stop, const Progress& progress) {
  validate(analysis);
  samples = samples.within({0, std::min(pair.a.length, pair.b.length)});
  FrameGrid grid = FrameGrid::of(samples.size(), analysis.size, analysis.nominal_hop(), false);
  if (grid.count == 0) {
    throw UsageError(
        {fmt::format("A and B have {} samples in common, which is less than ", samples.size()), Setting{"size"}, "."});
  }
  grid.first_sample = samples.begin;

  const auto job_of = [&](const Signal& signal) {
    ColumnJob job = frame_job(signal, analysis, grid.hop, stop);
    job.frames = grid;
    job.grid = {.step = frames_per_sum, .frames_per_column = frames_per_sum, .frame_count = grid.count};
    return job;
  };
  Transfer transfer{std::vector<Bin>(analysis.bins()), pair.a.frequencies().hz_per_bin(analysis.fft_size())};
  TransferReducer reducer({job_of(pair.a), job_of(pair.b), analysis.bins()}, Workload::of(analysis), transfer.bins);
  scan(backends, reducer, stop, progress);

  for (const auto& [name, power] : {std::pair{'A', &Bin::power_a}, {'B', &Bin::power_b}}) {
    if (std::ranges::count(transfer.bins, 0, power) == std::ssize(transfer.bins))
      throw UsageError(fmt::format("{} is silent wherever both were recorded, so there is nothing to compare.", name));
  }
  return transfer;
}

std::string Transfer::table(double low_hz, double high_hz) const {
  std::string text = "hz,gain_db,phase_deg,coherence\n";
  const Range wanted = steps_between(low_hz, high_hz, hz_per_bin).within({0, std::ssize(bins)});
  for (auto index = wanted.begin; index < wanted.end; ++index) {
    const Bin& bin = bins[index];
    text += fmt::format("{},{},{},{}\n", static_cast<double>(index) * hz_per_bin, cell_of(bin.gain_db(), 4),
                        cell_of(bin.phase_deg(), 3), cell_of(bin.coherence(), 6));
  }
  return text;
}

}  // namespace hopscope
