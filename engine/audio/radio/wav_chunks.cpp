#include "engine/audio/radio/wav_chunks.hpp"

#include <cmath>

#include "engine/base/limits.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope::radio {
namespace {

/// The number in NAME="...".
std::optional<double> attribute_in(std::string_view xml, const std::string& name) {
  const std::size_t at = xml.find(name + "=\"");
  if (at == std::string_view::npos) return std::nullopt;
  xml.remove_prefix(at + name.size() + 2);
  return to_number(xml.substr(0, xml.find('"')));
}

void offer_receivers_time(std::optional<StartTime> time, FileInfo& info) {
  if (time) time->source = TimeSource::receiver;
  info.offer_start(time);
}

void read_auxi_text(std::string_view xml, FileInfo& info) {
  const auto center_hz = attribute_in(xml, "RadioCenterFreq");
  if (!center_hz || std::abs(*center_hz) > limits::max_frequency_hz) return;
  info.holds_iq = true;
  info.tunings = {{0, *center_hz}};
  constexpr double year_2100_s = 4.1e9;
  if (const double utc_s = attribute_in(xml, "UTCSeconds").value_or(0); utc_s > 0 && utc_s < year_2100_s)
    offer_receivers_time(StartTime{.day = 0, .utc_offset_min = 0}.later_by(utc_s), info);
}

}  // namespace

void read_auxi(std::string_view body, FileInfo& info) {
  if (const std::string text = to_utf8(body); text.find("RadioCenterFreq") != std::string::npos)
    return read_auxi_text(text, info);
  constexpr std::size_t center_at = 32;
  if (body.size() < center_at + 4) return;
  info.holds_iq = true;
  if (const auto center_hz = little_endian(body, center_at, 4); center_hz > 0)
    info.tunings = {{0, static_cast<double>(center_hz)}};

  // The third field is the day of the week. Some programs write UTC, and some local time.
  const auto field = [&](std::size_t index) { return static_cast<int>(little_endian(body, 2 * index, 2)); };
  if (field(0) < 1980 || field(0) > 2100 || field(1) > 12 || field(3) > 31) return;
  offer_receivers_time(StartTime::of({field(0), field(1), field(3), field(4), field(5), field(6) + field(7) / 1000.0}),
                       info);
}

KiwiBlocks KiwiBlocks::read(const Source& source, std::int64_t at) {
  constexpr std::int64_t kiwi_body_bytes = 10;
  constexpr std::int64_t headers_bytes = 8 + kiwi_body_bytes + 8;
  constexpr std::size_t most_blocks = 1 << 24;  // Eight days.
  constexpr std::uint64_t no_fix = 255;
  KiwiBlocks blocks{.end = at};
  while (true) {
    const std::string head = source.bytes(blocks.end, headers_bytes);
    if (std::ssize(head) < headers_bytes || !head.starts_with("kiwi") || !has_at(head, 8 + kiwi_body_bytes, "data"))
      return blocks;
    if (blocks.bytes.size() == most_blocks) source.refuse("it has more than 16 million blocks of samples");
    const std::int64_t first = blocks.end + headers_bytes;
    const auto size = static_cast<std::int64_t>(little_endian(head, headers_bytes - 4, 4));
    blocks.bytes.push_back(source.range.within({first, first + size}));
    blocks.end = first + size;

    const auto whole_s = static_cast<double>(little_endian(head, 10, 4));
    const bool has_fix = little_endian(head, 8, 1) != no_fix && whole_s > 0;
    blocks.week_s.push_back(has_fix ? whole_s + 1e-9 * static_cast<double>(little_endian(head, 14, 4)) : NAN);
  }
}

void KiwiBlocks::describe(const PcmFormat& format, FileInfo& info) const {
  info.holds_iq = format.channels == 2;
  // The first stamp is a stale one. Any other jump by whole blocks is a loss.
  constexpr double most_error_blocks = 0.02;
  constexpr double most_lost_blocks = 1e4;
  std::int64_t stored = 0;
  for (std::size_t index = 0; index + 1 < bytes.size(); ++index) {
    const std::int64_t samples = bytes[index].size() / format.frame_bytes();
    stored += samples;
    const double lost = (week_s[index + 1] - week_s[index]) * format.rate_hz / static_cast<double>(samples) - 1;
    if (index > 0 && lost > 0.5 && lost < most_lost_blocks && std::abs(lost - std::round(lost)) < most_error_blocks)
      info.time_base.placement.add_break({stored, stored}, std::llround(lost) * samples);
  }
}

}  // namespace hopscope::radio
