#include "engine/audio/writing/sound_file.hpp"

#include <cmath>
#include <limits>
#include <mutex>

#include "engine/platform/process_mutex.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {
namespace {

std::string format_name(int format) {
  SF_FORMAT_INFO info{format, nullptr, nullptr};
  return sf_command(nullptr, SFC_GET_FORMAT_INFO, &info, sizeof info) == 0 ? info.name : "unknown";
}

}  // namespace

SoundFile::SoundFile(Splice splice, SF_INFO raw) : splice_(std::move(splice)), size_(splice_.size()), info_(raw) {
  SF_VIRTUAL_IO io{[](void* self) -> sf_count_t { return static_cast<SoundFile*>(self)->size_; }, seek, read, nullptr,
                   [](void* self) -> sf_count_t { return static_cast<SoundFile*>(self)->position_; }};
  static ProcessMutex opening;  // libsndfile reports a failed open through globals.
  const std::scoped_lock lock(opening);
  handle_.reset(sf_open_virtual(&io, SFM_READ, &info_, this));
  rethrow_read_failure();
}

void SoundFile::rethrow_read_failure() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

sf_count_t SoundFile::seek(sf_count_t offset, int whence, void* self) {
  auto& file = *static_cast<SoundFile*>(self);
  const std::int64_t base = whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? file.position_ : file.size_);
  return file.position_ = base + std::clamp<std::int64_t>(offset, -base, file.size_ - base);
}

sf_count_t SoundFile::read(void* data, sf_count_t bytes, void* self) {
  auto& file = *static_cast<SoundFile*>(self);
  bytes = std::clamp<sf_count_t>(bytes, 0, file.size_ - file.position_);
  try {
    file.splice_.read(file.position_, data, bytes);
  } catch (...) {
    file.failure_ = std::current_exception();
    return 0;
  }
  file.position_ += bytes;
  return bytes;
}

std::string encoding_name(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return "8-bit PCM";
    case SF_FORMAT_PCM_16: return "16-bit PCM";
    case SF_FORMAT_PCM_24: return "24-bit PCM";
    case SF_FORMAT_PCM_32: return "32-bit PCM";
    case SF_FORMAT_FLOAT: return "32-bit float";
    case SF_FORMAT_DOUBLE: return "64-bit float";
    default: return format_name(format & SF_FORMAT_SUBMASK);
  }
}

float full_scale_of(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_DPCM_8: return full_scale_of_bits(8);
    case SF_FORMAT_DWVW_12: return full_scale_of_bits(12);
    case SF_FORMAT_ALAC_20: return full_scale_of_bits(20);
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_DWVW_24:
    case SF_FORMAT_ALAC_24: return full_scale_of_bits(24);
    case SF_FORMAT_ULAW: return 32124.0F / 32768;
    case SF_FORMAT_ALAW: return 32256.0F / 32768;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32:
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE: return 1;
    default: return full_scale_of_bits(16);
  }
}

std::string container_name(int format) {
  const auto name = format_name(format & SF_FORMAT_TYPEMASK);
  return name.substr(0, name.find(" ("));
}

std::int64_t zero_non_finite(std::span<float> samples) {
  std::int64_t count = 0;
  for (float& sample : samples) {
    const bool finite = std::abs(sample) <= std::numeric_limits<float>::max();
    count += finite ? 0 : 1;
    sample = finite ? sample : 0;
  }
  return count;
}

}  // namespace hopscope
