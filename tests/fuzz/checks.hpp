#pragma once

#include "engine/audio/layout.hpp"
#include "engine/base/errors.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/settings/sweep.hpp"

/// What must hold for any bytes at all. libFuzzer and the seeded property tests both call these.
namespace hopscope::test {

inline void require(bool condition, const char* property) {
  if (!condition) throw std::logic_error(property);
}

/// The walkers refuse with a FileError, or name bytes that exist and decode to finite samples.
inline void check_audio_bytes(std::string_view bytes) {
  const auto file = std::make_shared<File>(File::temporary());
  file->write(0, bytes.data(), std::ssize(bytes));
  Layout layout;
  try {
    layout = find_layout(file);
  } catch (const FileError&) {
    return;
  }
  for (const Splice& stream : layout.streams) {
    for (const Range range : stream.ranges)
      require(range.begin >= 0 && range.end <= std::ssize(bytes), "ranges lie in the file");
  }
  if (!layout.pcm) return;
  const PcmRecording recording(layout.streams.front(), *layout.pcm);
  std::vector<float> samples(recording.length() * recording.channels());
  recording.read({0, recording.length()}, samples.data());
  require(!samples.empty() && zero_non_finite(samples) == 0, "samples are there and finite");
}

/// Each line is the value of the option that its first byte picks. Accepted settings survive being written out.
inline void check_option_text(std::string_view text) {
  SettingWords words;
  for (const auto line : split(text, '\n')) {
    if (!line.empty()) words[setting_options()[std::uint8_t(line[0]) % setting_options().size()].name] = line.substr(1);
  }
  Settings settings;
  try {
    if (text.find('=') != std::string_view::npos) Sweep::of({SweepAxis::parse(text)}, {}, 48000);
    check_words(words);
    settings = resolve(words, 48000, 100);
  } catch (const UsageError&) {
    return;
  }
  require(settings.view.duration_s() > 0 && settings.view.high_hz > settings.view.low_hz, "the view is not empty");
  const Settings again = resolve(to_words(settings, 48000, 100), 48000, 100);
  require(again.analysis == settings.analysis && again.view == settings.view && again.appearance == settings.appearance,
          "settings round-trip");
}

inline void check_label_text(std::string_view text) {
  Warnings warnings;
  try {
    for (const Label& label : parse_labels(text, "labels", warnings).labels)
      require(label.end_s >= label.start_s, "labels run forwards");
  } catch (const FileError&) {
    return;
  }
}

}  // namespace hopscope::test
