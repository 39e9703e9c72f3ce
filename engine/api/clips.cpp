#include "engine/api/clips.hpp"

#include "engine/audio/writing/sigmf_writer.hpp"
#include "engine/platform/file_lock.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/settings/calibration_words.hpp"
#include "engine/settings/notes.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope::api {
namespace {

/// Notes of an earlier file of this name must not speak for the new one.
void note_facts(const std::filesystem::path& clip, const Overrides& overrides, const SharedCalibration& calibration) {
  SettingWords words = to_words(overrides);
  words.merge(to_words(calibration));
  const auto has_value = [](const auto& word) { return !word.second.empty(); };
  if (std::ranges::none_of(words, has_value) && !FileStamp::of(notes_path(clip)).exists) return;

  const auto now = std::chrono::system_clock::now().time_since_epoch();
  NotedValues values;
  for (const auto& [name, text] : words)
    values[name] = {text, std::chrono::duration_cast<std::chrono::milliseconds>(now).count()};
  const FileLock lock(notes_path(clip));
  change_notes_file(notes_path(clip), values, std::nullopt);
}

}  // namespace

Excerpt excerpt_in(const Input& input, const std::vector<Channel>& channels, const Box& box) {
  Excerpt excerpt;
  for (const Channel channel : channels) {
    const Signal whole = Signal::of(input.recording, channel).unscaled();
    excerpt.channels.push_back(tuned_for(whole, cut_to_signal(box, whole, "The box")));
  }
  const Signal& first = excerpt.channels.front();
  const Box inside = cut_to_signal(box, first, "The box");
  excerpt.samples = first.samples_between(inside.start_s, inside.end_s);
  if (excerpt.samples.empty()) throw UsageError("The box has no length, and so no samples.");
  if (first.recording->gaps()->covers(excerpt.samples)) throw UsageError("Nothing was recorded in that time.");
  if (inside.low_hz < inside.high_hz && !first.frequencies().lies_within(inside.low_hz, inside.high_hz))
    excerpt.band = {inside.low_hz, inside.high_hz};
  excerpt.start = moment_of(input, static_cast<double>(excerpt.samples.begin) / first.rate_hz());
  return excerpt;
}

void save_clip(const Input& input, const Excerpt& excerpt, std::optional<Demodulation> demodulation,
               const std::filesystem::path& path, const std::stop_token& stop, const Progress& progress) {
  if (demodulation && !excerpt.is_complex())
    throw UsageError({Setting{"demodulate"}, " is for IQ, and the input has real samples."});
  const auto own_path = excerpt.is_complex() && !demodulation ? SigmfWriter::data_path_for(path) : path;
  refuse_overwriting(input, own_path);
  if (demodulation) return save_demodulated(excerpt, *demodulation, path, stop, progress);

  const bool holds_start = save_excerpt(excerpt, path, stop, progress);
  if (is_standard_output(path)) return;
  const bool notes_start = !holds_start && excerpt.start && excerpt.start->day;
  note_facts(own_path, {.start = notes_start ? excerpt.start : std::nullopt},
             input.calibrations().at(excerpt.samples.begin));
}

}  // namespace hopscope::api
