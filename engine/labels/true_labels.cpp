#include <set>

#include "engine/labels/true_labels.hpp"
#include "engine/labels/verdicts.hpp"

#include <fmt/core.h>

namespace hopscope {
namespace {

constexpr const char* marker_channel_field = "channel";

Label moved(Label label, const LabelFile& from, const TimeBase& base) {
  const std::optional<double> from_expansion =
      from.has_header_times ? std::nullopt : std::optional(from.time_expansion.value_or(base.expansion));
  const double faster = from_expansion ? base.expansion / *from_expansion : base.true_hz(1);
  const auto seconds = [&](double before_s, bool is_end) {
    return from_expansion ? before_s / faster : base.true_s(before_s, is_end);
  };
  label.end_s = seconds(label.end_s, label.end_s > label.start_s);
  label.start_s = seconds(label.start_s, false);
  label.end_s = std::max(label.end_s, label.start_s);
  const double shift_hz = base.center_hz - from.center_hz;
  if (label.low_hz) label.low_hz = *label.low_hz * faster + shift_hz;
  if (label.high_hz) label.high_hz = *label.high_hz * faster + shift_hz;
  if (label.extra.contains(file_offset_column)) label.extra[file_offset_column] = fmt::format("{}", label.start_s);
  return label;
}

}  // namespace

LabelFile on_time_base(LabelFile file, const TimeBase& base, const LabelList* known) {
  const bool has_same_times =
      file.has_header_times ? base.is_headers() : file.time_expansion.value_or(base.expansion) == base.expansion;
  if (has_same_times && file.center_hz == base.center_hz) return file;
  const auto move_all = [&](std::vector<LabelEntry>& entries) {
    for (LabelEntry& entry : entries) {
      if (entry.label) entry.label = std::make_shared<const Label>(moved(*entry.label, file, base));
    }
  };

  LabelList list = *file.list;
  move_all(list.entries);
  if (known != nullptr) list.share_equal_labels(*known);
  if (file.originals) move_all(*file.originals);
  file.list = std::make_shared<const LabelList>(std::move(list));
  file.has_header_times = false;
  file.time_expansion = base.expansion;
  file.center_hz = base.center_hz;
  return file;
}

LabelSet marker_labels(const std::vector<FileInfo::Marker>& markers, const TimeBase& base) {
  LabelSet set;
  std::set<std::string> columns;
  for (const auto& [samples, text, low_hz, high_hz, fields] : markers) {
    const double start = base.placement.placed(static_cast<double>(samples.begin));
    const double end = std::max(start, base.placement.placed(static_cast<double>(samples.end), true));
    Label& label = set.labels.emplace_back(Label{start / base.rate_hz, end / base.rate_hz, low_hz, high_hz, text});
    label.extra = fields;
    if (const auto channel = label.extra.extract(marker_channel_field))
      label.channel = static_cast<int>(std::clamp(to_number(channel.mapped()).value_or(1), 1.0, 1e6));
    for (const auto& [name, cell] : label.extra) {
      if (columns.insert(name).second) set.extra_columns.push_back(name);
    }
  }
  return with_verdicts_from_column(std::move(set));
}

std::vector<FileInfo::Marker> label_markers(LabelSet set, const TimeBase& base) {
  std::vector<FileInfo::Marker> markers;
  for (Label& label : with_verdict_column(std::move(set)).labels) {
    const auto stored = [&](double seconds) {
      return std::llround(base.placement.stored(std::clamp(seconds * base.rate_hz, 0.0, 0x1p61)));
    };
    if (label.channel != 1) label.extra[marker_channel_field] = std::to_string(label.channel);
    markers.push_back(
        {{stored(label.start_s), stored(label.end_s)}, label.text, label.low_hz, label.high_hz, label.extra});
  }
  return markers;
}

}  // namespace hopscope
