#pragma once

#include <memory>
#include <span>

#include "engine/audio/radio/sigmf.hpp"
#include "engine/platform/output_file.hpp"

struct archive;

namespace hopscope {

/// Writes 32-bit floats as a SigMF recording, whole or not at all: an archive for .sigmf, and a pair of files for
/// .sigmf-meta, .sigmf-data or a name without an extension.
class SigmfWriter {
 public:
  /// Exactly so many values must follow. Throws UsageError for another extension, and FileError.
  SigmfWriter(const std::filesystem::path& path, const radio::SigmfSubject& subject, std::int64_t values);
  SigmfWriter(const SigmfWriter&) = delete;
  SigmfWriter& operator=(const SigmfWriter&) = delete;

  /// The one that holds the samples.
  static std::filesystem::path data_path_for(const std::filesystem::path& path);

  void append(std::span<const float> values);
  void commit();

 private:
  void start_archive();
  void start_member(const std::string& name, std::int64_t bytes);
  void check(std::int64_t status) const;

  OutputFile data_;
  std::optional<OutputFile> meta_;  ///< For a pair.
  std::exception_ptr failure_;      ///< A failed write cannot be thrown through libarchive.
  std::unique_ptr<archive, int (*)(archive*)> tar_;
};

}  // namespace hopscope
