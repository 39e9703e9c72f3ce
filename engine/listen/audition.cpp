#include "engine/listen/audition.hpp"

#include <fmt/core.h>
#include <soxr.h>

#include <algorithm>
#include <numbers>

#include "engine/audio/writing/sound_writer.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

constexpr double fade_s = 0.008;
constexpr double heterodyne_reach_hz = 12000;
Listening suited_to(const Excerpt& excerpt, Listening listening) {
  if (!excerpt.is_complex()) return listening;
  listening.heterodyne_hz.reset();
  listening.normalise = true;
  return listening;
}

/// The real samples to be played, with the band that is left of them.
Excerpt audible(Excerpt excerpt, const Listening& listening) {
  const Band whole = excerpt.band_or_all();
  if (excerpt.is_complex()) {
    std::vector<Signal> channels;
    channels.reserve(excerpt.channels.size());
    for (const Signal& iq : excerpt.channels)
      channels.push_back(demodulated_for_hearing(iq, whole, listening.demodulation));
    return excerpt.of_other(std::move(channels));
  }
  if (const auto hz = listening.heterodyne_hz) {
    excerpt.band = {std::max(whole.low_hz, *hz - heterodyne_reach_hz),
                    std::min(whole.high_hz, *hz + heterodyne_reach_hz)};
    if (excerpt.band->empty()) {
      throw UsageError(
          fmt::format("Nothing to be played lies within 12 kHz of the heterodyne frequency, {:g} kHz.", *hz / 1000));
    }
  }
  return excerpt;
}

/// How far normalising looks ahead. Reading that must not hold up the start.
double look_ahead_s(const Excerpt& excerpt) {
  constexpr double longest_s = 10;
  const double most_samples = excerpt.is_complex() ? 1 << 23 : 1 << 20;
  return std::min(longest_s, most_samples / excerpt.channels.front().rate_hz());
}

void check_soxr(soxr_error_t error) {
  if (error != nullptr) throw std::runtime_error(fmt::format("The sound could not be resampled: {}.", error));
}

}  // namespace

std::optional<double> parse_speed(std::string_view text) {
  text = trim(text);
  for (const std::string_view sign : {"x", "×"}) {
    if (text.ends_with(sign)) text.remove_suffix(sign.size());
  }
  const auto parts = split(text, '/');
  const auto above = to_number(parts.front());
  const auto below = parts.size() == 2 ? to_number(parts.back()) : std::optional(1.0);
  if (parts.size() > 2 || !above || !below || *below <= 0) return std::nullopt;
  const double speed = *above / *below;
  return speed >= 0.01 && speed <= 8 ? std::optional(speed) : std::nullopt;
}

Audition::Audition(Excerpt excerpt, const Listening& listening, int output_rate_hz)
    : listening_(suited_to(excerpt, listening)),
      look_ahead_s_(look_ahead_s(excerpt)),
      excerpt_(audible(std::move(excerpt), listening_)),
      output_rate_hz_(output_rate_hz),
      reader_(excerpt_, listening_.heterodyne_hz.value_or(0)),
      resampler_(nullptr, soxr_delete),
      position_(excerpt_.samples.begin),
      finished_(excerpt_.samples.empty()) {
  const double rate_hz = excerpt_.channels.front().rate_hz();
  soxr_error_t error = nullptr;
  resampler_.reset(
      soxr_create(rate_hz * listening.speed, output_rate_hz, channels(), &error, nullptr, nullptr, nullptr));
  check_soxr(error);
}

void Audition::normalise(std::vector<float>& block) {
  constexpr float target = 0.7F;
  constexpr float least_peak = target / 1000;  // At most 60 dB of gain.
  const auto count = static_cast<std::size_t>(channels());
  const auto centre = [&](std::vector<float>& samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] -= static_cast<float>(offsets_[i % count]);
      peak_ = std::max(peak_.value_or(least_peak), std::abs(samples[i]));
    }
  };

  if (!peak_) {
    const std::int64_t length = 1 + std::llround(look_ahead_s_ * excerpt_.channels.front().rate_hz());
    std::vector<float> ahead;
    for (Range part = reader_.block_from(excerpt_.samples.begin);
         !part.empty() && part.begin < excerpt_.samples.begin + length; part = reader_.block_from(part.end)) {
      std::ranges::copy(reader_.read(part), std::back_inserter(ahead));
    }
    offsets_.assign(count, 0);
    for (std::size_t i = 0; i < ahead.size(); ++i)
      offsets_[i % count] += ahead[i] * static_cast<double>(count) / static_cast<double>(ahead.size());
    centre(ahead);
  }
  centre(block);
  for (float& sample : block) sample *= target / peak_.value_or(least_peak);
}

void Audition::produce() {
  if (position_ >= excerpt_.samples.end && listening_.loop) position_ = excerpt_.samples.begin;
  const Range block = reader_.block_from(position_);
  position_ = block.end;
  auto input = reader_.read(block);
  if (listening_.normalise) normalise(input);
  const double input_rate_hz = excerpt_.channels.front().rate_hz() * listening_.speed;
  const double fade_samples = std::min(fade_s * input_rate_hz, static_cast<double>(excerpt_.samples.size()) / 4);
  for (auto n = block.begin; n < block.end; ++n) {
    const auto from_edge = static_cast<double>(std::min(n - excerpt_.samples.begin, excerpt_.samples.end - 1 - n));
    if (from_edge >= fade_samples) continue;
    const auto gain = static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * from_edge / fade_samples));
    for (int channel = 0; channel < channels(); ++channel) input[(n - block.begin) * channels() + channel] *= gain;
  }
  const auto room =
      static_cast<std::size_t>(static_cast<double>(block.size()) * output_rate_hz_ / input_rate_hz) + 8192;
  const auto kept = ready_.size();
  ready_.resize(kept + room * channels());
  std::size_t made = 0;
  // Without input the resampler gives up what it still holds.
  check_soxr(soxr_process(resampler_.get(), block.empty() ? nullptr : input.data(), block.size(), nullptr,
                          &ready_[kept], room, &made));
  ready_.resize(kept + made * channels());
  finished_ = block.empty() && made == 0;
}

std::vector<float> Audition::next(std::size_t frames) {
  while (!finished_ && ready_.size() < frames * channels()) produce();
  const auto end = ready_.begin() + static_cast<std::ptrdiff_t>(std::min(ready_.size(), frames * channels()));
  std::vector<float> samples(ready_.begin(), end);
  ready_.erase(ready_.begin(), end);
  return samples;
}

double Audition::position_s(double played_s) const {
  const double rate_hz = excerpt_.channels.front().rate_hz();
  const double length_s = static_cast<double>(excerpt_.samples.size()) / rate_hz;
  const double into_s = played_s * listening_.speed;
  return static_cast<double>(excerpt_.samples.begin) / rate_hz +
         (listening_.loop && length_s > 0 ? std::fmod(into_s, length_s) : std::min(into_s, length_s));
}

void save_demodulated(const Excerpt& excerpt, Demodulation way, const std::filesystem::path& path,
                      const std::stop_token& stop, const Progress& progress) {
  constexpr int rate_hz = 48'000;
  constexpr std::size_t block_frames = 4096;
  const double frames = static_cast<double>(excerpt.samples.size()) / excerpt.channels.front().rate_hz() * rate_hz;
  Audition audition(excerpt, {.demodulation = way}, rate_hz);
  SoundWriter writer(path, rate_hz, audition.channels(), std::llround(frames));
  if (excerpt.start) writer.set_start(*excerpt.start);
  double done = 0;
  for (auto block = audition.next(block_frames); !block.empty(); block = audition.next(block_frames)) {
    throw_if_stopped(stop);
    for (float& sample : block) sample = std::clamp(sample, -1.0F, 1.0F);  // Resampling noise can overshoot.
    writer.append(block);
    progress.report(std::min(1.0, (done += block_frames) / frames));
  }
  writer.commit();
}

}  // namespace hopscope
