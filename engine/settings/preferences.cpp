#include "engine/settings/preferences.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/base/errors.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/file_lock.hpp"
#include "engine/platform/folders.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using nlohmann::json;

fs::path keep_aside(const fs::path& path) {
  std::error_code error;
  fs::path aside = path.string() + ".damaged";
  for (int number = 2; fs::exists(aside, error); ++number) aside = fmt::format("{}.damaged-{}", path.string(), number);
  fs::rename(path, aside, error);
  return error ? fs::path() : aside;
}

fs::path Preferences::default_path() { return user_folder(UserFolder::settings) / "settings.json"; }

Preferences Preferences::load(const fs::path& path) {
  std::error_code missing;
  if (!fs::exists(path, missing)) return {};
  try {
    const File file = File::open(path);
    const json root = json::parse(to_utf8(file.read_text(0, std::min<std::int64_t>(file.size(), 16 << 20))));
    if (root.at("version").get<int>() > version) {
      return {.problem = fmt::format("The settings in '{}' come from a newer Hopscope; they are left as they are.",
                                     path.string()),
              .read_only = true};
    }
    Preferences preferences;
    for (const auto& preset : root.value("presets", json::array())) {
      preferences.presets.push_back({preset.at("name").get<std::string>(), preset.at("options").get<SettingWords>()});
    }
    for (const auto& view : root.value("views", json::array()))
      preferences.views.push_back({view.at("path").get<std::string>(), view.at("options").get<SettingWords>()});
    preferences.recent_files = root.value("recent_files", preferences.recent_files);
    preferences.calibrations = root.value("calibrations", preferences.calibrations);
    preferences.name_keys = root.value("name_keys", preferences.name_keys);
    preferences.window = root.value("window", preferences.window);
    return preferences;
  } catch (const FileError& error) {
    return {.problem = error.what(), .read_only = true};
  } catch (const json::exception&) {
    const auto aside = keep_aside(path);
    return {.problem = fmt::format("The settings file was damaged, so the defaults are in use; it is kept as '{}'.",
                                   (aside.empty() ? path : aside).string()),
            .read_only = aside.empty()};
  }
}

void Preferences::update(const fs::path& path, const std::function<void(Preferences&)>& change,
                         const std::stop_token& stop) {
  std::error_code reported_by_locking;
  make_folders(path.parent_path(), reported_by_locking);
  const FileLock lock(path, stop);
  Preferences stored = load(path);
  if (stored.read_only) throw FileError("write", path.string(), "it holds settings that this version cannot read");
  change(stored);

  json root{{"version", version},
            {"presets", json::array()},
            {"recent_files", stored.recent_files},
            {"window", stored.window}};
  for (const auto& preset : stored.presets)
    root["presets"].push_back({{"name", preset.name}, {"options", preset.words}});
  if (!stored.calibrations.empty()) root["calibrations"] = stored.calibrations;
  if (!stored.name_keys.empty()) root["name_keys"] = stored.name_keys;
  for (const auto& view : stored.views) root["views"].push_back({{"path", view.path}, {"options", view.words}});
  save_text(path, root.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
}

}  // namespace hopscope
