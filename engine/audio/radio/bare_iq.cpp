#include "engine/audio/radio/bare_iq.hpp"

#include "engine/audio/containers/chunks.hpp"
#include "engine/audio/measured/npy_header.hpp"
#include "engine/audio/radio/radio.hpp"
#include "engine/base/limits.hpp"

namespace hopscope::radio {
namespace {

Layout iq_layout(const Source& source, FileInfo info, PcmFormat format, Range bytes, std::optional<double> rate_hz) {
  if (bytes.size() < format.frame_bytes()) source.refuse("it has no samples");
  if (!rate_hz)
    throw UnknownRate(source.file->name(), "it holds IQ, and neither it nor its name gives the sample rate");
  format = format.at_rate(*rate_hz);
  format.is_complex = true;
  info.holds_iq = true;
  info.takes_given_rate = true;
  if (bytes.size() % format.frame_bytes() != 0)
    info.warn("The file ends inside a sample, so it is cut short or its format is another.");
  Layout layout = pcm_layout(source, std::move(info), format, {bytes});
  layout.exact_rate_hz = format.exact_rate_hz;
  return layout;
}

}  // namespace

std::optional<Layout> named_iq_layout(const Source& source, const RadioName& name,
                                      std::optional<double> given_rate_hz) {
  const std::string head = source.bytes(0, 12);
  if (!name.bare_format || has_at(head, 8, "WAVE") || head.starts_with("fLaC")) return std::nullopt;
  return iq_layout(source, {"IQ"}, *name.bare_format, source.range, given_rate_hz ? given_rate_hz : name.rate_hz);
}

std::optional<Layout> sdriq_layout(const Source& source, std::optional<double> given_rate_hz) {
  if (!to_lower(source.file->name()).ends_with(".sdriq")) return std::nullopt;
  constexpr std::int64_t header_bytes = 32;
  const std::string header = source.bytes(0, header_bytes);
  const auto rate_hz = static_cast<std::int64_t>(little_endian(header, 0, 4));
  const auto center_hz = static_cast<double>(little_endian(header, 4, 8));
  const auto bits = little_endian(header, 20, 4);
  if (std::ssize(header) < header_bytes || (bits != 16 && bits != 24) || center_hz > limits::max_frequency_hz)
    source.refuse("its SDRangel header is cut off or damaged");
  if (!given_rate_hz) source.check_stream(rate_hz, 2);

  // Early versions count seconds since 1970, and later ones milliseconds.
  constexpr double year_2100_s = 4.1e9;
  auto utc_s = static_cast<double>(little_endian(header, 12, 8));
  if (utc_s > year_2100_s) utc_s /= 1000;
  FileInfo info{.format = "SDRangel", .tunings = {{0, center_hz}}};
  if (utc_s > 0 && utc_s < year_2100_s)
    info.start = StartTime{.day = 0, .utc_offset_min = 0, .source = TimeSource::receiver}.later_by(utc_s);

  const PcmFormat format{.encoding = bits == 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_32,
                         .channels = 2,
                         .unused_top_bits = bits == 16 ? 0 : 8};
  Layout layout = iq_layout(source, info, format, {header_bytes, source.range.end}, given_rate_hz.value_or(rate_hz));
  layout.valid_bits = static_cast<int>(bits);
  return layout;
}

std::optional<Layout> complex_npy_layout(const Source& source, const RadioName& name,
                                         std::optional<double> given_rate_hz) {
  const auto header = measured::NpyHeader::read(source);
  if (!header || header->kind != 'c') return std::nullopt;
  const measured::Matrix& matrix = header->matrix;
  if (matrix.signals() > limits::max_channels / 2 || (matrix.signals() > 1 && matrix.index_of(1, 0) != 1))
    source.refuse("its complex channels are not interleaved; save the array as (samples, channels), with at most 128");
  const PcmFormat format{.encoding = pcm_encoding(header->element_bytes / 2, true),
                         .big_endian = header->is_big_endian,
                         .channels = 2 * static_cast<int>(matrix.signals())};
  return iq_layout(source, {"NPY"}, format, header->data_in(source), given_rate_hz ? given_rate_hz : name.rate_hz);
}

}  // namespace hopscope::radio
