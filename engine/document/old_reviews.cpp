#include "engine/document/old_reviews.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/base/hash.hpp"
#include "engine/labels/verdicts.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/folders.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"
#include "engine/platform/process_mutex.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// A timeline's review names each box's file. One of a single input lies in a folder named by this.
std::string folder_name_for(const InputSpec& input) {
  const std::string name = input.synth ? input.name() : resolved_path(input.path / "").parent_path().string();
  return fmt::format("{:016x}", stable_hash(name));
}

/// In 0.2.0 an accepted hit became a label with a score, unless one was there already.
const LabelEntry* label_made_for(const Label& verdict, const std::multimap<double, const LabelEntry*>& by_start) {
  const double reach_s = (verdict.end_s - verdict.start_s) / 2;
  const auto rank_of = [&](const Label& label) {
    return std::tuple(!label.extra.contains(score_column), label.text != verdict.text,
                      std::abs(label.start_s - verdict.start_s), std::abs(label.low_hz.value_or(0) - *verdict.low_hz));
  };
  const LabelEntry* best = nullptr;
  for (auto near = by_start.lower_bound(verdict.start_s - reach_s);
       near != by_start.end() && near->first <= verdict.start_s + reach_s; ++near) {
    const Label& label = *near->second->label;
    const bool may_be_its = label.extra.contains(score_column) || label.text == verdict.text;
    if (may_be_its && (best == nullptr || rank_of(label) < rank_of(*best->label))) best = near->second;
  }
  return best;
}

}  // namespace

Edit OldReviews::Part::edit_for(const LabelList& labels, bool are_stored, std::string_view recording_name) const {
  if (labels.find_review(review.id) != nullptr) return {};
  std::multimap<double, const LabelEntry*> by_start;
  for (const LabelEntry& entry : labels.entries) by_start.emplace(entry.label->start_s, &entry);

  Edit edit{.reviews = {review}};
  std::set<LabelId> changed;
  for (const Label& verdict : verdicts) {
    const bool is_accepted = verdict.verdict == Verdict::accepted;
    const LabelEntry* const made = is_accepted ? label_made_for(verdict, by_start) : nullptr;
    if (made != nullptr && made->label->verdict == Verdict::none && changed.insert(made->id).second) {
      Label label = *made->label;
      std::tie(label.verdict, label.search, label.example) = std::tie(verdict.verdict, verdict.search, verdict.example);
      edit.labels.push_back({.id = made->id, .before = made->label, .after = std::make_shared<const Label>(label)});
    } else if (!is_accepted || !are_stored) {  // Deleting an accepted hit's label took the verdict back.
      const LabelId id = verdict_id(verdict, recording_name);
      if (changed.insert(id).second) edit.labels.push_back({.id = id, .after = std::make_shared<const Label>(verdict)});
      if (is_accepted) edit.columns_after.extra = {score_column};
    }
  }
  return edit;
}

void OldReviews::read(const fs::path& file) {
  json root = json::parse(File::open(file).read_all({}));
  if (root.at("version") != 1) throw FileError("read", file.string(), "its version is not known");
  const SearchId id{root.at("id").get<std::uint64_t>()};
  const int channel = static_cast<int>(to_number(root.at("channel").get<std::string>()).value_or(1));
  const auto key_of = [&](const json& box) {
    const auto recording = box.at("file").get<std::string>();
    return recording.empty() ? file.parent_path().filename().string() : recording;
  };

  std::map<std::string, std::vector<Label>> verdicts;
  for (const json& item : root.at("verdicts")) {
    verdicts[key_of(item)].push_back({.start_s = item.at("start_s"),
                                      .end_s = item.at("end_s"),
                                      .low_hz = item.at("low_hz").get<double>(),
                                      .high_hz = item.at("high_hz").get<double>(),
                                      .text = root.at("name"),
                                      .channel = channel,
                                      .extra = {{score_column, fmt::format("{:.3f}", item.at("score").get<double>())}},
                                      .verdict = item.at("accepted") ? Verdict::accepted : Verdict::rejected,
                                      .search = id,
                                      .example = item.at("example")});
  }
  for (json& example : root.at("examples")) {
    verdicts.try_emplace(key_of(example));
    example["file"] = fs::path(example.at("file").get<std::string>()).filename().string();
  }
  // The rest is laid out as a review is today.
  root["names"] = std::vector(std::max<std::size_t>(1, root.at("examples").size()), root.at("name"));
  for (const char* key : {"format", "version", "id", "name", "verdicts"}) root.erase(key);

  const StoredReview review{id, FileStamp::of(file).modified_ns / 1000,
                            std::make_shared<const std::string>(root.dump())};
  for (auto& [key, own] : verdicts) {
    parts_.emplace(key, Part{file, key, review, std::move(own)});
    unstored_keys_[file].insert(key);
  }
}

std::shared_ptr<OldReviews> OldReviews::load() {
  static ProcessMutex mutex;
  static auto latest = std::make_shared<OldReviews>();

  std::map<fs::path, FileStamp> stamps;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(user_folder(UserFolder::data) / "reviews", error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".json") stamps.emplace(entry->path(), FileStamp::of(entry->path()));
  }

  const std::scoped_lock lock(mutex);
  if (stamps == latest->stamps_) return latest;
  latest = std::make_shared<OldReviews>();
  latest->stamps_ = stamps;
  for (const auto& [file, stamp] : stamps) {
    try {
      latest->read(file);
    } catch (const std::exception&) {
      latest->problems_.push_back(
          fmt::format("The review in '{}' cannot be read, and is left as it is.", file.string()));
    }
  }
  return latest;
}

std::vector<OldReviews::Part> OldReviews::parts_of(const InputSpec& recording) const {
  if (empty()) return {};
  std::vector<Part> parts;
  for (const std::string& key : {folder_name_for(recording), to_utf8(path_text(recording.absolute_path()))}) {
    for (auto [part, end] = parts_.equal_range(key); part != end; ++part) parts.push_back(part->second);
  }

  // A single file's review did not name it, and must do so now that a timeline can resume it.
  for (Part& part : parts) {
    json root = json::parse(*part.review.json);
    for (json& example : root.at("examples")) {
      if (example.at("file").get<std::string>().empty()) example["file"] = recording.name();
    }
    part.review.json = std::make_shared<const std::string>(root.dump(-1, ' ', false, json::error_handler_t::replace));
  }
  return parts;
}

void OldReviews::note_stored(const Part& part) {
  const std::scoped_lock lock(mutex_);
  std::set<std::string>& keys = unstored_keys_[part.file];
  std::error_code tried_again_next_time;
  if (keys.erase(part.recording_key) > 0 && keys.empty())
    fs::rename(part.file, fs::path(part.file) += ".migrated", tried_again_next_time);
}

}  // namespace hopscope
