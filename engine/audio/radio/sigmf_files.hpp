#pragma once

#include <filesystem>

#include "engine/audio/containers/layout.hpp"

/// Where a SigMF recording's two parts are: in a pair of files, or in an archive.
namespace hopscope::radio {

/// Whether it ends in .sigmf, .sigmf-meta or .sigmf-data.
bool has_sigmf_name(const std::filesystem::path& path);
/// For either file of a pair. Any other path stays as it is.
std::filesystem::path sigmf_meta_path(const std::filesystem::path& path);
std::filesystem::path sigmf_data_path(const std::filesystem::path& path);
/// A pair is known by its data, so that its labels and notes are the same whichever file is opened.
std::filesystem::path own_path_of(const std::filesystem::path& path);

class SigmfFiles {
 public:
  /// `number` picks among an archive's recordings, from 1. Throws FileError, UsageError or Cancelled.
  SigmfFiles(const std::filesystem::path& path, int number, const std::stop_token& stop);

  const std::string& meta() const { return meta_; }
  const std::string& meta_name() const { return meta_name_; }
  /// The names of all in its archive.
  const std::vector<std::string>& recordings() const { return recordings_; }
  /// The file of this name beside the metadata, or without a name the pair's own. Nothing where it is not there.
  std::optional<Source> data(const std::string& name) const;

 private:
  std::filesystem::path meta_path_;  ///< Within the archive, if there is one.
  std::string meta_name_;
  std::string meta_;
  std::stop_token stop_;
  std::shared_ptr<const File> archive_;
  std::map<std::filesystem::path, Range> members_;
  std::vector<std::string> recordings_;
};

}  // namespace hopscope::radio
