#pragma once

#include "engine/audio/decoders/decoder.hpp"
#include "engine/audio/measured/measured.hpp"
#include "engine/audio/metadata/time_clues.hpp"
#include "engine/base/errors.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/labels/true_labels.hpp"
#include "engine/settings/option_table.hpp"
#include "engine/settings/sweep.hpp"
#include "engine/source/placed_recording.hpp"

/// What must hold for any bytes at all. libFuzzer and the seeded property tests both call these.
namespace hopscope::test {

inline void require(bool condition, const char* property) {
  if (!condition) throw std::logic_error(property);
}

/// How far some bytes got.
enum class Decoding { refused, only_for_ffmpeg, bare_samples, compressed_samples };

/// Returns the frames decoded. A few bytes can claim hours of silence, so it gives up after a few blocks.
inline std::int64_t decode_some(Decoder& decoder, FileInfo& info) {
  constexpr int most_blocks = 16;
  std::vector<float> block(1 << 16);
  std::int64_t frames = 0;
  for (int count = 0; count < most_blocks; ++count) {
    const std::int64_t read = decoder.read(block, info, {});
    require(read >= 0 && read * decoder.channels() <= std::ssize(block), "the frames fit their block");
    require(decoder.take_gap() >= 0, "no gap runs backwards");
    if (read == 0) break;
    frames += read;
  }
  return frames;
}

/// The walkers refuse with a FileError, or name bytes that exist. Bare samples are then finite, and compressed ones
/// decode within their buffers.
inline Decoding check_audio_bytes(std::string_view bytes) {
  const auto file = std::make_shared<File>(File::temporary());
  file->write(0, bytes.data(), std::ssize(bytes));
  Layout layout;
  try {
    layout = find_layout(file);
  } catch (const FileError&) {
    return Decoding::refused;
  }
  for (const Splice& stream : layout.streams) {
    for (const Range range : stream.ranges)
      require(range.begin >= 0 && range.end <= std::ssize(bytes), "ranges lie in the file");
  }

  find_start_time("", layout.info);
  require(layout.info.start_text().empty() != layout.info.start.has_value(), "a start time can be written");
  for (const Label& label : marker_labels(layout.info.markers, layout.info.time_base).labels)
    require(label.end_s >= label.start_s, "markers run forwards");

  if (!layout.pcm) {
    auto decoder = open_decoder(layout);
    if (decoder && layout.is_flac) decoder = open_with_libflac(layout);
    return decoder && decode_some(*decoder, layout.info) > 0 ? Decoding::compressed_samples : Decoding::only_for_ffmpeg;
  }
  const auto stored = std::make_shared<PcmRecording>(layout.streams.front(), *layout.pcm);
  std::vector<float> samples(stored->length() * stored->channels());
  stored->read({0, stored->length()}, samples.data());
  const PlacedRecording placed(stored, 1, layout.info.time_base.placement);
  const SharedGaps gaps = placed.gaps();
  for (const Range gap : gaps->all()) {
    std::vector<float> around(std::size_t{4} * placed.channels());
    placed.read(Range{gap.end - 2, gap.end + 2}.within({0, placed.length()}), around.data());
  }
  require(!samples.empty() && zero_non_finite(samples) == 0, "samples are there and finite");
  return Decoding::bare_samples;
}

/// Measured data is refused with a FileError, or has finite samples, a title for each channel, and gaps in order.
/// Returns whether it opened. matio needs the file to have a name.
inline bool check_measured_file(const std::filesystem::path& path) {
  const auto file = std::make_shared<const File>(File::open(path));
  std::optional<measured::Opened> opened;
  try {
    opened = measured::open({file, {0, file->size()}}, file->size() % 2 == 0 ? std::optional(100.0) : std::nullopt);
  } catch (const FileError&) {
    return false;
  }
  if (!opened) return false;

  const Recording& stored = *opened->stored;
  require(stored.rate_hz() > 0 && std::isfinite(stored.rate_hz()), "the rate is a number");
  require(std::ssize(stored.titles()) == stored.channels(), "each channel has a title");
  std::vector<float> samples(stored.length() * stored.channels());
  stored.read({0, stored.length()}, samples.data());
  require(!samples.empty() && zero_non_finite(samples) == 0, "samples are there and finite");
  for (std::int64_t reached = 0; const auto& one : opened->info.time_base.placement.breaks())
    require(std::exchange(reached, one.gap.end) <= one.gap.begin && !one.gap.empty(), "gaps are in order");
  require(opened->info.start_text().empty() != opened->info.start.has_value(), "a start time can be written");
  return true;
}

/// Each line is the value of the option that its first byte picks. Accepted settings survive being written out.
/// Returns whether they were accepted.
inline bool check_option_text(std::string_view text) {
  SettingWords words;
  for (const auto line : split(text, '\n')) {
    if (!line.empty()) words[setting_options()[std::uint8_t(line[0]) % setting_options().size()].name] = line.substr(1);
  }
  Settings settings;
  try {
    if (text.find('=') != std::string_view::npos) Sweep::of({SweepAxis::parse(text)}, {}, 48000);
    check_words(words);
    settings = resolve(words, FrequencyAxis::of_real(48000), 100);
  } catch (const UsageError&) {
    return false;
  }
  require(settings.view.duration_s() > 0 && settings.view.high_hz > settings.view.low_hz, "the view is not empty");
  const Settings again =
      resolve(to_words(settings, FrequencyAxis::of_real(48000), 100), FrequencyAxis::of_real(48000), 100);
  require(again.analysis == settings.analysis && again.view == settings.view &&
              again.appearance == settings.appearance && again.channel == settings.channel,
          "settings round-trip");
  return true;
}

inline void check_label_text(std::string_view text) {
  Warnings warnings;
  try {
    const LabelSet set = parse_labels(text, "labels.lab", warnings, {.rate_hz = 48000});
    for (const Label& label : set.labels) require(label.end_s >= label.start_s, "labels run forwards");
    for_recording(set, "table.csv", "/north/a.wav", warnings);
  } catch (const UsageError&) {
    return;
  } catch (const FileError&) {
    return;
  }
}

/// Whatever time is found in a text can be written, and reads back the same.
inline void check_time_text(std::string_view text) {
  for (const auto& time :
       {StartTime::parse(text), time_in_name(text), time_in_audiomoth_comment(text), time_in_soundtrap_log(text)}) {
    if (!time || time->text().size() > 26 || time->seconds_of_day > 86399) continue;
    const auto again = StartTime::parse(time->text() + time->offset_text());
    require(again && std::abs(again->seconds_since(*time)) < 1e-5, "times round-trip");
  }
}

}  // namespace hopscope::test
