#include <fmt/core.h>

#include "engine/audio/radio/sigmf.hpp"
#include "engine/audio/radio/sigmf_json.hpp"

namespace hopscope::radio {
namespace {
using nlohmann::json;

std::string datatype_of(const PcmFormat& format, bool is_complex) {
  const std::map<int, const char*> names{{SF_FORMAT_FLOAT, "f32"},  {SF_FORMAT_DOUBLE, "f64"},
                                         {SF_FORMAT_PCM_32, "i32"}, {SF_FORMAT_PCM_16, "i16"},
                                         {SF_FORMAT_PCM_S8, "i8"},  {SF_FORMAT_PCM_U8, "u8"}};
  if (!names.contains(format.encoding) || format.unused_top_bits > 0) return "";
  std::string name = fmt::format("{}{}", is_complex ? 'c' : 'r', names.at(format.encoding));
  if (format.is_unsigned) name[1] = 'u';
  return name.ends_with('8') ? name : name + (format.big_endian ? "_be" : "_le");
}

std::string text_of_json(const json& root) { return root.dump(2, ' ', false, json::error_handler_t::replace) + '\n'; }

/// One that came from an annotation has its namespace already.
std::string key_of_column(const std::string& name) {
  const std::size_t colon = name.find(':');
  const bool has_namespace = colon > 0 && colon != std::string::npos && name.find(' ') == std::string::npos;
  return has_namespace ? name : std::string(own_namespace) + name;
}

json annotation_of(const FileInfo::Marker& marker, std::int64_t offset, const FrequencyAxis& axis) {
  json item = json::object();
  for (const auto& [name, cell] : marker.fields) {
    const std::string key = key_of_column(name);
    if (!cell.empty() && !key.starts_with("core:freq_") && key != "core:label") item[key] = field_of_cell(key, cell);
  }
  item["core:sample_start"] = marker.stored_samples.begin + offset;
  item["core:sample_count"] = marker.stored_samples.size();
  if (marker.low_hz || marker.high_hz) {  // SigMF takes both edges or neither.
    item["core:freq_lower_edge"] = marker.low_hz.value_or(std::min(axis.lowest_hz, marker.high_hz.value_or(0)));
    item["core:freq_upper_edge"] = marker.high_hz.value_or(std::max(axis.highest_hz, marker.low_hz.value_or(0)));
  }
  if (!marker.text.empty() && item.value("core:comment", json()) != marker.text) item["core:label"] = marker.text;
  return item;
}

void declare_own_extension(json& global) {
  json& extensions = global["core:extensions"];
  if (!extensions.is_array()) extensions = json::array();
  const auto is_ours = [](const json& one) { return one.is_object() && one.value("name", json()) == "hopscope"; };
  if (std::none_of(extensions.begin(), extensions.end(), is_ours))
    extensions.push_back({{"name", "hopscope"}, {"version", "1.0.0"}, {"optional", true}});
}

/// With what the schema asks for and some programs leave out.
void complete_captures(json& captures, std::int64_t offset, const FrequencyAxis& axis) {
  if (!captures.is_array() || captures.empty()) captures = json::array({json::object()});
  const auto has_frequency = [](const json& capture) { return capture.contains("core:frequency"); };
  const auto first = std::find_if(captures.begin(), captures.end(), has_frequency);
  const bool has_other_center =
      axis.is_complex && axis.center_hz != (first == captures.end() ? json(0) : first->at("core:frequency"));
  std::int64_t next_start = offset;
  for (json& capture : captures) {
    if (has_other_center) capture["core:frequency"] = axis.center_hz;
    if (!capture.contains("core:sample_start")) capture["core:sample_start"] = next_start;
    const json length = capture.value("core:length", json());
    if (length.is_number_unsigned()) next_start += length.get<std::uint32_t>();
  }
}

}  // namespace

std::string sigmf_meta_for(const SigmfSubject& subject) {
  const FrequencyAxis& axis = subject.axis;
  const std::string datatype = datatype_of(subject.format, axis.is_complex);
  if (datatype.empty()) return "";
  json global{{"core:datatype", datatype},
              {"core:version", "1.2.5"},
              {"core:sample_rate", axis.rate_hz},
              {"core:num_channels", subject.channels}};
  if (!subject.has_samples) global["core:metadata_only"] = true;
  if (!subject.dataset.empty()) global["core:dataset"] = subject.dataset;
  if (subject.trailing_bytes > 0) global["core:trailing_bytes"] = subject.trailing_bytes;

  json captures = json::array();
  for (const auto [stored, placed] : subject.captures) {
    json capture{{"core:sample_start", stored}};
    if (axis.is_complex) capture["core:frequency"] = axis.center_hz;
    if (subject.captures.size() > 1) capture["core:global_index"] = placed;
    if (captures.empty() && subject.header_bytes > 0) capture["core:header_bytes"] = subject.header_bytes;
    if (const auto& start = subject.start; start && start->day && start->utc_offset_min) {
      const StartTime utc{.utc_offset_min = 0};
      capture["core:datetime"] =
          start->later_by(static_cast<double>(placed) / axis.rate_hz).in_zone_of(utc).text() + 'Z';
    }
    captures.push_back(std::move(capture));
  }
  return text_of_json({{"global", global}, {"captures", captures}, {"annotations", json::array()}});
}

std::string with_annotations(const std::string& meta, const std::vector<FileInfo::Marker>& markers,
                             const FrequencyAxis& axis) {
  json root = parse_shallow_json(meta);
  json& global = root["global"];
  const json stated_offset = global.value("core:offset", json());
  const std::int64_t offset = stated_offset.is_number() ? stated_offset.get<std::int64_t>() : 0;
  if (global.value("core:sample_rate", json()) != axis.rate_hz) global["core:sample_rate"] = axis.rate_hz;
  if (!global.contains("core:version")) global["core:version"] = "1.2.5";
  complete_captures(root["captures"], offset, axis);

  std::vector<const FileInfo::Marker*> in_order;
  in_order.reserve(markers.size());
  for (const FileInfo::Marker& marker : markers) in_order.push_back(&marker);
  std::ranges::stable_sort(in_order, {}, [](const FileInfo::Marker* one) { return one->stored_samples.begin; });

  json annotations = json::array();
  bool has_own_fields = false;
  for (const FileInfo::Marker* marker : in_order) {
    annotations.push_back(annotation_of(*marker, offset, axis));
    for (const auto& field : annotations.back().items()) has_own_fields |= field.key().starts_with(own_namespace);
  }
  if (has_own_fields) declare_own_extension(global);
  root["annotations"] = std::move(annotations);
  return text_of_json(root);
}

}  // namespace hopscope::radio
