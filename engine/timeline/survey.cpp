#include "engine/timeline/survey.hpp"

#include <fmt/format.h>

#include "engine/audio/metadata/time_clues.hpp"
#include "engine/audio/radio/sigmf_files.hpp"
#include "engine/base/hash.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/paths.hpp"
#include "engine/threads/parallel.hpp"
#include "engine/timeline/catalogue.hpp"

namespace hopscope {
namespace fs = std::filesystem;

namespace {

std::string recorder_of(const FileInfo& info) {
  if (!info.guano_field("Serial").empty()) return std::string(info.guano_field("Serial"));
  std::string model(info.guano_field("Model"));
  for (const auto& [name, value] : info.tags) {
    constexpr std::string_view moth = "by AudioMoth ";
    constexpr std::size_t moth_serial_digits = 16;
    if (const auto at = value.find(moth); at != std::string::npos)
      return value.substr(at + moth.size(), moth_serial_digits);
    if (name == "serial") return value;
    if (name == "model") model = value;
  }
  return model;
}

std::string stamp_text(const fs::path& path) {
  const FileStamp stamp = FileStamp::of(path);
  return fmt::format("{} {} {}", stamp.size_bytes, stamp.modified_ns, stamp.changed_ns);
}

/// Of all that the cached facts depend on. Corrections of the clock and calibrations come on top of those.
std::uint64_t key_of(const InputSpec& spec, bool has_log) {
  const Overrides overrides = spec.overrides_in_force();
  std::string text = fmt::format("{} {} {} {}", path_text(spec.path), stamp_text(spec.path),
                                 overrides.time_expansion.value_or(0), overrides.audio_track.value_or(0));
  if (has_log) text += ' ' + stamp_text(soundtrap_log_of(spec.path));
  if (radio::has_sigmf_name(spec.path)) text += ' ' + stamp_text(radio::sigmf_meta_path(spec.path));
  if (overrides.is_iq) text += *overrides.is_iq ? " IQ" : " real";
  if (overrides.center_hz) text += fmt::format(" at {} Hz", *overrides.center_hz);
  if (overrides.rate_hz) text += fmt::format(" {} Hz", *overrides.rate_hz);
  if (spec.raw)
    text += fmt::format(" {} {} {}", raw_format_name(*spec.raw), spec.raw->true_rate_hz(), spec.raw->channels);
  return stable_hash(text);
}

void take_users_facts(const InputSpec& spec, FileFacts& file) {
  file.overrides = spec.overrides_in_force();
  file.calibration = spec.calibration;
  file.start = file.overrides.corrected(file.stated_start);
  // A folder's notes may be meant for files of another kind.
  if (!file.takes_given_rate) file.overrides.rate_hz.reset();
  if (file.center_hz) {
    file.overrides.time_expansion.reset();
    file.calibration = nullptr;
  } else {
    file.overrides.center_hz.reset();
    if (file.overrides.is_iq.value_or(false)) file.overrides.is_iq.reset();
  }
  if (file.start && !file.start->day) file.start.reset();
}

FileFacts look_at(InputSpec spec, NoteReader& notes, const Catalogue& catalogue, Compressed compressed,
                  const std::stop_token& stop) {
  const bool has_notes = catalogue.has_side_file(path_text(spec.path) + note_files.suffix);
  Warnings note_problems =
      notes.add_to(spec, stop, has_notes ? NoteReader::OwnNotes::possible : NoteReader::OwnNotes::none);

  FileFacts file;
  try {
    const std::uint64_t key = key_of(spec, catalogue.has_side_file(soundtrap_log_of(spec.path)));
    if (const FileFacts* known = catalogue.find(key)) {
      file = *known;
    } else if (!FileStamp::of(spec.path).exists && fs::is_other(spec.path)) {
      throw FileError("open", spec.path.string(), "it is not an ordinary file");
    } else if (const auto header = open_header(spec, stop)) {
      file = FileFacts::of(*header);
    } else if (compressed == Compressed::decode) {
      file = FileFacts::of(open_input(spec, stop));
    }
    file.key = key;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    file.problem = error.what();
  }
  file.path = path_text(spec.path);
  file.note_problems = std::move(note_problems);
  take_users_facts(spec, file);
  return file;
}

}  // namespace

InputSpec FileFacts::spec(const std::optional<PcmFormat>& raw) const {
  return {
      .path = path, .raw = raw, .overrides = overrides, .calibration = calibration, .takes_noted_calibration = false};
}

FileFacts FileFacts::of(const Input& input) {
  const Recording& recording = *input.recording;
  const FileInfo& info = input.info;
  if (!recording.tunings().empty())
    throw FileError("use", input.spec.path.string(), "the receiver was retuned, so it opens only by itself");
  InputSpec absolute = input.spec;
  absolute.path = input.spec.absolute_path();
  FileFacts file{.path = path_text(absolute.path),
                 .key = key_of(absolute, FileStamp::of(soundtrap_log_of(absolute.path)).exists),
                 .rate_hz = recording.rate_hz(),
                 .expansion = info.time_base.expansion,
                 .channels = recording.channels(),
                 .length = recording.length(),
                 .is_int16 = recording.is_int16(),
                 .is_flac = recording.flac_share() > 0,
                 .has_markers = !info.markers.empty(),
                 .full_scale = recording.full_scale_at(0),
                 .content_key = content_key_of(absolute.path),
                 .stated_start = info.stated_start,
                 .gaps = recording.gaps()->all(),
                 .recorder = recorder_of(info),
                 .warnings = info.warnings,
                 .titles = recording.titles(),
                 .center_hz = recording.is_complex() ? std::optional(recording.frequencies().center_hz) : std::nullopt,
                 .is_8_bit = info.bare_samples && info.bare_samples->format.frame_bytes() == recording.frame_values(),
                 .takes_given_rate = info.takes_given_rate};
  take_users_facts(input.spec, file);
  return file;
}

std::vector<FileFacts> survey(const std::vector<fs::path>& paths, const InputSpec& like, NoteReader& notes,
                              CacheFolder& cache, Compressed compressed, const std::stop_token& stop,
                              const Progress& progress) {
  struct Folder {
    Catalogue catalogue;
    std::vector<const FileFacts*> files;
  };
  std::vector<FileFacts> files(paths.size());
  std::map<std::string, Folder> by_name;
  std::vector<Folder*> folder_of(paths.size());
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& path = path_text(paths[index]);
    folder_of[index] = &by_name[path.substr(0, path.rfind('/'))];
    folder_of[index]->files.push_back(&files[index]);
  }
  std::vector<std::pair<const std::string, Folder>*> folders;
  folders.reserve(by_name.size());
  for (auto& folder : by_name) folders.push_back(&folder);

  parallel_for(std::ssize(folders),
               [&](std::int64_t index, int) { folders[index]->second.catalogue.load(folders[index]->first, cache); });
  const auto save = [&] {
    parallel_for(std::ssize(folders), [&](std::int64_t index, int) {
      Folder& folder = folders[index]->second;
      folder.catalogue.save(folder.files, cache);
    });
  };
  try {
    parallel_for(std::ssize(paths), [&](std::int64_t index, int worker) {
      throw_if_stopped(stop);
      const InputSpec spec{.path = paths[index],
                           .raw = like.raw,
                           .overrides = like.overrides,
                           .calibration = like.calibration,
                           .takes_noted_calibration = like.takes_noted_calibration};
      files[index] = look_at(spec, notes, folder_of[index]->catalogue, compressed, stop);
      if (worker == 0) progress.report(static_cast<double>(index) / static_cast<double>(paths.size()));
    });
  } catch (const Cancelled&) {
    save();
    throw;
  }
  save();
  return files;
}

bool is_naturally_before(std::string_view a, std::string_view b) {
  const auto take_number = [](std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of('0')));
    return std::pair(digits.size(), digits);
  };
  const auto byte_of = [](std::string_view text) { return std::tolower(static_cast<unsigned char>(text.front())); };

  const bool is_plainly_before = a < b;
  while (!a.empty() && !b.empty()) {
    if (std::isdigit(byte_of(a)) != 0 && std::isdigit(byte_of(b)) != 0) {
      if (const auto order = take_number(a) <=> take_number(b); std::is_neq(order)) return std::is_lt(order);
      continue;
    }
    if (byte_of(a) != byte_of(b)) return byte_of(a) < byte_of(b);
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return a.size() == b.size() ? is_plainly_before : a.empty();
}

}  // namespace hopscope
