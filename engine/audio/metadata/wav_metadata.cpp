#include "engine/audio/metadata/wav_metadata.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/audio/bytes.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope {
namespace {

std::string text_in(std::string_view bytes) { return to_utf8(trim(bytes.substr(0, bytes.find('\0')))); }

void for_each_in_list(std::string_view body,
                      const std::function<void(std::string_view id, std::string_view item)>& visit) {
  for (std::size_t at = 4; at + 8 <= body.size();) {
    const auto id = body.substr(at, 4);
    const auto size = little_endian(body, at + 4, 4);
    if (!is_chunk_id(id)) return;
    visit(id, body.substr(at + 8, size));
    at += 8 + size;
    if (size % 2 == 1 && at < body.size() && body[at] == 0) ++at;
  }
}

std::string tag_name(std::string_view id) {
  static const std::map<std::string_view, const char*> names{
      {"INAM", "title"}, {"IART", "artist"},   {"ICMT", "comment"}, {"ICRD", "date"},      {"IGNR", "genre"},
      {"IPRD", "album"}, {"ISFT", "software"}, {"ISBJ", "subject"}, {"ICOP", "copyright"}, {"IKEY", "keywords"}};
  return names.contains(id) ? names.at(id) : std::string(id);
}

void offer_stamp(std::string_view stamp, TimeSource source, FileInfo& info) {
  auto time = StartTime::parse(stamp);
  if (!time) time = take_time(stamp, "YYYY?MM?DD?hh?mm?ss");  // Whatever follows is no zone.
  if (time) time->source = source;
  info.offer_start(time);
}

void read_broadcast_extension(std::string_view body, int rate_hz, FileInfo& info) {
  if (body.size() < 346) return;
  info.add_tag("description", body.substr(0, 256));
  info.add_tag("originator", body.substr(256, 32));
  info.add_tag("originator reference", body.substr(288, 32));

  std::string_view stamp = body.substr(320, 18);
  auto time = take_time(stamp, "YYYY?MM?DDhh?mm?ss");
  if (!time) {
    const std::string on_any_day = "20000101" + std::string(stamp.substr(10));
    stamp = on_any_day;
    time = take_time(stamp, "YYYYMMDDhh?mm?ss");
    if (!time || time->seconds_of_day == 0) return;  // The fields were left blank.
    time->day.reset();
  }
  time->source = TimeSource::bext;

  // A recorder counts samples since midnight here, and an editor since the start of its timeline.
  constexpr double agrees_within_s = 2;
  const double reference_s = static_cast<double>(little_endian(body, 338, 8)) / rate_hz;
  if (reference_s > 0 && std::abs(reference_s - time->seconds_of_day) < agrees_within_s)
    time = time->later_by(reference_s - time->seconds_of_day);
  info.offer_start(time);
}

void read_guano(std::string_view body, FileInfo& info) {
  const auto text = text_in(body);
  for (const auto line : split(text, '\n')) {
    const auto colon = line.find(':');
    if (colon != std::string_view::npos)
      info.guano.push_back({std::string(trim(line.substr(0, colon))), std::string(trim(line.substr(colon + 1)))});
  }
  offer_stamp(info.guano_field("Timestamp"), TimeSource::guano, info);
}

}  // namespace

void WavMetadata::read(std::string_view id, std::string_view body) {
  if (id == "LIST" && body.starts_with("INFO"))
    for_each_in_list(body, [this](auto tag, auto value) { info_.add_tag(tag_name(tag), value); });
  if (to_lower(id) == "list" && body.starts_with("adtl"))
    for_each_in_list(body, [this](auto kind, auto detail) { read_cue_detail(kind, detail); });
  if (id == "bext") read_broadcast_extension(body, rate_hz_, info_);
  if (id == "guan") read_guano(body, info_);
  if (id == "wamd") read_wamd(body);
  if (id == "cue ") read_cue_points(body);
}

/// Wildlife Acoustics' items: a number, a length, and that many bytes.
void WavMetadata::read_wamd(std::string_view body) {
  constexpr int start_item = 5;
  constexpr int expansion_item = 0x0F;
  static const std::map<std::uint64_t, const char*> tags{
      {1, "model"}, {2, "serial"}, {3, "firmware"}, {6, "position"}, {0x14, "position"}};
  for (std::size_t at = 0; at + 6 <= body.size(); at += 6 + little_endian(body, at + 2, 4)) {
    const auto item = little_endian(body, at, 2);
    const auto value = body.substr(at + 6, little_endian(body, at + 2, 4));
    if (item == start_item) offer_stamp(text_in(value), TimeSource::wamd, info_);
    if (item == expansion_item) wamd_expansion_ = static_cast<double>(little_endian(value, 0, 2));
    if (tags.contains(item)) info_.add_tag(tags.at(item), value);
  }
}

void WavMetadata::read_cue_points(std::string_view body) {
  constexpr std::size_t point_bytes = 24;
  for (std::size_t at = 4; at + point_bytes <= body.size(); at += point_bytes) {
    // Some writers fill in only the play position, and some only the sample offset.
    const auto offset = little_endian(body, at + 20, 4);
    cues_[little_endian(body, at, 4)].start = offset != 0 ? offset : little_endian(body, at + 4, 4);
  }
}

void WavMetadata::read_cue_detail(std::string_view id, std::string_view body) {
  constexpr std::size_t region_bytes = 20;
  if (body.size() < 4) return;
  Cue& cue = cues_[little_endian(body, 0, 4)];
  if (id == "ltxt") cue.length = static_cast<std::int64_t>(little_endian(body, 4, 4));
  const std::string text = text_in(body.substr(id == "ltxt" ? std::min(body.size(), region_bytes) : 4));
  if (!text.empty() && (id == "labl" || cue.text.empty())) cue.text = text;
}

void WavMetadata::finish() {
  for (const auto& [id, cue] : cues_) {
    if (cue.start) info_.markers.push_back({{*cue.start, *cue.start + cue.length}, cue.text});
  }
  std::ranges::stable_sort(info_.markers, {}, [](const auto& marker) { return marker.stored_samples.begin; });

  // Some writers keep the factor although the header has the true rate. No detector samples faster than this.
  constexpr double highest_true_rate_hz = 1.5e6;
  const double factor = to_number(info_.guano_field("TE")).value_or(wamd_expansion_);
  const auto true_rate_hz = to_number(info_.guano_field("Samplerate"));
  const bool is_undone = true_rate_hz == rate_hz_ || factor * rate_hz_ > highest_true_rate_hz;
  if (factor > 1 && !is_undone) info_.time_base.expansion = factor;
}

}  // namespace hopscope
