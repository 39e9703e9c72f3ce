#include "engine/audio/sound_writer.hpp"

#include <fmt/core.h>

#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

constexpr const char* unfit_format = "that format cannot hold this rate or channel count";

int format_for(const std::filesystem::path& path, std::int64_t samples) {
  const auto extension = to_lower(path.extension().string());
  if (extension == ".flac") return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
  if (extension == ".wav") return (samples < 1'000'000'000 ? SF_FORMAT_WAV : SF_FORMAT_RF64) | SF_FORMAT_FLOAT;
  throw UsageError(fmt::format("The output '{}' must end in .wav or .flac.", path.string()));
}

}  // namespace

SoundWriter::SoundWriter(const std::filesystem::path& path, int rate_hz, int channels, std::int64_t expected_frames)
    : format_(format_for(path, expected_frames * channels)), output_(path) {
  SF_INFO info{0, rate_hz, channels, format_, 0, 0};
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
    writer.output_.file().write(writer.position_bytes_, data, bytes);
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

void SoundWriter::append(std::span<const float> samples) {
  const auto written = sf_write_float(handle_.get(), samples.data(), std::ssize(samples));
  rethrow_write_failure();
  // The FLAC encoder starts at the first write, and only then finds out what it cannot hold.
  if (written != std::ssize(samples) || sf_error(handle_.get()) != SF_ERR_NO_ERROR) {
    throw FileError("write", output_.file().name(), unfit_format);
  }
}

void SoundWriter::commit() {
  handle_.reset();  // Writes FLAC's last block, and the final header.
  rethrow_write_failure();
  output_.commit();
}

}  // namespace hopscope
