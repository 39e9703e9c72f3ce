#include "engine/listen/excerpt.hpp"

#include <cmath>

#include "engine/audio/writing/sigmf_writer.hpp"
#include "engine/audio/writing/sound_writer.hpp"
#include "engine/listen/tuner.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

double fraction_before(std::int64_t sample, Range all) {
  return static_cast<double>(sample - all.begin) / static_cast<double>(all.size());
}

Excerpt tuned_to_its_band(const Excerpt& excerpt) {
  if (!excerpt.band) return excerpt;
  std::vector<Signal> channels;
  channels.reserve(excerpt.channels.size());
  for (const Signal& signal : excerpt.channels) channels.push_back(tuned(signal, *excerpt.band));
  return excerpt.of_other(std::move(channels));
}

/// What was not recorded is left out, and the captures say where.
bool save_iq(const Excerpt& whole, const std::filesystem::path& path, const std::stop_token& stop,
             const Progress& progress) {
  const Excerpt excerpt = tuned_to_its_band(whole);
  const Signal& first = excerpt.channels.front();
  const auto channels = static_cast<int>(excerpt.channels.size());
  radio::SigmfSubject subject{
      .axis = first.frequencies(), .channels = channels, .start = excerpt.start, .captures = {}};

  // A block is short enough to stop soon, however far the rate has been brought down.
  const auto block_samples = std::clamp<std::int64_t>(
      std::llround(0x1p21 * first.rate_hz() / whole.channels.front().rate_hz()), 256, (1 << 18) / channels);
  const std::vector<Range> stretches = first.recording->gaps()->stretches(excerpt.samples, first.length);
  std::int64_t stored = 0;
  for (const Range stretch : stretches) {
    subject.captures.push_back({stored, stretch.within(excerpt.samples).begin - excerpt.samples.begin});
    stored += stretch.within(excerpt.samples).size();
  }
  if (stored == 0) throw UsageError("Nothing was recorded in that time.");

  SigmfWriter writer(path, subject, 2 * stored * channels);
  std::vector<std::vector<float>> blocks(available_threads());
  for (const Range stretch : stretches) {
    for (Range rest = stretch.within(excerpt.samples); !rest.empty();
         rest.begin += block_samples * std::ssize(blocks)) {
      throw_if_stopped(stop);
      parallel_for(std::ssize(blocks), [&](std::int64_t index, int /*worker*/) {
        const std::int64_t begin = rest.begin + index * block_samples;
        blocks[index] = ExcerptReader(excerpt).read(rest.within({begin, begin + block_samples}));
      });
      for (const std::vector<float>& block : blocks) writer.append(block);
      progress.report(fraction_before(rest.begin, excerpt.samples));
    }
  }
  writer.commit();
  return excerpt.start && excerpt.start->day && excerpt.start->utc_offset_min;
}

}  // namespace

Band Excerpt::band_or_all() const {
  const FrequencyAxis axis = channels.front().frequencies();
  return band.value_or(Band{axis.lowest_hz, axis.highest_hz});
}

Excerpt Excerpt::of_other(std::vector<Signal> signals) const {
  const double rate_hz = channels.front().rate_hz();
  const double ratio = signals.front().rate_hz() / rate_hz;
  const auto scaled = [ratio](std::int64_t sample) { return std::llround(static_cast<double>(sample) * ratio); };
  const std::int64_t length = signals.front().length;
  const std::int64_t first = std::min<std::int64_t>(scaled(samples.begin), std::max<std::int64_t>(0, length - 1));
  const std::int64_t end = samples.empty() ? first : std::max<std::int64_t>(first + 1, scaled(samples.end));

  Excerpt other{.channels = std::move(signals), .samples = Range{first, end}.within({0, length})};
  if (start)
    other.start = start->later_by((static_cast<double>(first) / ratio - static_cast<double>(samples.begin)) / rate_hz);
  return other;
}

ExcerptReader::ExcerptReader(const Excerpt& excerpt, double shift_hz) : excerpt_(excerpt) {
  if (!excerpt.band) return;
  for (const Signal& signal : excerpt.channels)
    filters_.push_back(std::make_unique<BandFilter>(signal, *excerpt.band, shift_hz));
}

Range ExcerptReader::block_from(std::int64_t first) const {
  return excerpt_.samples.within({first, first + (filters_.empty() ? 8192 : filters_.front()->block_samples())});
}

std::vector<float> ExcerptReader::read(Range block) {
  const std::size_t channels = excerpt_.channels.size();
  const std::size_t parts = excerpt_.channels.front().values_per_sample();
  std::vector<float> one(block.size() * parts);
  std::vector<float> all(channels > 1 ? one.size() * channels : 0);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    filters_.empty() ? excerpt_.channels[channel].read_values(block, one.data())
                     : filters_[channel]->read(block, one.data());
    if (channels == 1) return one;
    for (std::size_t part = 0; part < parts; ++part) {
      for (std::size_t n = 0; n < one.size(); n += parts) all[n * channels + channel * parts + part] = one[n + part];
    }
  }
  return all;
}

bool save_excerpt(const Excerpt& excerpt, const std::filesystem::path& path, const std::stop_token& stop,
                  const Progress& progress) {
  if (excerpt.is_complex()) return save_iq(excerpt, path, stop, progress);
  SoundWriter writer(path, excerpt.channels.front().rate_hz(), static_cast<int>(excerpt.channels.size()),
                     excerpt.samples.size());
  const bool holds_start = excerpt.start && writer.set_start(*excerpt.start);
  ExcerptReader reader(excerpt);
  for (Range block = reader.block_from(excerpt.samples.begin); !block.empty(); block = reader.block_from(block.end)) {
    throw_if_stopped(stop);
    writer.append(reader.read(block));
    progress.report(fraction_before(block.end, excerpt.samples));
  }
  writer.commit();
  return holds_start;
}

}  // namespace hopscope
