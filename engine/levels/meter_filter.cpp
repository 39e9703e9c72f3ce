#include "engine/levels/meter_filter.hpp"

#include <bit>
#include <numbers>
#include <numeric>

#include "engine/backend/buffer_recording.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/dsp/prediction.hpp"
#include "engine/inverse/inverse.hpp"
#include "engine/source/splice.hpp"

namespace hopscope {
namespace {

bool takes_all_frequencies(const LevelsRequest& request) {
  return request.signal.frequencies().lies_within(request.box.low_hz, request.box.high_hz);
}

/// 1 over the inner half of one side's taps, and then falling to 0.
double taper_at(int tap, int taps) {
  const double outer_share = std::clamp(2.0 * tap / taps - 1, 0.0, 1.0);
  return 0.5 + 0.5 * std::cos(std::numbers::pi * outer_share);
}

/// So many samples that would follow these.
std::vector<float> carried_on(std::vector<float> samples, std::size_t count) {
  const auto mean =
      static_cast<float>(std::reduce(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size()));
  for (float& sample : samples) sample -= mean;
  std::vector<float> onward = predict_onward(samples, count);
  onward.resize(count);
  for (float& sample : onward) sample += mean;
  return onward;
}

}  // namespace

bool MeterFilter::is_needed(const LevelsRequest& request, const Response& response) {
  return request.weighting != Weighting::z || !response.points.empty() || !takes_all_frequencies(request);
}

MeterFilter::MeterFilter(const LevelsRequest& request, Response response) : response_(std::move(response)) {
  // A weighting's lowest pole dies away within an eighth of a second. A band's edges and a response ring for longer,
  // and both ways.
  const bool is_weighting_alone = response_.points.empty() && takes_all_frequencies(request);
  const double wanted_taps = request.signal.rate_hz() * (is_weighting_alone ? 0.125 : 0.5);
  const auto taps = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(wanted_taps, 2048.0, 131072.0))));
  later_taps_ = taps / (is_weighting_alone ? 8 : 2);
  earlier_taps_ = taps - later_taps_;
  fft_size_ = 4 * taps;
  no_window_ = unscaled_taper(std::vector<double>(fft_size_, 1), fft_size_);
  design(request);
}

void MeterFilter::design(const LevelsRequest& request) {
  const FrequencyAxis axis = request.signal.frequencies();
  std::vector<std::complex<double>> wanted(fft_size_ / 2 + 1);
  for (std::size_t bin = 0; bin < wanted.size(); ++bin) {
    const double hz = axis.hz_of_bin(static_cast<double>(bin), fft_size_);
    if (hz < request.box.low_hz || hz > request.box.high_hz) continue;
    wanted[bin] = std::polar(std::sqrt(weighting_gain(request.weighting, hz) * response_.correction_at(hz)),
                             weighting_phase_rad(request.weighting, hz));
  }

  RealDft dft(fft_size_);
  const std::span<const double> endless = dft.inverse(wanted);
  std::vector<double> taps(fft_size_);
  for (int delay = -later_taps_; delay <= earlier_taps_; ++delay) {
    const int place = (delay + fft_size_) % fft_size_;
    taps[place] = endless[place] * taper_at(std::abs(delay), delay < 0 ? later_taps_ : earlier_taps_);
  }
  const double scale = 1.0 / fft_size_ / fft_size_;
  for (const std::complex<double> gain : dft.forward(taps))
    gains_.insert(gains_.end(), {static_cast<float>(gain.real() * scale), static_cast<float>(gain.imag() * scale)});
}

std::shared_ptr<Buffer> MeterFilter::load(const Signal& signal, SampleRange reached, SampleRange stretch,
                                          const FrameReader& reader) const {
  const SampleRange recorded = reached.within(stretch);
  const Range inside{recorded.begin - reached.begin, recorded.end - reached.begin};
  auto buffer = reader.load_samples(splice(reader.shared(signal), {{recorded, inside.begin}}, reached.size()),
                                    {0, reached.size()});

  constexpr std::int64_t predicted_from = 4096;
  std::vector<float> end(std::min(predicted_from, inside.size()));
  if (inside.begin > 0) {
    buffer->read(inside.begin, end);
    std::vector<float> before = carried_on({end.rbegin(), end.rend()}, inside.begin);
    std::ranges::reverse(before);
    buffer->write(0, before);
  }
  if (inside.end < reached.size()) {
    buffer->read(inside.end - end.size(), end);
    buffer->write(inside.end, carried_on(end, reached.size() - inside.end));
  }
  reader.backend().kernels<LevelKernels>().take_off_mean(*buffer, reached.size());
  return buffer;
}

MeterFilter::Filtered MeterFilter::run(const Signal& signal, SampleRange samples, SampleRange stretch,
                                       const FrameReader& reader) const {
  const SampleRange reached{samples.begin - earlier_taps_, samples.end + later_taps_};
  const Signal held = Signal::of(
      std::make_shared<BufferRecording>(load(signal, reached, stretch, reader), reached.size(), signal.frequencies()));

  FilterJob job{.fft_size = fft_size_, .kept = {earlier_taps_, fft_size_ - later_taps_}};
  FrameGrid grid = FrameGrid::of(held.length, fft_size_, job.kept.size(), false);
  grid.count = ceil_div(samples.size(), job.kept.size());
  const ColumnJob forth = ColumnJob{.signal = held, .tapers = no_window_, .frames = grid}.as_complex();

  Backend& backend = reader.backend();
  auto& kernels = backend.kernels<LevelKernels>();
  const std::int64_t batch = std::min<std::int64_t>(grid.count, (backend.is_gpu() ? 1 << 22 : 1 << 20) / fft_size_);
  const auto allocate = [&](std::size_t floats) { return backend.allocate(floats, Buffer::Contents::undefined); };
  const auto spectra = allocate(batch * job.spectrum_floats());
  const auto unfolded = allocate(batch * fft_size_);
  const auto out = allocate(grid.count * job.kept.size());
  const auto gains = allocate(gains_.size());
  gains->write(0, gains_);
  for (std::int64_t first = 0; first < grid.count; first += batch) {
    job.frames = std::min(batch, grid.count - first);
    reader.quiet().write_columns(forth, {first, first + job.frames}, *spectra, 0);
    kernels.unfold_filtered(job, *spectra, *gains, *unfolded);
    reader.quiet().write_columns(job_for_unfolded(unfolded, job.frames, no_window_), {0, job.frames}, *spectra, 0);
    kernels.take_filtered(job, *spectra, *out, first * job.kept.size());
  }
  const SplicePiece in_place{{earlier_taps_, earlier_taps_ + samples.size()}, samples.begin};
  return {out, splice(held, {in_place}, signal.length)};
}

}  // namespace hopscope
