#include "engine/audio/file_info.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/audio/bytes.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

/// Two-digit fields at 0, 3 and 6, with any separators, and perhaps decimals.
std::optional<double> parse_clock(std::string_view text) {
  if (text.size() < 8) return std::nullopt;
  const auto end = text.size() > 8 && text[8] == '.' ? text.find_first_not_of("0123456789", 9) : 8;
  const auto hours = to_number(text.substr(0, 2));
  const auto minutes = to_number(text.substr(3, 2));
  const auto seconds = to_number(text.substr(0, end).substr(6));
  if (!hours || !minutes || !seconds) return std::nullopt;
  const double total = *hours * 3600 + *minutes * 60 + *seconds;
  return total >= 0 && total < 86401 ? std::optional(total) : std::nullopt;
}

std::string parse_date(std::string_view text) {
  if (text.size() < 10) return "";
  const auto date = fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(5, 2), text.substr(8, 2));
  return std::count_if(date.begin(), date.end(), [](char c) { return c >= '0' && c <= '9'; }) == 8 ? date : "";
}

void read_info_list(std::string_view body, FileInfo& info) {
  static const std::map<std::string_view, const char*> names{
      {"INAM", "title"}, {"IART", "artist"},   {"ICMT", "comment"}, {"ICRD", "date"},      {"IGNR", "genre"},
      {"IPRD", "album"}, {"ISFT", "software"}, {"ISBJ", "subject"}, {"ICOP", "copyright"}, {"IKEY", "keywords"}};
  for (std::size_t at = 4; at + 8 <= body.size();) {
    const auto id = body.substr(at, 4);
    const auto size = little_endian(body, at + 4, 4);
    if (!is_chunk_id(id)) return;
    info.add_tag(names.contains(id) ? names.at(id) : std::string(id), body.substr(at + 8, size));
    at += 8 + size;
    if (size % 2 == 1 && at < body.size() && body[at] == 0) ++at;
  }
}

void read_broadcast_extension(std::string_view body, int rate_hz, FileInfo& info) {
  if (body.size() < 346) return;
  info.add_tag("description", body.substr(0, 256));
  info.add_tag("originator", body.substr(256, 32));
  info.add_tag("originator reference", body.substr(288, 32));
  // The sample count since midnight is exact where it is set; the text has whole seconds.
  const double reference_s = static_cast<double>(little_endian(body, 338, 8)) / rate_hz;
  const auto seconds = reference_s > 0 && reference_s < 86400 ? reference_s : parse_clock(body.substr(330, 8));
  if (seconds && !info.start) info.start = {parse_date(body.substr(320, 10)), *seconds};
}

void read_guano(std::string_view body, FileInfo& info) {
  const auto text = to_utf8(body.substr(0, body.find('\0')));
  for (const auto line : split(text, '\n')) {
    const auto colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const auto name = trim(line.substr(0, colon));
    const auto value = trim(line.substr(colon + 1));
    info.guano.push_back({std::string(name), std::string(value)});
    if (name != "Timestamp" || value.size() < 19) continue;
    if (const auto seconds = parse_clock(value.substr(11))) info.start = {parse_date(value), *seconds};
  }
}

}  // namespace

void FileInfo::warn(std::string sentence) {
  if (std::find(warnings.begin(), warnings.end(), sentence) == warnings.end()) warnings.push_back(std::move(sentence));
}

void FileInfo::add_tag(std::string name, std::string_view value) {
  value = trim(value.substr(0, value.find('\0')));
  if (!value.empty()) tags.push_back({std::move(name), to_utf8(value)});
}

std::string FileInfo::start_text() const {
  if (!start) return "";
  const auto micros = std::llround(start->seconds_of_day * 1e6);
  const auto whole = micros / 1'000'000;
  auto text = fmt::format("{:02}:{:02}:{:02}.{:06}", whole / 3600, whole / 60 % 60, whole % 60, micros % 1'000'000);
  text.erase(micros % 1'000'000 == 0 ? 8 : text.find_last_not_of('0') + 1);
  return start->date.empty() ? text : start->date + "T" + text;
}

void read_wav_metadata(std::string_view id, std::string_view body, int rate_hz, FileInfo& info) {
  if (id == "LIST" && body.starts_with("INFO")) read_info_list(body, info);
  if (id == "bext") read_broadcast_extension(body, rate_hz, info);
  if (id == "guan") read_guano(body, info);
}

}  // namespace hopscope
