#include "engine/labels/true_labels.hpp"

#include <fmt/core.h>

namespace hopscope {
namespace {

Label moved(Label label, const std::optional<double>& from_expansion, const TimeBase& base) {
  const double faster = from_expansion ? base.expansion / *from_expansion : base.true_hz(1);
  const auto seconds = [&](double before_s, bool is_end) {
    return from_expansion ? before_s / faster : base.true_s(before_s, is_end);
  };
  label.end_s = seconds(label.end_s, label.end_s > label.start_s);
  label.start_s = seconds(label.start_s, false);
  label.end_s = std::max(label.end_s, label.start_s);
  if (label.low_hz) *label.low_hz *= faster;
  if (label.high_hz) *label.high_hz *= faster;
  if (label.extra.contains(file_offset_column)) label.extra[file_offset_column] = fmt::format("{}", label.start_s);
  return label;
}

}  // namespace

LabelFile on_time_base(LabelFile file, const TimeBase& base, const LabelList* known) {
  if (file.has_header_times ? base.is_headers() : file.time_expansion.value_or(base.expansion) == base.expansion)
    return file;
  const auto move_all = [&](std::vector<LabelEntry>& entries) {
    for (LabelEntry& entry : entries) {
      if (entry.label) entry.label = std::make_shared<const Label>(moved(*entry.label, file.time_expansion, base));
    }
  };

  LabelList list = *file.list;
  move_all(list.entries);
  if (known != nullptr) list.share_equal_labels(*known);
  if (file.originals) move_all(*file.originals);
  file.list = std::make_shared<const LabelList>(std::move(list));
  file.has_header_times = false;
  file.time_expansion = base.expansion;
  return file;
}

LabelSet marker_labels(const std::vector<FileInfo::Marker>& markers, const TimeBase& base) {
  LabelSet set;
  for (const auto& [samples, text] : markers) {
    const double start = base.placement.placed(static_cast<double>(samples.begin));
    const double end = std::max(start, base.placement.placed(static_cast<double>(samples.end), true));
    set.labels.push_back({.start_s = start / base.rate_hz, .end_s = end / base.rate_hz, .text = text});
  }
  return set;
}

}  // namespace hopscope
