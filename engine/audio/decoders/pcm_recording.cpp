#include "engine/audio/decoders/pcm_recording.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/audio/decoders/int16_samples.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

constexpr std::array raw_names{"s16le", "s16be", "s24le", "s24be", "s32le", "s32be",  "f32le",  "f32be", "f64le",
                               "f64be", "u8",    "s8",    "mulaw", "alaw",  "cf32le", "cs16le", "cs8",   "cu8"};
constexpr std::array raw_encodings{
    SF_FORMAT_PCM_16, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_PCM_32,
    SF_FORMAT_FLOAT,  SF_FORMAT_FLOAT,  SF_FORMAT_DOUBLE, SF_FORMAT_DOUBLE, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_S8,
    SF_FORMAT_ULAW,   SF_FORMAT_ALAW,   SF_FORMAT_FLOAT,  SF_FORMAT_PCM_16, SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8};

/// What the receivers that write unsigned bytes give for no signal, on average. With 128 there would be a false carrier
/// in the middle of the band.
constexpr float zero_of_unsigned_iq = 127.4F;

bool is_native(const PcmFormat& format) { return format.big_endian == (std::endian::native == std::endian::big); }

}  // namespace

PcmFormat PcmFormat::at_rate(double hz) const {
  PcmFormat format = *this;
  format.rate_hz = std::max(1, static_cast<int>(std::lround(hz)));
  format.exact_rate_hz = format.rate_hz == hz ? 0 : hz;
  return format;
}

int PcmFormat::frame_bytes() const {
  for (const int bytes : {2, 3, 4, 8}) {
    if (encoding == pcm_encoding(bytes, is_float())) return bytes * channels;
  }
  return channels;
}

int pcm_encoding(std::int64_t bytes, bool is_float) {
  if (is_float) return bytes == 4 ? SF_FORMAT_FLOAT : (bytes == 8 ? SF_FORMAT_DOUBLE : 0);
  constexpr std::array integers{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32};
  return bytes >= 1 && bytes <= 4 ? integers.at(bytes - 1) : 0;
}

std::span<const char* const> raw_format_names() { return raw_names; }

PcmFormat parse_raw_format(std::string_view name, double rate_hz, int channels) {
  const auto index = parse_choice(name, Setting{"raw-format"}, raw_names);
  const std::string_view known = raw_names.at(index);
  const bool is_complex = known.starts_with('c');
  return PcmFormat{.encoding = raw_encodings.at(index),
                   .big_endian = known.ends_with("be"),
                   .channels = is_complex ? 2 * channels : channels,
                   .is_complex = is_complex}
      .at_rate(rate_hz);
}

std::string raw_format_name(const PcmFormat& format) {
  for (const char* name : raw_names) {
    if (parse_raw_format(name, format.true_rate_hz(), format.channels / (format.is_complex ? 2 : 1)) == format)
      return name;
  }
  return "";
}

PcmRecording::PcmRecording(Splice data, const PcmFormat& format, float full_scale)
    : Recording(format.rate_hz, format.channels),
      data_(std::move(data)),
      format_(format),
      full_scale_(full_scale > 0 ? full_scale : full_scale_of(format.encoding)),
      length_(data_.size() / format.frame_bytes()) {
  data_.index();
  if (format.is_complex && format.encoding == SF_FORMAT_PCM_U8) full_scale_ = zero_of_unsigned_iq / 128;
}

bool PcmRecording::is_int16() const {
  return format_.encoding == SF_FORMAT_PCM_16 && is_native(format_) && !format_.is_unsigned &&
         format_.unused_top_bits == 0;
}

std::optional<ByteSamples> PcmRecording::byte_samples() const {
  if (format_.encoding == SF_FORMAT_PCM_S8) return ByteSamples{.flipped_bits = 0x80};
  if (format_.encoding != SF_FORMAT_PCM_U8) return std::nullopt;
  return format_.is_complex ? ByteSamples{.zero = zero_of_unsigned_iq} : ByteSamples();
}

void PcmRecording::read_bytes(Range range, std::byte* out) const {
  data_.read(range.begin * channels(), out, range.size() * channels());
}

void PcmRecording::read_int16(Range range, std::int16_t* out) const {
  data_.read(range.begin * 2 * channels(), out, range.size() * 2 * channels());
}

void PcmRecording::read(Range range, float* out) const {
  if (read_counting(range, out) > 0 && !expects_non_finite_)
    faults().report("Some samples are NaN or infinite and read as zero.");
}

void PcmRecording::read_ahead(SampleRange samples, const std::stop_token& stop) const {
  data_.read_ahead({samples.begin * format_.frame_bytes(), samples.end * format_.frame_bytes()}, stop);
}

template <class Stored, class WriteFloats>
void PcmRecording::convert(Range range, float* out, WriteFloats write_floats) const {
  std::array<Stored, 16384> block;
  const std::int64_t block_frames = std::ssize(block) / channels();
  const std::int64_t frame_bytes = channels() * std::int64_t{sizeof(Stored)};
  for (auto at = range.begin; at < range.end; at += block_frames) {
    const Range part = range.within({at, at + block_frames});
    data_.read(part.begin * frame_bytes, block.data(), part.size() * frame_bytes);
    write_floats(std::span(block).first(part.size() * channels()), out + (at - range.begin) * channels());
  }
}

std::int64_t PcmRecording::read_counting(Range range, float* out) const {
  const std::int64_t values = range.size() * channels();
  if (is_int16()) {
    convert<std::int16_t>(range, out, scale_int16);
  } else if (const auto bytes = byte_samples()) {
    convert<std::uint8_t>(range, out, [form = *bytes](std::span<const std::uint8_t> block, float* to) {
      std::ranges::transform(block, to, [form](std::uint8_t byte) { return form.value_of(byte); });
    });
  } else if (format_.encoding == SF_FORMAT_FLOAT && is_native(format_)) {
    data_.read(range.begin * format_.frame_bytes(), out, values * std::int64_t{sizeof(float)});
  } else {
    decode(range, out);
  }
  return format_.is_float() ? zero_non_finite({out, static_cast<std::size_t>(values)}) : 0;
}

void PcmRecording::decode(Range range, float* out) const {
  std::unique_ptr<SoundFile> decoder;
  {
    const std::scoped_lock lock(mutex_);
    if (!idle_decoders_.empty()) {
      decoder = std::move(idle_decoders_.back());
      idle_decoders_.pop_back();
    }
  }
  if (!decoder) {
    const int format = SF_FORMAT_RAW | format_.encoding | (format_.big_endian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
    decoder = std::make_unique<SoundFile>(data_, SF_INFO{0, format_.rate_hz, format_.channels, format, 0, 0});
  }
  sf_count_t frames = 0;
  if (decoder->is_open() && sf_seek(decoder->handle(), range.begin, SEEK_SET) == range.begin) {
    if (format_.unused_top_bits == 0 && !format_.is_unsigned) {
      frames = sf_readf_float(decoder->handle(), out, range.size());
    } else {
      std::vector<int> words(range.size() * channels());
      frames = sf_readf_int(decoder->handle(), words.data(), range.size());
      const int flipped_bit = format_.is_unsigned ? std::numeric_limits<int>::min() : 0;
      std::transform(words.begin(), words.end(), out, [&](int word) {
        return static_cast<float>((word << format_.unused_top_bits) ^ flipped_bit) * 0x1p-31F;
      });
    }
  }
  decoder->rethrow_read_failure();
  if (frames != range.size()) throw FileError("read", data_.file->name(), "its samples could not be decoded");
  const std::scoped_lock lock(mutex_);
  idle_decoders_.push_back(std::move(decoder));
}

}  // namespace hopscope
