#include "engine/labels/time_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/labels/columns.hpp"

namespace hopscope {
namespace {

constexpr double milliseconds_per_s = 1000;
constexpr double htk_units_per_s = 1e7;

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// In the table's own unit.
struct TimeFigures {
  double last_end = 0;
  double median_end = 0;
  double usual_length = 0;  ///< Of a label; for points, the way from one to the next.

  explicit TimeFigures(const std::vector<Label>& labels) {
    std::vector<double> ends;
    std::vector<double> lengths;
    for (const Label& label : labels) {
      ends.push_back(label.end_s);
      lengths.push_back(label.end_s - label.start_s);
    }
    last_end = std::ranges::max(ends);
    median_end = median_of(ends);
    usual_length = median_of(lengths);
    if (usual_length == 0) usual_length = last_end / static_cast<double>(labels.size());
  }
};

bool names_its_unit(const FoundTable& table) {
  if (!table.header) return false;
  const Columns columns(*table.header);
  return columns.start.names_unit || columns.time_format != Columns::absent;
}

bool is_whispers(const FoundTable& table) {
  return table.header && table.header->cells == std::vector<std::string>{"start", "end", "text"};
}

/// It writes no header, or one in capitals.
bool may_be_sonic_visualisers(const FoundTable& table) {
  const auto is_in_capitals = [](const std::string& name) {
    return std::ranges::none_of(name, [](unsigned char c) { return std::islower(c) != 0; });
  };
  return std::ranges::all_of(table.repeated, is_in_capitals);
}

}  // namespace

std::optional<double> unnamed_units_per_s(const LabelSet& set, const FoundTable& table, const std::string& file_name,
                                          const LabelReading& reading) {
  const auto is_whole = [](const Label& label) {
    return label.start_s == std::floor(label.start_s) && label.end_s == std::floor(label.end_s);
  };
  if (set.labels.empty() || names_its_unit(table) || !std::ranges::all_of(set.labels, is_whole)) return 1;

  const TimeFigures times(set.labels);
  const bool knows_recording = reading.duration_s > 0;
  const auto share_of_recording = [&](double units_per_s) { return times.last_end / units_per_s / reading.duration_s; };
  const auto fits = [&](double units_per_s) { return units_per_s > 0 && share_of_recording(units_per_s) <= 1.02; };

  if (is_whispers(table) && times.usual_length >= 100) return milliseconds_per_s;
  if (to_lower(file_name).ends_with(".lab") && times.last_end >= 1e5) {
    const bool suits_samples = knows_recording && fits(reading.rate_hz) && share_of_recording(reading.rate_hz) > 0.1;
    return suits_samples ? reading.rate_hz : htk_units_per_s;
  }

  const bool cannot_be_seconds =
      knows_recording ? times.median_end > 2 * reading.duration_s && times.usual_length >= 20 && times.last_end >= 500
                      : times.usual_length >= 500 && times.last_end >= 10'000;
  if (!cannot_be_seconds) return 1;

  const bool has_sonic_header =
      !table.repeated.empty() && !table.repeated.front().empty() && may_be_sonic_visualisers(table);
  if (knows_recording) {
    if (!fits(reading.rate_hz)) return fits(milliseconds_per_s) ? milliseconds_per_s : 1;
    return fits(milliseconds_per_s) && !has_sonic_header ? std::nullopt : std::optional(reading.rate_hz);
  }
  if (has_sonic_header && reading.rate_hz == 0)
    throw UsageError({fmt::format("'{}' counts in samples, so it needs ", file_name), Setting{"rate"}, "."});
  return reading.rate_hz > 0 && may_be_sonic_visualisers(table) ? std::optional(reading.rate_hz) : std::nullopt;
}

}  // namespace hopscope
