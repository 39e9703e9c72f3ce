#include "engine/labels/label_file.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

namespace hopscope {
namespace {
using nlohmann::json;

constexpr std::size_t piece_bytes = 1 << 16;

std::string json_text(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

/// Most texts need no escaping, which is the slow part.
std::string json_string(const std::string& text) {
  const auto is_plain = [](unsigned char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  return std::ranges::all_of(text, is_plain) ? '"' + text + '"' : json_text(text);
}

void append_frequency(std::string_view key, std::optional<double> hz, fmt::memory_buffer& text) {
  if (hz) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE(R"(, "{}": {})"), key, *hz);
  } else {
    fmt::format_to(fmt::appender(text), FMT_COMPILE(R"(, "{}": null)"), key);
  }
}

/// Formatted directly, which is several times faster than building a JSON object for each label.
void append_entry(const LabelEntry& entry, fmt::memory_buffer& text) {
  const fmt::appender out(text);
  fmt::format_to(out, FMT_COMPILE(R"({{"id": "{:016x}")"), static_cast<std::uint64_t>(entry.id));
  if (const auto& label = entry.label) {
    fmt::format_to(out, FMT_COMPILE(R"(, "start_s": {}, "end_s": {})"), label->start_s, label->end_s);
    append_frequency("low_hz", label->low_hz, text);
    append_frequency("high_hz", label->high_hz, text);
    fmt::format_to(out, FMT_COMPILE(R"(, "text": {}, "channel": {}, "selection": {}, "extra": {})"),
                   json_string(label->text), label->channel, label->selection,
                   label->extra.empty() ? "{}" : json_text(label->extra));
    if (label->verdict != Verdict::none)
      fmt::format_to(out, FMT_COMPILE(R"(, "verdict": "{}")"), name_of(label->verdict));
    if (label->search != SearchId()) {
      fmt::format_to(out, FMT_COMPILE(R"(, "search": "{:016x}", "example": {})"),
                     static_cast<std::uint64_t>(label->search), label->example);
    }
  }
  text.push_back('}');
}

void write_entries(const char* key, const std::vector<LabelEntry>& entries,
                   const std::function<void(std::string_view)>& write) {
  write(fmt::format(",\n  \"{}\": [", key));
  fmt::memory_buffer text;
  for (const LabelEntry& entry : entries) {
    text.append(std::string_view(&entry == &entries.front() ? "\n    " : ",\n    "));
    append_entry(entry, text);
    if (text.size() < piece_bytes) continue;
    write({text.data(), text.size()});
    text.clear();
  }
  write(fmt::to_string(text) + "\n  ]");
}

template <class Id = LabelId>
std::optional<Id> read_id(const json& item, const char* key = "id") {
  const auto found = item.find(key);
  if (found == item.end() || !found->is_string()) return std::nullopt;
  const auto& text = found->get_ref<const std::string&>();
  std::uint64_t id = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), id, 16);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return Id{id};
}

Verdict read_verdict(const json& item) {
  const auto found = item.find("verdict");
  for (const Verdict verdict : {Verdict::accepted, Verdict::rejected}) {
    if (found != item.end() && *found == name_of(verdict)) return verdict;
  }
  return Verdict::none;
}

json tiers_to_json(const std::vector<Tier>& tiers) {
  json items = json::array();
  for (const auto& [key, name, has_points, start_s, end_s] : tiers)
    items.push_back({{"key", key}, {"name", name}, {"points", has_points}, {"start_s", start_s}, {"end_s", end_s}});
  return items;
}

LabelColumns columns_in(const json& object) {
  LabelColumns columns{.text = object.value("text_column", ""),
                       .extra = object.value("extra_columns", std::vector<std::string>())};
  for (const json& tier : object.value("tiers", json::array()))
    columns.tiers.push_back({tier.at("key"), tier.at("name"), tier.at("points"), tier.at("start_s"), tier.at("end_s")});
  return columns;
}

void write_reviews(const std::vector<StoredReview>& reviews, const std::function<void(std::string_view)>& write) {
  for (const StoredReview& review : reviews) {
    write(&review == &reviews.front() ? ",\n  \"reviews\": [\n    " : ",\n    ");
    write(fmt::format(R"({{"id": "{:016x}", "revision": {}, "review": {}}})", static_cast<std::uint64_t>(review.id),
                      review.revision, *review.json));
  }
  if (!reviews.empty()) write("\n  ]");
}

/// Null where the item is not a whole label.
SharedLabel read_label(const json& item) {
  const auto frequency = [&](const char* key) {
    const auto found = item.find(key);
    return found == item.end() || found->is_null() ? std::nullopt : std::optional(found->get<double>());
  };
  try {
    const double channel = item.value("channel", 1.0);
    if (std::abs(channel) > std::numeric_limits<int>::max()) return nullptr;
    Label label{.start_s = item.at("start_s").get<double>(),
                .end_s = item.at("end_s").get<double>(),
                .low_hz = frequency("low_hz"),
                .high_hz = frequency("high_hz"),
                .text = item.value("text", ""),
                .channel = static_cast<int>(channel),
                .selection = item.value("selection", std::int64_t{0}),
                .extra = item.value("extra", decltype(Label::extra)()),
                .verdict = read_verdict(item),
                .search = read_id<SearchId>(item, "search").value_or(SearchId()),
                .example = item.value("example", 0)};
    return label.end_s < label.start_s ? nullptr : std::make_shared<const Label>(std::move(label));
  } catch (const json::exception&) {
    return nullptr;
  }
}

/// Takes each label out of the document as soon as it is parsed, since a whole tree of JSON is ten times the file.
class LabelCollector {
 public:
  explicit LabelCollector(const std::stop_token& stop) : stop_(stop) {}

  /// Returns whether the parser should keep the value.
  bool operator()(int depth, json::parse_event_t event, const json& value) {
    using Event = json::parse_event_t;
    if (depth == 1 && event == Event::key) in_labels_ = value == "labels";
    const bool ends_item = event == Event::object_end || event == Event::array_end || event == Event::value;
    if (!in_labels_ || depth != 2 || !ends_item) return true;

    throw_if_stopped(stop_);
    const SharedLabel label = read_label(value);
    if (label) {
      const auto id = read_id(value);
      entries.push_back({.id = id ? *id : id_from_content(*label), .label = label});
    } else if (!first_bad_number) {
      first_bad_number = entries.size() + 1;
    }
    return false;
  }

  std::vector<LabelEntry> entries;
  std::optional<std::size_t> first_bad_number;  ///< Counted from 1.

 private:
  const std::stop_token& stop_;
  bool in_labels_ = false;
};

}  // namespace

void write_label_file(const LabelFile& file, const std::function<void(std::string_view)>& write) {
  const auto write_key = [&](const char* key, const json& value) {
    write(fmt::format(",\n  \"{}\": {}", key, json_text(value)));
  };
  const LabelColumns& columns = file.list->columns;
  write("{\n  \"format\": \"hopscope-labels\"");
  write_key("version", label_file_version);
  if (!file.owner.empty()) write_key("recording", file.owner);
  if (file.time_expansion) write_key("time_expansion", *file.time_expansion);
  if (file.center_hz != 0) write_key("center_hz", file.center_hz);
  write_key("text_column", columns.text);
  write_key("extra_columns", columns.extra);
  if (!columns.tiers.empty()) write_key("tiers", tiers_to_json(columns.tiers));
  write_entries("labels", file.list->entries, write);
  write_reviews(file.list->reviews, write);
  if (file.originals) {
    const LabelColumns& original = file.original_columns;
    write_entries("originals", *file.originals, write);
    write_key(
        "original_columns",
        {{"text_column", original.text}, {"extra_columns", original.extra}, {"tiers", tiers_to_json(original.tiers)}});
  }
  write("\n}\n");
}

LabelFile parse_label_file(std::string_view utf8, const std::string& file_name, const std::stop_token& stop,
                           const LabelList* known) {
  const auto damaged = [&](std::string_view cause) { return FileError("read", file_name, cause, FileFault::damaged); };
  constexpr const char* not_ours = "it is damaged, or not a Hopscope label file";
  try {
    LabelCollector collector(stop);
    const json root = json::parse(utf8, std::ref(collector));

    // The version comes first, since a newer file's labels may look like damage.
    const json& version = root.at("version");
    if (!version.is_number() || version > label_file_version) {
      throw FileError("read", file_name, "it comes from a newer Hopscope");
    }
    if (!root.at("labels").is_array()) throw damaged(not_ours);
    if (collector.first_bad_number) throw damaged(fmt::format("label {} is damaged", *collector.first_bad_number));

    LabelList list{.entries = std::move(collector.entries), .columns = columns_in(root)};
    for (const json& item : root.value("reviews", json::array())) {
      list.take_review({read_id<SearchId>(item).value_or(SearchId()), item.at("revision"),
                        std::make_shared<const std::string>(json_text(item.at("review")))});
    }
    list.make_ids_unique();
    if (known != nullptr) list.share_equal_labels(*known);
    LabelFile file{.list = std::make_shared<const LabelList>(std::move(list)), .has_header_times = version < 2};
    if (!file.has_header_times && root.contains("time_expansion"))
      file.time_expansion = root.at("time_expansion").get<double>();
    if (file.time_expansion && !(file.time_expansion > 0)) throw damaged(not_ours);
    file.center_hz = root.value("center_hz", 0.0);
    if (!root.contains("originals")) return file;

    file.original_columns = columns_in(root.value("original_columns", json::object()));
    file.originals.emplace();
    for (const json& item : root.at("originals")) {
      if (const auto id = read_id(item)) file.originals->push_back({.id = *id, .label = read_label(item)});
    }
    return file;
  } catch (const json::exception&) {
    throw damaged(not_ours);
  }
}

}  // namespace hopscope
