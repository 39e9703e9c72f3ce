#include "engine/inverse/inverse.hpp"

#include <numeric>

#include "engine/backend/buffer_recording.hpp"
#include "engine/base/errors.hpp"
#include "engine/dsp/dft.hpp"

namespace hopscope {
namespace {

const Analysis& checked(const Analysis& analysis) {
  validate(analysis);
  if (analysis.method == Method::stft) return analysis;
  throw UsageError(
      {Setting{"method"}, " ", name_of(analysis.method), " has no way back to sound; use the plain STFT."});
}

/// It starts early enough to hold every frame that touches the first sample, and never ends.
FrameGrid endless_grid(const Analysis& analysis) {
  FrameGrid grid = FrameGrid::of(0, analysis.size, analysis.nominal_hop(), analysis.centered);
  const std::int64_t lead_samples = ceil_div(analysis.size, grid.hop) * grid.hop;
  grid.first_sample -= lead_samples;
  grid.first_position -= static_cast<double>(lead_samples);
  grid.count = (std::int64_t{1} << 52) / grid.hop;
  return grid;
}

ColumnJob complex_job(const Signal& signal, std::shared_ptr<const Tapers> tapers, const FrameGrid& frames) {
  return ColumnJob{.signal = signal, .tapers = std::move(tapers), .frames = frames}.as_complex();
}

}  // namespace

ColumnJob job_for_unfolded(std::shared_ptr<const Buffer> unfolded, std::int64_t frames,
                           std::shared_ptr<const Tapers> no_window) {
  const int size = no_window->fft_size;
  const Signal end_to_end =
      Signal::of(std::make_shared<BufferRecording>(std::move(unfolded), frames * size, FrequencyAxis::of_real(1)));
  return complex_job(end_to_end, std::move(no_window), FrameGrid::of(end_to_end.length, size, size, false));
}

Inverse::Inverse(const Analysis& analysis, const Mask& mask, const FrequencyAxis& axis)
    : analysis_(checked(analysis)),
      dual_(DualWindow::of(analysis)),
      grid_(endless_grid(analysis)),
      window_(unscaled_taper(dual_.window, analysis.fft_size())),
      no_window_(unscaled_taper(std::vector<double>(analysis.fft_size(), 1), analysis.fft_size())),
      passes_rest_(mask.kept.empty()) {
  if (axis.is_complex) throw UsageError("Only real samples can be made again from their frames, and the input is IQ.");
  for (const double weight : dual_.weights) weights_.push_back(static_cast<float>(weight / analysis.fft_size()));
  for (const Box& box : mask.kept) blocks_.push_back(block_of(box, true, axis));
  for (const Box& box : mask.removed) blocks_.push_back(block_of(box, false, axis));
}

MaskBlock Inverse::block_of(const Box& box, bool keeps, const FrequencyAxis& axis) const {
  // A box from the very start also takes the frames that lie before it.
  const double first = box.start_s > 0 ? box.start_s * axis.rate_hz : grid_.first_position;
  const double last = std::min(box.end_s * axis.rate_hz, grid_.position(grid_.count));
  FrameRange frames = grid_.between(std::min(first, last), last);
  if (frames.empty()) {
    const std::int64_t nearest = std::llround(grid_.frame_at(std::midpoint(first, last)));
    frames = {nearest, nearest + 1};
  }
  const bool lies_above = box.low_hz > axis.highest_hz;
  return {frames, lies_above ? BinRange() : axis.bins_for(box.low_hz, axis.clamp(box.high_hz), analysis_.fft_size()),
          keeps};
}

std::int64_t Inverse::batch_frames(bool is_for_gpu) const {
  // A CPU's batch stays in its cache, and a GPU's repays the launches.
  return std::max(16, (is_for_gpu ? 1 << 23 : 1 << 17) / analysis_.fft_size());
}

std::int64_t Inverse::part_samples(bool is_for_gpu) const {
  return std::max<std::int64_t>(std::int64_t{8} * analysis_.size, is_for_gpu ? 1 << 21 : 1 << 18);
}

FrameRange Inverse::frames_touching(SampleRange samples) const {
  return {(samples.begin - grid_.size - grid_.first_sample) / grid_.hop + 1,
          ceil_div(samples.end - grid_.first_sample, grid_.hop)};
}

SampleRange Inverse::reach_of(SampleRange samples) const {
  return {samples.begin - analysis_.size, samples.end + analysis_.size};
}

std::vector<MaskBlock> Inverse::blocks_in(FrameRange frames) const {
  std::vector<MaskBlock> some;
  std::ranges::copy_if(blocks_, std::back_inserter(some),
                       [&](const MaskBlock& block) { return !block.frames.within(frames).empty(); });
  return some;
}

std::vector<float> Inverse::samples_of(const Signal& signal, SampleRange samples, const FrameReader& reader) const {
  constexpr double most_error_gain = 4;  // Floats then stay 120 dB down.
  if (dual_.error_gain > most_error_gain) return in_double_precision(signal, samples, reader.stop());

  Backend& backend = reader.backend();
  auto& kernels = backend.kernels<InverseKernels>();
  const FrameRange all = frames_touching(samples);
  std::vector<float> out(samples.size());
  if (all.empty()) return out;

  const std::int64_t batch = std::min(all.size(), batch_frames(backend.is_gpu()));
  InverseJob job{.grid = grid_, .fft_size = analysis_.fft_size(), .passes_rest = passes_rest_};
  const auto spectra = backend.allocate(batch * job.spectrum_floats(), Buffer::Contents::undefined);
  const auto unfolded = backend.allocate(batch * job.fft_size, Buffer::Contents::undefined);
  const auto sums = backend.allocate(samples.size(), Buffer::Contents::zeros);
  const auto weights = backend.allocate(weights_.size(), Buffer::Contents::undefined);
  weights->write(0, weights_);

  const std::vector<MaskBlock> blocks = blocks_in(all);
  const ColumnJob forth = complex_job(signal, window_, grid_);
  for (auto first = all.begin; first < all.end; first += batch) {
    job.frames = all.within({first, first + batch});
    const std::int64_t count = job.frames.size();
    reader.quiet().write_columns(forth, {job.frames.begin, job.frames.end}, *spectra, 0);
    kernels.unfold(job, blocks, *spectra, *unfolded);

    reader.quiet().write_columns(job_for_unfolded(unfolded, count, no_window_), {0, count}, *spectra, 0);
    kernels.overlap_add(job, *spectra, *weights, samples, *sums);
  }
  sums->read(0, out);
  return out;
}

std::vector<float> Inverse::in_double_precision(const Signal& signal, SampleRange samples,
                                                const std::stop_token& stop) const {
  const FrameRange all = frames_touching(samples);
  const std::vector<MaskBlock> blocks = blocks_in(all);
  RealDft dft(analysis_.fft_size());
  std::vector<float> sound(analysis_.size);
  std::vector<double> windowed(analysis_.size);
  std::vector<char> passes(analysis_.bins(signal.frequencies()));
  std::vector<std::complex<double>> masked(analysis_.bins(signal.frequencies()));
  std::vector<double> sums(samples.size());
  for (auto frame = all.begin; frame < all.end; ++frame) {
    throw_if_stopped(stop);
    const SampleRange own = grid_.samples({frame, frame + 1});
    signal.read(own, sound.data());
    std::ranges::transform(sound, dual_.window, windowed.begin(), std::multiplies());
    find_passing_bins(blocks, passes_rest_, frame, passes);
    std::ranges::transform(dft.forward(windowed), passes, masked.begin(),
                           [](std::complex<double> value, char flag) { return flag != 0 ? value : 0; });

    const auto back = dft.inverse(masked);
    const SampleRange inside = own.within(samples);
    for (auto n = inside.begin; n < inside.end; ++n)
      sums[n - samples.begin] += dual_.weights[n - own.begin] * back[n - own.begin] / analysis_.fft_size();
  }
  return {sums.begin(), sums.end()};
}

}  // namespace hopscope
