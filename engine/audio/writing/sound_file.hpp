#pragma once

#include <sndfile.h>

#include <exception>

#include "engine/audio/bytes.hpp"

namespace hopscope {

/// libsndfile reading a Splice. One thread at a time.
class SoundFile {
 public:
  /// `raw` describes data without a header. Check is_open() afterwards.
  explicit SoundFile(Splice splice, SF_INFO raw = {});
  SoundFile(const SoundFile&) = delete;
  SoundFile& operator=(const SoundFile&) = delete;

  bool is_open() const { return handle_ != nullptr; }
  SNDFILE* handle() const { return handle_.get(); }
  /// Its frame count is only a claim.
  const SF_INFO& info() const { return info_; }
  std::int64_t bytes_consumed() const { return position_; }
  /// Call after each use of handle(): a failed read cannot be thrown through libsndfile.
  void rethrow_read_failure();

 private:
  static sf_count_t seek(sf_count_t offset, int whence, void* self);
  static sf_count_t read(void* data, sf_count_t bytes, void* self);

  Splice splice_;
  std::int64_t size_;
  std::int64_t position_ = 0;
  std::exception_ptr failure_;
  SF_INFO info_;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

/// A name for the sample encoding, or for the container, in a libsndfile format.
std::string encoding_name(int format);
std::string container_name(int format);

/// The largest magnitude that the encoding in a libsndfile format holds.
float full_scale_of(int format);

/// Sets NaN and infinities to zero, and counts them.
std::int64_t zero_non_finite(std::span<float> samples);

}  // namespace hopscope
