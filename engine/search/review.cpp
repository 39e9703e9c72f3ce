#include "engine/search/review.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "engine/base/hash.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

using nlohmann::json;

json box_to_json(const Box& box) {
  return {{"start_s", box.start_s}, {"end_s", box.end_s}, {"low_hz", box.low_hz}, {"high_hz", box.high_hz}};
}

Box box_in(const json& item) { return {item.at("start_s"), item.at("end_s"), item.at("low_hz"), item.at("high_hz")}; }

/// Its cells are whole multiples of a step, which takes a quarter of the room.
json model_to_json(const Matcher::Model& model) {
  constexpr double most_steps = 32767;
  const Pattern& pattern = model.pattern;
  float largest = std::numeric_limits<float>::min();
  for (const float cell : pattern.cells) largest = std::max(largest, std::abs(cell));
  // A power of two, so that rounding a second time changes nothing.
  const double step = std::exp2(std::ceil(std::log2(largest / most_steps)));
  std::vector<long> cells;
  for (const float cell : pattern.cells) cells.push_back(std::lround(cell / step));

  json item = box_to_json(model.box);
  item.update({{"lowest_hz", model.lowest_hz},
               {"row_hz", model.row_hz},
               {"lead_s", model.lead_s},
               {"speeds", model.speeds},
               {"rows", pattern.rows},
               {"step", step},
               {"cells", cells}});
  return item;
}

Matcher::Model model_in(const json& item) {
  Pattern pattern{.rows = item.at("rows")};
  const double step = item.at("step");
  for (const json& cell : item.at("cells")) pattern.cells.push_back(static_cast<float>(cell.get<double>() * step));
  if (pattern.rows < 1 || pattern.cells.empty() || pattern.cells.size() % pattern.rows != 0)
    throw UsageError("A pattern is not a rectangle.");
  pattern.length = static_cast<int>(pattern.cells.size()) / pattern.rows;

  Matcher::Model model{box_in(item), item.at("lowest_hz"), item.at("row_hz"), item.at("lead_s"),
                       pattern,      item.at("speeds")};
  if (model.speeds.empty() || !(model.row_hz > 0) || !std::isfinite(model.lowest_hz))
    throw UsageError("A pattern has no scale.");
  return model;
}

json matcher_to_json(const Matcher& matcher) {
  const Matcher::State& state = matcher.state();
  json item{
      {"size", state.analysis.size}, {"hop", state.analysis.hop}, {"rate_hz", state.rate_hz}, {"pool", state.pool}};
  for (const Matcher::Model& model : state.models) item["patterns"].push_back(model_to_json(model));
  return item;
}

Matcher matcher_in(const json& item, Matching matching) {
  Matcher::State state{matching, {.size = item.at("size"), .hop = item.at("hop")}, item.at("rate_hz"), item.at("pool")};
  validate(state.analysis);
  if (state.pool < 1 || state.analysis.hop < 1 || !(state.rate_hz > 0)) throw UsageError("A matcher has no scale.");
  for (const json& model : item.at("patterns")) state.models.push_back(model_in(model));
  return Matcher(std::move(state));
}

/// All that makes it this search and no other.
json search_to_json(const Review& review) {
  json root{{"channel", to_string(review.channel)}, {"match", name_of(review.matching)}, {"examples", json::array()}};
  for (const BoxInFile& example : review.examples) {
    root["examples"].push_back(box_to_json(example.box));
    root["examples"].back()["file"] = example.file;
  }
  if (const auto& detector = review.detector) {
    root["detector"] = {{"low_hz", detector->low_hz},
                        {"high_hz", detector->high_hz},
                        {"snr_db", detector->snr_db},
                        {"shortest_s", detector->shortest_s},
                        {"longest_s", detector->longest_s}};
    if (detector->gap_s) root["detector"]["gap_s"] = *detector->gap_s;
  }
  return root;
}

Review review_in(const json& root) {
  Review review{.channel = ChannelChoice::parse(root.at("channel").get<std::string>()).one(1),
                .matching = parse_enum<Matching>(root.at("match").get<std::string>(), "match"),
                .names = root.at("names"),
                .best_of_each_file = root.value("best_of_each_file", 0)};
  for (const json& item : root.at("examples")) review.examples.push_back({item.at("file"), box_in(item)});
  if (root.contains("detector")) {
    const json& own = root.at("detector");
    review.detector = {own.at("low_hz"), own.at("high_hz"), own.at("snr_db"), own.at("shortest_s"),
                       own.at("longest_s")};
    if (own.contains("gap_s")) review.detector->gap_s = own.at("gap_s").get<double>();
  }
  if (review.names.size() != (review.detector ? 1 : review.examples.size()) || review.names.empty())
    throw UsageError("A review needs a name for each example.");

  for (const auto& [key, matcher] :
       {std::pair{"matcher", &review.matcher}, {"taught_matcher", &review.taught_matcher}}) {
    if (!root.contains(key)) continue;
    *matcher = std::make_shared<const Matcher>(matcher_in(root.at(key), review.matching));
    if ((*matcher)->state().models.size() != review.examples.size()) throw UsageError("A matcher has other examples.");
  }
  if (root.contains("threshold")) review.threshold = root.at("threshold").get<float>();
  if (root.contains("place")) review.place = {root.at("place").at("file_s"), root.at("place").at("score")};
  return review;
}

}  // namespace

BoxInFile BoxInFile::of(const Input& input, const Box& box) {
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr) return {input.spec.name(), box};
  const std::size_t segment = timeline->segment_near(box.start_s);
  return {to_utf8(timeline->segments()[segment].file.name()),
          {timeline->file_s(segment, box.start_s, false), timeline->file_s(segment, box.end_s, true), box.low_hz,
           box.high_hz},
          timeline->segments()[segment].file.path};
}

std::optional<Box> BoxInFile::on(const Input& input) const {
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr) return file == input.spec.name() ? std::optional(box) : std::nullopt;
  const auto& segments = timeline->segments();
  auto found = std::ranges::find(segments, path, [](const Timeline::Segment& one) { return one.file.path; });
  if (found == segments.end())
    found = std::ranges::find(segments, file, [](const Timeline::Segment& one) { return to_utf8(one.file.name()); });
  if (found == segments.end()) return std::nullopt;
  const std::size_t segment = found - segments.begin();
  return Box{timeline->seconds_of(segment, box.start_s), timeline->seconds_of(segment, box.end_s), box.low_hz,
             box.high_hz};
}

SearchId Review::id_of_search() const {
  // A timeline's seconds are less precise than a file's.
  Review rounded{.channel = channel, .examples = examples, .matching = matching, .detector = detector};
  for (BoxInFile& example : rounded.examples) {
    for (double* seconds : {&example.box.start_s, &example.box.end_s}) *seconds = std::round(*seconds * 1e6);
  }
  return SearchId{stable_hash(search_to_json(rounded).dump(-1, ' ', false, json::error_handler_t::replace))};
}

std::optional<Review> Review::from(const StoredReview& stored) {
  try {
    Review review = review_in(json::parse(*stored.json));
    review.id = stored.id;
    return review;
  } catch (const json::exception&) {
    return std::nullopt;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

StoredReview Review::stored(const StoredReview* earlier) const {
  json root = search_to_json(*this);
  root.update({{"names", names}, {"best_of_each_file", best_of_each_file}});
  if (matcher) root["matcher"] = matcher_to_json(*matcher);
  if (taught_matcher) root["taught_matcher"] = matcher_to_json(*taught_matcher);
  if (threshold) root["threshold"] = *threshold;
  if (place) root["place"] = {{"file_s", place->file_s}, {"score", place->score}};

  const std::int64_t now_us = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  return {id, std::max(now_us, earlier != nullptr ? earlier->revision + 1 : 0),
          std::make_shared<const std::string>(root.dump(-1, ' ', false, json::error_handler_t::replace))};
}

Matcher rounded_for_storing(const Matcher& matcher) {
  return matcher_in(matcher_to_json(matcher), matcher.state().matching);
}

std::string name_of_review(const StoredReview& stored) {
  const auto only_names = [](int depth, json::parse_event_t event, const json& value) {
    return depth != 1 || event != json::parse_event_t::key || value == "names";
  };
  std::vector<std::string> names;
  const json root = json::parse(*stored.json, only_names, false);
  for (const json& name : root.is_object() ? root.value("names", json::array()) : json::array()) {
    if (name.is_string() && std::ranges::count(names, name.get<std::string>()) == 0) names.push_back(name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace hopscope
