#pragma once

#include <filesystem>

#include "engine/audio/containers/layout.hpp"

/// Data from loggers, oscilloscopes and phones: tables of samples, NumPy arrays and MAT files.
namespace hopscope::measured {

/// The file does not say how fast it was sampled, or its times cannot be used.
class UnknownRate : public FileError {
 public:
  using Rows = std::vector<std::vector<std::string>>;
  UnknownRate(std::string_view file, std::string_view cause, Rows first_rows)
      : FileError("open", file, cause, FileFault::unknown_rate),
        first_rows_(std::make_shared<const Rows>(std::move(first_rows))) {}

  /// The headings, and then a few rows of numbers.
  const Rows& first_rows() const { return *first_rows_; }

 private:
  std::shared_ptr<const Rows> first_rows_;  // Copying an exception must not throw.
};

struct Opened {
  FileInfo info;  ///< Its time base has the gaps.
  std::shared_ptr<const Recording> stored;
};

/// Nothing for any other file. A given rate comes before the file's own. Throws UnknownRate, FileError or Cancelled.
std::optional<Opened> open(const Source& source, std::optional<double> given_rate_hz);

/// As against one of labels, by its first rows. Throws FileError.
bool is_table_of_samples(const std::filesystem::path& path);

}  // namespace hopscope::measured
