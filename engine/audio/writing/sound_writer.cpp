#include "engine/audio/writing/sound_writer.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "engine/audio/bytes.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

constexpr const char* unfit_format = "that format cannot hold this rate or channel count";

constexpr int bare_floats = int{SF_FORMAT_RAW} | SF_FORMAT_FLOAT | SF_ENDIAN_LITTLE;

int format_for(const std::filesystem::path& path, std::int64_t samples) {
  const auto extension = to_lower(path.extension().string());
  if (extension == ".flac") return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
  if (extension == ".wav" || is_standard_output(path))
    return samples < 1'000'000'000 ? bare_floats : SF_FORMAT_RF64 | SF_FORMAT_FLOAT;
  throw UsageError(fmt::format("The output '{}' must end in .wav or .flac.", path.string()));
}

int checked_rate(const std::filesystem::path& path, int format, double rate_hz, int channels) {
  const auto refuse = [&](const std::string& cause) { throw FileError("write", path.string(), cause); };
  constexpr double unnoticed_share = 1e-4;
  const auto whole_hz = static_cast<int>(std::lround(rate_hz));
  if (std::abs(whole_hz - rate_hz) > unnoticed_share * rate_hz)
    refuse(fmt::format("WAV and FLAC hold only whole sample rates, and this one is {} Hz", rate_hz));
  if ((format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC) return whole_hz;

  if (channels > 8) refuse(fmt::format("FLAC holds at most 8 channels, not {}; use .wav", channels));
  if (whole_hz > 655350 || (whole_hz > 65535 && whole_hz % 10 != 0)) {
    refuse(fmt::format("above 65535 Hz, FLAC holds only rates in steps of 10 up to 655350, not {} Hz; use .wav",
                       whole_hz));
  }
  return whole_hz;
}

}  // namespace

SoundWriter::SoundWriter(const std::filesystem::path& path, double rate_hz, int channels, std::int64_t expected_frames)
    : format_(format_for(path, expected_frames * channels)),
      rate_hz_(checked_rate(path, format_, rate_hz, channels)),
      channels_(channels),
      output_(path) {
  if (format_ == bare_floats) header_bytes_ = std::ssize(wav_header());
  SF_INFO info{0, rate_hz_, channels, format_, 0, 0};
  SF_VIRTUAL_IO io{.get_filelen = [](void* self) -> sf_count_t { return static_cast<SoundWriter*>(self)->size_bytes_; },
                   .seek = seek,
                   .read = [](void*, sf_count_t, void*) -> sf_count_t { return 0; },
                   .write = write,
                   .tell = [](void* self) -> sf_count_t { return static_cast<SoundWriter*>(self)->position_bytes_; }};
  handle_.reset(sf_open_virtual(&io, SFM_WRITE, &info, this));
  rethrow_write_failure();
  if (!handle_) throw FileError("write", path.string(), unfit_format);

  sf_command(handle_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
  sf_command(handle_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // It holds the time of writing.
}

sf_count_t SoundWriter::seek(sf_count_t offset, int whence, void* self) {
  auto& writer = *static_cast<SoundWriter*>(self);
  if (whence == SEEK_CUR) offset += writer.position_bytes_;
  if (whence == SEEK_END) offset += writer.size_bytes_;
  return writer.position_bytes_ = offset;
}

sf_count_t SoundWriter::write(const void* data, sf_count_t bytes, void* self) {
  auto& writer = *static_cast<SoundWriter*>(self);
  try {
    writer.output_.file().write(writer.header_bytes_ + writer.position_bytes_, data, bytes);
  } catch (...) {
    writer.failure_ = std::current_exception();
    return 0;
  }
  writer.position_bytes_ += bytes;
  writer.size_bytes_ = std::max(writer.size_bytes_, writer.position_bytes_);
  return bytes;
}

void SoundWriter::rethrow_write_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

bool SoundWriter::set_start(const StartTime& start) {
  if (format_ != bare_floats || !start.day) return false;
  std::string guano = fmt::format("GUANO|Version: 1.0\nTimestamp: {}{}\n", start.text(), start.offset_text());
  guano.resize(guano.size() + guano.size() % 2, ' ');
  last_chunk_ = "guan" + to_little_endian(guano.size(), 4) + guano;
  return true;
}

void SoundWriter::append(std::span<const float> samples) {
  const auto is_too_loud = [](float sample) { return std::abs(sample) > 1; };
  if ((format_ & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && std::ranges::any_of(samples, is_too_loud)) {
    throw FileError("write", output_.file().name(),
                    "the sound passes full scale, which FLAC cannot hold; use .wav, or a lower level");
  }
  const auto written = sf_write_float(handle_.get(), samples.data(), std::ssize(samples));
  rethrow_write_failure();
  // The FLAC encoder starts at the first write, and only then finds out what it cannot hold.
  if (written != std::ssize(samples) || sf_error(handle_.get()) != SF_ERR_NO_ERROR) {
    throw FileError("write", output_.file().name(), unfit_format);
  }
}

std::string SoundWriter::wav_header() const {
  constexpr int float_tag = 3;
  const std::int64_t frame_bytes = std::int64_t{4} * channels_;
  const auto two = [](std::int64_t value) { return to_little_endian(value, 2); };
  const auto four = [](std::int64_t value) { return to_little_endian(value, 4); };
  const std::string format = two(float_tag) + two(channels_) + four(rate_hz_) + four(rate_hz_ * frame_bytes) +
                             two(frame_bytes) + two(32) + two(0);
  const std::string chunks = "WAVEfmt " + four(std::ssize(format)) + format + "fact" + four(4) +
                             four(size_bytes_ / frame_bytes) + "data" + four(size_bytes_);
  return "RIFF" + four(std::ssize(chunks) + size_bytes_ + std::ssize(last_chunk_)) + chunks;
}

void SoundWriter::commit() {
  handle_.reset();  // Writes FLAC's last block, and the final header.
  rethrow_write_failure();
  if (header_bytes_ > 0) output_.file().write(0, wav_header().data(), header_bytes_);
  output_.file().write(header_bytes_ + size_bytes_, last_chunk_.data(), std::ssize(last_chunk_));
  output_.commit();
}

}  // namespace hopscope
