#include "engine/search/hit_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/dsp/format.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/tables/csv.hpp"

namespace hopscope {
namespace {

constexpr std::size_t usual_slack = 10'000;

}  // namespace

void HitTable::add(const Input& input, std::span<const Match> matches, const std::vector<std::string>& names) {
  for (Match match : matches) {
    const double start_s = match.box.start_s;
    FilePlace own_place = file_at(input, start_s);
    const bool is_same_file = !rows_.empty() && rows_.back().place->file == own_place.file;
    const auto place = is_same_file ? rows_.back().place : std::make_shared<const FilePlace>(std::move(own_place));
    match.box.start_s = std::max(0.0, start_s - place->start_s);
    match.box.end_s -= place->start_s;
    rows_.push_back({match, place, names.at(match.example), moment_text(input, start_s), zone_text(input, start_s)});
  }
  keep_best(usual_slack);
}

void HitTable::append(HitTable other) {
  std::ranges::move(other.rows_, std::back_inserter(rows_));
  keep_best(usual_slack);
}

void HitTable::keep_best(std::size_t slack) {
  if (!limit_ || rows_.size() <= *limit_ + slack) return;
  std::ranges::stable_sort(rows_, std::greater(), [](const Row& row) { return row.match.score; });
  rows_.resize(*limit_);
}

std::string HitTable::text(Order order, LabelFormat format, Warnings& warnings) {
  keep_best(0);
  if (order == Order::best_first)
    std::ranges::stable_sort(rows_, std::greater(), [](const Row& row) { return row.match.score; });

  if (format == LabelFormat::csv) return csv();

  FileDurations durations_s;
  for (const Row& row : rows_) durations_s.try_emplace(row.place->file, row.place->duration_s);
  if (format == LabelFormat::raven)
    return format_labels(with_raven_places(labels(), durations_s), format, std::nullopt, warnings);
  check_holds_files(format, durations_s.size());
  return format_labels(labels(), format, std::nullopt, warnings);
}

std::string HitTable::csv() const {
  CsvText csv;
  for (const auto& [match, place, name, start_time, utc_offset] : rows_) {
    const Box& box = match.box;
    csv.text(place->file);
    for (const double seconds : {box.start_s, box.end_s}) csv.number(seconds, decimals_of_seconds(place->rate_hz));
    for (const double hz : {box.low_hz, box.high_hz}) csv.number(hz, decimals_of_hertz(place->rate_hz));
    csv.number(match.channel.number(), 0)
        .text(name)
        .number(match.score, 5)
        .plain(start_time)
        .plain(utc_offset)
        .end_row();
  }
  return "file,start_s,end_s,low_hz,high_hz,channel,label,score,start_time,utc_offset\n" + csv.take();
}

LabelSet HitTable::labels() const {
  const auto rounded = [](double value) { return std::round(value * 1e6) / 1e6; };
  LabelSet set{.extra_columns = {"file", "score", "start_time", "utc_offset"}};
  for (const auto& [match, place, name, start_time, utc_offset] : rows_) {
    set.labels.push_back({.start_s = rounded(match.box.start_s),
                          .end_s = rounded(match.box.end_s),
                          .low_hz = rounded(match.box.low_hz),
                          .high_hz = rounded(match.box.high_hz),
                          .text = name,
                          .channel = match.channel.number(),
                          .extra = {{"file", place->file},
                                    {"score", fmt::format("{:.5f}", match.score)},
                                    {"start_time", start_time},
                                    {"utc_offset", utc_offset}}});
  }
  return set;
}

}  // namespace hopscope
