#include "engine/labels/label_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/base/output_file.hpp"
#include "engine/settings/preferences.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {
using Json = nlohmann::ordered_json;

struct DamagedFile : FileError {
  using FileError::FileError;
};

/// FNV-1a. It names stored files, so it must never change.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001B3U;
  return hash;
}

}  // namespace

std::string format_label_file(const LabelSet& set) {
  Json root{{"format", "hopscope-labels"},
            {"version", label_file_version},
            {"text_column", set.text_column},
            {"extra_columns", set.extra_columns},
            {"labels", Json::array()}};
  const auto or_null = [](std::optional<double> hz) { return hz ? Json(*hz) : Json(); };
  for (const auto& label : set.labels) {
    root["labels"].push_back({{"start_s", label.start_s},
                              {"end_s", label.end_s},
                              {"low_hz", or_null(label.low_hz)},
                              {"high_hz", or_null(label.high_hz)},
                              {"text", label.text},
                              {"channel", label.channel},
                              {"selection", label.selection},
                              {"extra", label.extra}});
  }
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

LabelSet parse_label_file(std::string_view text, const std::string& file_name) {
  const auto damaged = [&] {
    return DamagedFile(fmt::format("Cannot read '{}': it is damaged, or not a Hopscope label file.", file_name));
  };
  try {
    const Json root = Json::parse(text);
    if (root.at("version").get<int>() > label_file_version)
      throw_file_error("read", file_name, "it comes from a newer Hopscope");
    LabelSet set{{}, root.value("text_column", ""), root.value("extra_columns", std::vector<std::string>())};
    for (const auto& item : root.at("labels")) {
      const auto frequency = [&](const char* key) {
        return item.value(key, Json()).is_null() ? std::nullopt : std::optional(item.at(key).get<double>());
      };
      set.labels.push_back({item.at("start_s").get<double>(), item.at("end_s").get<double>(), frequency("low_hz"),
                            frequency("high_hz"), item.value("text", ""), item.value("channel", 1),
                            item.value("selection", std::int64_t{0}), item.value("extra", Label().extra)});
      if (set.labels.back().end_s < set.labels.back().start_s) throw damaged();
    }
    return set;
  } catch (const Json::exception&) {
    throw damaged();
  }
}

LabelHome::LabelHome(const InputSpec& recording) {
  constexpr const char* suffix = ".hopscope-labels.json";
  const auto words = recording.arguments();
  const auto key = recording.is_file() ? words.front() : fmt::format("{}", fmt::join(words, " "));
  fallback_ =
      user_folder("XDG_DATA_HOME", ".local/share") / "labels" / fmt::format("{:016x}{}", stable_hash(key), suffix);
  if (recording.is_file()) places_.emplace_back(key + suffix);
  places_.push_back(fallback_);
}

LabelSet LabelHome::load(Warnings& warnings) {
  std::error_code missing;
  auto newest_first = places_;
  std::erase_if(newest_first, [&](const fs::path& path) { return !fs::is_regular_file(path, missing); });
  std::stable_sort(newest_first.begin(), newest_first.end(), [&](const fs::path& a, const fs::path& b) {
    return fs::last_write_time(a, missing) > fs::last_write_time(b, missing);
  });
  for (const auto& path : newest_first) {
    try {
      const File file = File::open(path);
      auto set = parse_label_file(to_utf8(file.read_text(0, file.size())), file.name());
      current_ = path;
      return set;
    } catch (const FileError& error) {
      const auto aside = dynamic_cast<const DamagedFile*>(&error) != nullptr ? keep_aside(path) : fs::path();
      if (aside.empty()) std::erase(places_, path);
      warnings.push_back(fmt::format("{} It is kept as '{}'.", error.what(), (aside.empty() ? path : aside).string()));
    }
  }
  return {};
}

void LabelHome::save(const LabelSet& set, Warnings& warnings) {
  std::string refusal = "The labels cannot be saved without replacing a file that could not be read.";
  for (const auto& path : places_) {
    try {
      std::error_code reported_by_saving;
      if (path == fallback_) fs::create_directories(path.parent_path(), reported_by_saving);
      save_text(path, format_label_file(set));
      if (path != places_.front() && path != current_) {
        warnings.push_back(fmt::format("{} The labels are kept in '{}' instead, and come back with the recording.",
                                       refusal, path.string()));
      }
      current_ = path;
      return;
    } catch (const FileError& error) {
      refusal = error.what();
    }
  }
  throw FileError(refusal);
}

}  // namespace hopscope
