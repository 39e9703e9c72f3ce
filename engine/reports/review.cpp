#include "engine/reports/review.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/base/hash.hpp"
#include "engine/base/output_file.hpp"
#include "engine/settings/preferences.hpp"
#include "engine/timeline/places.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace fs = std::filesystem;
using nlohmann::json;
namespace {

fs::path folder_for(const Input& input) {
  const InputSpec& spec = input.spec;
  const std::string name = spec.synth ? spec.name() : resolved_path(spec.path / "").parent_path().string();
  return user_folder("XDG_DATA_HOME", ".local/share") / "reviews" / fmt::format("{:016x}", stable_hash(name));
}

json to_json(const Input& input, const Box& box) {
  const FilePlace place = timeline_of(input) != nullptr ? file_at(input, box.start_s) : FilePlace();
  return {{"file", place.file},
          {"start_s", box.start_s - place.start_s},
          {"end_s", box.end_s - place.start_s},
          {"low_hz", box.low_hz},
          {"high_hz", box.high_hz}};
}

/// Nothing where the examples lie in files that this input lacks.
std::optional<Review> from_json(const json& root, const std::map<std::string, double>& starts_s) {
  const auto box_of = [&](const json& item) -> std::optional<Box> {
    const auto start = starts_s.find(item.at("file"));
    if (start == starts_s.end()) return std::nullopt;
    return Box{start->second + item.at("start_s").get<double>(), start->second + item.at("end_s").get<double>(),
               item.at("low_hz"), item.at("high_hz")};
  };
  Review review{.id = root.at("id"),
                .name = root.at("name"),
                .channel = ChannelChoice::parse(root.at("channel").get<std::string>()).one(1),
                .matching = parse_enum<Matching>(root.at("match").get<std::string>(), "match")};
  for (const json& item : root.at("examples")) {
    if (!box_of(item)) return std::nullopt;
    review.examples.push_back(*box_of(item));
  }
  if (root.contains("detector")) {
    const json& own = root.at("detector");
    review.detector = {own.at("low_hz"), own.at("high_hz"), own.at("snr_db"), own.at("shortest_s"),
                       own.at("longest_s")};
    if (own.contains("gap_s")) review.detector->gap_s = own.at("gap_s").get<double>();
  }
  if (review.examples.empty() && !review.detector) return std::nullopt;
  for (const json& item : root.at("verdicts")) {
    if (const auto box = box_of(item))
      review.verdicts.push_back({{*box, item.at("score"), item.at("example")}, item.at("accepted")});
  }
  return review;
}

}  // namespace

std::vector<Review> load_reviews(const Input& input, Warnings& warnings) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder_for(input), error), end; !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".json") files.emplace(entry->last_write_time(error), entry->path());
  }
  std::map<std::string, double> starts_s;
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr) starts_s[""] = 0;
  for (std::size_t index = 0; timeline != nullptr && !files.empty() && index < timeline->segments().size(); ++index)
    starts_s[to_utf8(timeline->segments()[index].file.path)] = timeline->start_s(index);

  std::vector<Review> reviews;
  for (const auto& [time, path] : files) {
    try {
      const json root = json::parse(File::open(path).read_all({}));
      if (root.at("version").get<int>() > review_version) {
        warnings.push_back(fmt::format("The review in '{}' comes from a newer Hopscope.", path.string()));
      } else if (auto review = from_json(root, starts_s)) {
        reviews.push_back(std::move(*review));
      }
    } catch (const std::exception&) {
      warnings.push_back(fmt::format("The review in '{}' is damaged, and is left as it is.", path.string()));
    }
  }
  return reviews;
}

void save_review(const Input& input, const Review& review) {
  json root{{"format", "hopscope-review"},
            {"version", review_version},
            {"id", review.id},
            {"name", review.name},
            {"channel", to_string(review.channel)},
            {"match", name_of(review.matching)},
            {"examples", json::array()},
            {"verdicts", json::array()}};
  for (const Box& box : review.examples) root["examples"].push_back(to_json(input, box));
  if (const auto& detector = review.detector) {
    root["detector"] = {{"low_hz", detector->low_hz},
                        {"high_hz", detector->high_hz},
                        {"snr_db", detector->snr_db},
                        {"shortest_s", detector->shortest_s},
                        {"longest_s", detector->longest_s}};
    if (detector->gap_s) root["detector"]["gap_s"] = *detector->gap_s;
  }
  for (const auto& [match, is_accepted] : review.verdicts) {
    json item = to_json(input, match.box);
    item.update({{"score", match.score}, {"example", match.example}, {"accepted", is_accepted}});
    root["verdicts"].push_back(std::move(item));
  }

  std::error_code reported_by_saving;
  fs::create_directories(folder_for(input), reported_by_saving);
  save_text(folder_for(input) / fmt::format("{:016x}.json", review.id),
            root.dump(-1, ' ', false, json::error_handler_t::replace) + '\n');
}

}  // namespace hopscope
