#include "engine/cross/transfer.hpp"

#include <fmt/core.h>

#include <numbers>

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
  TransferReducer(ColumnJob job, Workload workload, std::vector<Transfer::Bin>& totals)
      : job_(std::move(job)),
        workload_(workload),
        totals_(totals),
        rest_(0, ceil_div(job_.frames.count, frames_per_sum)) {}

  ScanPlan plan(const Backend& backend) const override {
    const FrameGrid& grid = job_.frames;
    return {job_.signal, grid.samples({0, grid.count}), workload_, backend.is_gpu() ? 0 : 2};
  }

  std::optional<SumPart> next_part(const PartAdvice& advice) override {
    if (rest_.empty()) return std::nullopt;
    // At least as many columns as a CPU has lanes, where they are small enough for that.
    const std::int64_t part_floats = advice.is_for_gpu ? 1 << 22 : std::min(1 << 19, 16 * job_.values);
    const std::int64_t count = std::max<std::int64_t>(1, part_floats / job_.values);
    const ColumnRange columns = rest_.within({rest_.begin, rest_.begin + count});
    rest_.begin = columns.end;
    return SumPart{job_.frames.samples(job_.grid.frames(columns)), columns};
  }

  std::vector<Transfer::Bin> reduce(const SumPart& part, const FrameReader& reader) const override {
    const auto sums = HostBuffer::fetch(reader.columns(job_, part.columns), part.columns.size() * job_.values);
    std::vector<Transfer::Bin> bins(job_.all_bins());
    for (std::int64_t slot = 0; slot < part.columns.size(); ++slot) {
      for (int bin = 0; bin < job_.all_bins(); ++bin) {
        const CrossSums one = CrossSums::at(sums->host_data() + slot * job_.values, job_.all_bins(), bin);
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

  ColumnJob job_;
  Workload workload_;
  std::vector<Transfer::Bin>& totals_;
  ColumnRange rest_;
};

}  // namespace

void require_equal_rates(const Recording& a, const Recording& b) {
  if (a.frequencies() == b.frequencies()) return;
  if (a.rate_hz() == b.rate_hz())
    throw UsageError("A and B hold different frequencies, so their samples cannot be compared.");
  throw UsageError(
      fmt::format("A has a rate of {:g} Hz and B of {:g} Hz. Resample one of them to compare their samples.",
                  a.rate_hz(), b.rate_hz()));
}

SignalPair SignalPair::of(Signal a, Signal b) {
  for (const Signal* signal : {&a, &b}) require_real(signal->frequencies(), "Comparing two signals");
  require_equal_rates(*a.recording, *b.recording);
  return {std::move(a), std::move(b)};
}

SignalPair SignalPair::of_channels(const std::shared_ptr<const Recording>& recording) {
  if (recording->channels() < 2)
    throw UsageError("This needs two channels or two files, and there is only one channel.");
  return of(Signal::of(recording, Channel::numbered(1)), Signal::of(recording, Channel::numbered(2)));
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
  if (pair.a.is_complex()) throw UsageError("A transfer function needs real samples, and the input is IQ.");
  samples = samples.within({0, std::min(pair.a.length, pair.b.length)});
  FrameGrid grid = FrameGrid::of(samples.size(), analysis.size, analysis.nominal_hop(), false);
  if (grid.count == 0) {
    throw UsageError(
        {fmt::format("A and B have {} samples in common, which is less than ", samples.size()), Setting{"size"}, "."});
  }
  grid.first_sample = samples.begin;

  ColumnJob job = frame_job(pair.a, analysis, grid.hop, stop);
  job.frames = grid;
  job.grid = {.step = frames_per_sum, .frames_per_column = frames_per_sum, .frame_count = grid.count};
  Transfer transfer{std::vector<Bin>(job.all_bins()), pair.a.frequencies().hz_per_bin(analysis.fft_size())};
  TransferReducer reducer(job.crossed_with(Partner{pair.b}, job.all_bins()), Workload::of(analysis), transfer.bins);
  scan(backends, reducer, stop, progress);

  for (const auto& [name, power] : {std::pair{'A', &Bin::power_a}, {'B', &Bin::power_b}}) {
    if (std::ranges::count(transfer.bins, 0, power) == std::ssize(transfer.bins))
      throw UsageError(fmt::format("{} is silent wherever both were recorded, so there is nothing to compare.", name));
  }
  return transfer;
}

}  // namespace hopscope
