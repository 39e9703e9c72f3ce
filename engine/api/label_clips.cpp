#include "engine/api/label_clips.hpp"

#include <fmt/core.h>

#include <atomic>

#include "engine/keeping/side_files.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope::api {
namespace {

/// Without what any of Linux, Windows and a memory card refuses in a name.
std::string as_part_of_name(std::string text) {
  constexpr std::size_t most_bytes = 100;
  const auto is_refused = [](unsigned char c) {
    return c < ' ' || std::string_view("/\\:*?\"<>|\x7F").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::ranges::replace_if(text, is_refused, '_');
  const auto continues_a_letter = [](unsigned char c) { return (c & 0xC0U) == 0x80; };
  std::size_t end = std::min(text.size(), most_bytes);
  while (end > 0 && end < text.size() && continues_a_letter(text[end])) --end;
  text.resize(end);
  text.erase(text.find_last_not_of(" .") + 1);
  text.erase(0, text.find_first_not_of(" ."));
  return text.empty() ? "unnamed" : text;
}

std::string compact_time(const Input& input, double seconds) {
  std::string text = moment_text(input, seconds, false);
  text = text.substr(0, text.find('.'));
  std::erase_if(text, [](char c) { return c == '-' || c == ':'; });
  std::ranges::replace(text, 'T', '_');
  return text.empty() ? "no-time" : text;
}

std::string filled_in(std::string_view pattern, const std::map<std::string, std::string>& values) {
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('}', open);
    const auto value = values.find(std::string(pattern.substr(open + 1, close - open - 1)));
    if (close == std::string_view::npos || value == values.end()) {
      throw UsageError(fmt::format("The output may hold {{label}}, {{start}}, {{file}} and {{time}}, but not '{}'.",
                                   pattern.substr(open, close - open + 1)));
    }
    text += std::string(pattern.substr(0, open)) + value->second;
    pattern.remove_prefix(close + 1);
  }
  return text + std::string(pattern);
}

Box box_for_clip(const Input& input, const Label& label, const ClipChoice& choice) {
  Box box = label.box(input.recording->frequencies());
  box.start_s = std::max(0.0, box.start_s - choice.pad_s);
  box.end_s += choice.pad_s;
  if (choice.band) std::tie(box.low_hz, box.high_hz) = std::pair(choice.band->low_hz, choice.band->high_hz);
  return box;
}

}  // namespace

ClipNames::ClipNames(std::string pattern, std::filesystem::path folder)
    : pattern_(std::move(pattern)), folder_(std::move(folder)) {
  filled_in(pattern_, {{"label", ""}, {"start", ""}, {"file", ""}, {"time", ""}});
}

std::filesystem::path ClipNames::next(const Input& input, const Label& label, bool is_for_iq) {
  const FilePlace place = file_at(input, label.start_s);

  const std::string usual_extension = is_for_iq ? ".sigmf-meta" : ".wav";
  const std::filesystem::path wanted =
      folder_ / filled_in(std::filesystem::path(pattern_).has_extension() ? pattern_ : pattern_ + usual_extension,
                          {{"label", as_part_of_name(label.text)},
                           {"start", fmt::format("{:.3f}", label.start_s - place.start_s)},
                           {"file", as_part_of_name(std::filesystem::path(place.file).stem().string())},
                           {"time", compact_time(input, label.start_s)}});

  std::filesystem::path path = wanted;
  for (int number = 2; !taken_.insert(to_lower(path.string())).second; ++number)
    path.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  return path;
}

std::vector<LabelClip> plan_clips(const Input& input, const LabelList& labels, const ClipChoice& choice,
                                  ClipNames& names) {
  std::vector<LabelClip> clips;
  clips.reserve(labels.entries.size());
  for (const LabelEntry& entry : labels.entries)
    clips.push_back(
        {entry.label, names.next(input, *entry.label, input.recording->is_complex() && !choice.demodulation)});
  return clips;
}

Warnings save_clips(const Input& input, const std::vector<LabelClip>& clips, const ClipChoice& choice,
                    const std::stop_token& stop, const Progress& progress) {
  Warnings problems(clips.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(std::ssize(clips), [&](std::int64_t index, int worker) {
    const Label& label = *clips[index].label;
    std::optional<Excerpt> excerpt;
    try {
      excerpt = excerpt_in(input, choice.channels, box_for_clip(input, label, choice));
    } catch (const UsageError& error) {
      problems[index] = fmt::format("'{}' at {:g} s was left out. {}", label.text, label.start_s, error.what());
      return;
    }
    make_folder_for(clips[index].path);
    save_clip(input, *excerpt, choice.demodulation, clips[index].path, stop, {});
    const auto share = static_cast<double>(++done) / static_cast<double>(clips.size());
    if (worker == 0) progress.report(share);
  });
  std::erase(problems, "");
  return problems;
}

}  // namespace hopscope::api
