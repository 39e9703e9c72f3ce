#include "engine/audio/radio/radio.hpp"

#include <fmt/core.h>

#include <set>

#include "engine/audio/metadata/time_clues.hpp"
#include "engine/audio/radio/bare_iq.hpp"
#include "engine/audio/radio/sigmf.hpp"
#include "engine/base/limits.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope::radio {
namespace {

RadioName name_of_input(const InputSpec& spec) { return spec.is_file() ? RadioName::of(spec.path) : RadioName(); }

bool is_tagged_as_music(const FileInfo& info) {
  return std::ranges::any_of(info.tags,
                             [](const FileInfo::Tag& tag) { return tag.name == "artist" || tag.name == "album"; });
}

[[noreturn]] void ask_whether_iq(const InputSpec& spec, const char* clue) {
  throw FileError(
      "open", spec.path.string(),
      fmt::format("its {} suggests that its two channels are a radio's I and Q, and nothing in it says so", clue),
      FileFault::doubtful_iq);
}

/// In stored samples. A WAV's header cannot hold a frequency above 4.29 GHz, which its name can.
std::vector<Tuning> stated_tunings(const FileInfo& info, const RadioName& name) {
  const bool is_past_header = name.center_hz > 0x1p32 && !info.takes_given_rate;
  if (!info.tunings.empty() && !is_past_header) return info.tunings;
  return {{0, name.center_hz.value_or(0)}};
}

void move_markers_to(double center_hz, const std::vector<Tuning>& stated, FileInfo& info) {
  for (FileInfo::Marker& marker : info.markers) {
    const auto next = std::ranges::upper_bound(stated, marker.stored_samples.begin, {}, &Tuning::first_sample);
    const double shift_hz = center_hz - (next == stated.begin() ? next : std::prev(next))->center_hz;
    if (marker.low_hz) *marker.low_hz += shift_hz;
    if (marker.high_hz) *marker.high_hz += shift_hz;
  }
}

std::vector<Tuning> tunings_in_force(Input& input, const RadioName& name) {
  std::vector<Tuning> tunings = stated_tunings(input.info, name);
  if (const auto center_hz = input.spec.overrides_in_force().center_hz) {
    move_markers_to(*center_hz, tunings, input.info);
    return {{0, *center_hz}};
  }

  std::set<double> centers_hz;
  for (Tuning& tuning : tunings) {
    tuning.first_sample = std::llround(input.info.time_base.placement.placed(static_cast<double>(tuning.first_sample)));
    centers_hz.insert(tuning.center_hz);
  }
  if (centers_hz.size() > limits::max_tunings) {
    throw UsageError({fmt::format("'{}' has {} centre frequencies, and the limit is {}; ", input.spec.name(),
                                  centers_hz.size(), limits::max_tunings),
                      Setting{"center-freq"}, " shows them all as one."});
  }
  return tunings;
}

/// A name may know the zone that a header leaves out.
void complete_start(Input& input, const RadioName& name) {
  FileInfo& info = input.info;
  std::optional<StartTime>& stated = info.stated_start;
  if (name.start && (!stated || stated->source == TimeSource::name)) stated = name.start;
  const auto named = input.spec.is_file() ? time_in_name(input.spec.path) : std::nullopt;
  if (stated && stated->day && named && !stated->utc_offset_min && std::abs(stated->seconds_since(*named)) < 60)
    stated->utc_offset_min = named->utc_offset_min;
  info.start = input.spec.overrides_in_force().corrected(stated);
}

/// Those in a folder's notes are for the sound in it.
void refuse_what_is_for_sound(InputSpec& spec, const FrequencyAxis& axis) {
  if (spec.overrides.time_expansion.value_or(1) != 1) require_real(axis, Setting{"time-expansion"});
  if (spec.calibration && !spec.takes_noted_calibration) require_real(axis, "A calibration of sound pressure");
  spec.calibration = nullptr;
}

}  // namespace

std::optional<Layout> layout_of(const Source& source, const InputSpec& spec) {
  const Overrides overrides = spec.overrides_in_force();
  if (has_sigmf_name(spec.path))
    return sigmf_layout(SigmfFiles(spec.path, overrides.audio_track.value_or(1), source.stop), overrides.rate_hz);
  const RadioName name = name_of_input(spec);
  if (auto layout = complex_npy_layout(source, name, overrides.rate_hz)) return layout;
  if (auto layout = sdriq_layout(source, overrides.rate_hz)) return layout;
  return named_iq_layout(source, name, overrides.rate_hz);
}

bool may_be_iq(const InputSpec& spec) {
  const RadioName::Content content = name_of_input(spec).content;
  return spec.overrides_in_force().is_iq.value_or(content == RadioName::Content::iq ||
                                                  content == RadioName::Content::maybe_iq);
}

bool is_iq(const InputSpec& spec, const FileInfo& info, int channels, double rate_hz) {
  if (channels % 2 != 0) {
    if (!spec.overrides.is_iq.value_or(false)) return false;
    throw UsageError(
        {Setting{"iq"}, fmt::format(" takes two channels as I and Q, and '{}' has {}.", spec.name(), channels)});
  }
  if (const auto said = spec.overrides_in_force().is_iq) return *said;
  const RadioName::Content named = name_of_input(spec).content;
  // A receiver puts the same chunks into its recordings of sound.
  if (named == RadioName::Content::sound && !info.takes_given_rate && !spec.raw) return false;
  if (info.holds_iq) return *info.holds_iq;
  if (channels != 2 || is_tagged_as_music(info)) return false;
  if (named == RadioName::Content::iq) return true;
  if (named == RadioName::Content::maybe_iq) ask_whether_iq(spec, "name");
  constexpr double highest_audio_rate_hz = 768'000;
  if (rate_hz > highest_audio_rate_hz && info.guano.empty()) ask_whether_iq(spec, "sample rate");
  return false;
}

void settle(Input& input) {
  InputSpec& spec = input.spec;
  const Recording& stored = *input.recording;
  if (!stored.is_complex() && !is_iq(spec, input.info, stored.channels(), input.info.time_base.header_rate_hz)) {
    if (spec.overrides.center_hz) {
      throw UsageError({Setting{"center-freq"}, fmt::format(" is for IQ, and '{}' has real samples; ", spec.name()),
                        Setting{"iq"}, " takes two channels as I and Q."});
    }
    spec.noted.center_hz.reset();
    if (spec.noted.is_iq.value_or(false)) spec.noted.is_iq.reset();
    return;
  }

  const RadioName name = name_of_input(spec);
  refuse_what_is_for_sound(spec, FrequencyAxis::of_complex(stored.rate_hz()));
  // An array on a GPU is read where it is only as long as nothing is wrapped around it.
  if (!stored.is_complex() || spec.overrides.center_hz)
    input.recording = as_iq(input.recording, tunings_in_force(input, name));
  input.info.time_base.center_hz = input.recording->frequencies().center_hz;
  if (spec.is_file()) complete_start(input, name);
}

std::string sigmf_meta_of(const Input& input) {
  if (input.info.sigmf_meta) return *input.info.sigmf_meta;
  SigmfSubject subject{
      .axis = input.recording->frequencies(), .channels = input.recording->channels(), .start = input.info.start};
  for (const auto& [skipped, gap] : input.info.time_base.placement.breaks())
    subject.captures.push_back({skipped.end, gap.end});
  if (const auto& bare = input.info.bare_samples; bare && input.spec.is_file()) {
    SigmfSubject of_file = subject;
    of_file.format = bare->format;
    of_file.dataset = to_utf8(input.spec.path.filename().string());
    of_file.header_bytes = bare->header_bytes;
    of_file.trailing_bytes = bare->trailing_bytes;
    if (std::string meta = sigmf_meta_for(of_file); !meta.empty()) return meta;
  }
  subject.has_samples = false;
  return sigmf_meta_for(subject);
}

}  // namespace hopscope::radio
