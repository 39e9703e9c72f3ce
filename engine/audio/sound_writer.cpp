#include "engine/audio/sound_writer.hpp"

#include <fmt/core.h>

#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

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
  handle_.reset(sf_open_fd(output_.file().descriptor(), SFM_WRITE, &info, SF_FALSE));
  if (!handle_) {
    const bool system_error = sf_error(nullptr) == SF_ERR_SYSTEM;
    throw_file_error("write", path.string(),
                     system_error ? sf_strerror(nullptr) : "that format cannot hold this rate or channel count");
  }
  sf_command(handle_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
  sf_command(handle_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);  // It holds the time of writing.
}

void SoundWriter::append(std::span<const float> samples) {
  errno = 0;
  if (sf_write_float(handle_.get(), samples.data(), std::ssize(samples)) != std::ssize(samples) ||
      sf_error(handle_.get()) != SF_ERR_NO_ERROR) {
    if (errno == 0) errno = EIO;
    throw_errno("write", output_.file().name());
  }
}

void SoundWriter::commit() {
  errno = 0;
  // Closing writes FLAC's last block, and does not report a failure to.
  if (sf_close(handle_.release()) != 0 || errno == ENOSPC || errno == EFBIG || errno == EDQUOT) {
    throw_errno("write", output_.file().name());
  }
  output_.commit();
}

}  // namespace hopscope
