#include "engine/audio/decoders/pcm_recording.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "engine/base/text.hpp"

namespace hopscope {
namespace {

constexpr std::array raw_names{"s16le", "s16be", "s24le", "s24be", "s32le", "s32be", "f32le",
                               "f32be", "f64le", "f64be", "u8",    "s8",    "mulaw", "alaw"};
constexpr std::array raw_encodings{SF_FORMAT_PCM_16, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_24,
                                   SF_FORMAT_PCM_32, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT,  SF_FORMAT_FLOAT,
                                   SF_FORMAT_DOUBLE, SF_FORMAT_DOUBLE, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_S8,
                                   SF_FORMAT_ULAW,   SF_FORMAT_ALAW};

}  // namespace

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
  const int whole_hz = std::max(1, static_cast<int>(std::lround(rate_hz)));
  return {.encoding = raw_encodings.at(index),
          .big_endian = std::string_view(raw_names.at(index)).ends_with("be"),
          .rate_hz = whole_hz,
          .channels = channels,
          .exact_rate_hz = whole_hz == rate_hz ? 0 : rate_hz};
}

std::string raw_format_name(const PcmFormat& format) {
  for (const char* name : raw_names) {
    if (parse_raw_format(name, format.true_rate_hz(), format.channels) == format) return name;
  }
  return "";
}

PcmRecording::PcmRecording(Splice data, const PcmFormat& format, float full_scale)
    : Recording(format.rate_hz, format.channels),
      data_(std::move(data)),
      format_(format),
      full_scale_(full_scale > 0 ? full_scale : full_scale_of(format.encoding)),
      length_(data_.size() / format.frame_bytes()) {}

bool PcmRecording::is_int16() const {
  return format_.encoding == SF_FORMAT_PCM_16 && format_.big_endian == (std::endian::native == std::endian::big);
}

void PcmRecording::read_int16(Range range, std::int16_t* out) const {
  data_.read(range.begin * 2 * channels(), out, range.size() * 2 * channels());
}

void PcmRecording::read(Range range, float* out) const {
  if (read_counting(range, out) > 0 && !expects_non_finite_)
    faults().report("Some samples are NaN or infinite and read as zero.");
}

std::int64_t PcmRecording::read_counting(Range range, float* out) const {
  if (!is_int16()) {
    decode(range, out);
    return format_.is_float() ? zero_non_finite({out, static_cast<std::size_t>(range.size() * channels())}) : 0;
  }
  // The commonest case needs no decoder, and so no lock and no seek.
  std::array<std::int16_t, 16384> block;
  const std::int64_t block_frames = std::ssize(block) / channels();
  for (auto at = range.begin; at < range.end; at += block_frames) {
    const Range part = range.within({at, at + block_frames});
    read_int16(part, block.data());
    out = std::transform(block.begin(), block.begin() + part.size() * channels(), out,
                         [](std::int16_t sample) { return static_cast<float>(sample) / 32768; });
  }
  return 0;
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
    if (format_.unused_top_bits == 0) {
      frames = sf_readf_float(decoder->handle(), out, range.size());
    } else {
      std::vector<int> words(range.size() * channels());
      frames = sf_readf_int(decoder->handle(), words.data(), range.size());
      std::transform(words.begin(), words.end(), out,
                     [&](int word) { return static_cast<float>(word << format_.unused_top_bits) * 0x1p-31F; });
    }
  }
  decoder->rethrow_read_failure();
  if (frames != range.size()) throw FileError("read", data_.file->name(), "its samples could not be decoded");
  const std::scoped_lock lock(mutex_);
  idle_decoders_.push_back(std::move(decoder));
}

}  // namespace hopscope
