#include "engine/reports/hit_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/reports/csv.hpp"

namespace hopscope {
namespace {

constexpr std::size_t usual_slack = 10'000;

}  // namespace

void HitTable::add(const Input& input, Channel channel, std::span<const Match> matches,
                   const std::vector<std::string>& names) {
  for (Match match : matches) {
    FilePlace place = file_at(input, match.box.start_s);
    const bool is_same_file = !rows_.empty() && *rows_.back().file == place.file;
    auto file = is_same_file ? rows_.back().file : std::make_shared<const std::string>(std::move(place.file));
    std::string start_time = moment_text(input, match.box.start_s);
    match.box.start_s = std::max(0.0, match.box.start_s - place.start_s);
    match.box.end_s -= place.start_s;
    rows_.push_back({match, std::move(file), channel.number(), names.at(match.example), std::move(start_time)});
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

  if (format == LabelFormat::csv) {
    CsvText csv;
    for (const auto& [match, file, channel, name, start_time] : rows_) {
      const Box& box = match.box;
      csv.text(*file).number(box.start_s, 6).number(box.end_s, 6).number(box.low_hz, 3).number(box.high_hz, 3);
      csv.number(channel, 0).text(name).number(match.score, 5).text(start_time).end_row();
    }
    return "file,start_s,end_s,low_hz,high_hz,channel,label,score,start_time\n" + csv.take();
  }

  LabelSet set{.extra_columns = {"file", "score", "start_time"}};
  for (const auto& [match, file, channel, name, start_time] : rows_) {
    const auto rounded = [](double value) { return std::round(value * 1e6) / 1e6; };
    const Box& box = match.box;
    set.labels.push_back(
        {.start_s = rounded(box.start_s),
         .end_s = rounded(box.end_s),
         .low_hz = rounded(box.low_hz),
         .high_hz = rounded(box.high_hz),
         .text = name,
         .channel = channel,
         .extra = {{"file", *file}, {"score", fmt::format("{:.5f}", match.score)}, {"start_time", start_time}}});
  }
  return format_labels(set, format, std::nullopt, warnings);
}

}  // namespace hopscope
