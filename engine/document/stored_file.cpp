#include "engine/document/stored_file.hpp"

#include <chrono>

#include "engine/labels/true_labels.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t block_bytes = 1 << 18;

/// FAT keeps times to two seconds, so for that long a file can change again and keep its stamp.
constexpr double coarsest_file_time_ms = 2500;

/// It is never stored, so the library's fast hash will do.
std::uint64_t fingerprint_of(const File& file, const std::stop_token& stop) {
  constexpr std::uint64_t odd_multiplier = 0x9E3779B97F4A7C15U;
  const std::int64_t size_bytes = file.size();
  std::uint64_t fingerprint = 0;
  for (std::int64_t offset = 0; offset < size_bytes; offset += block_bytes) {
    throw_if_stopped(stop);
    const std::string block = file.read_text(offset, std::min(block_bytes, size_bytes - offset));
    fingerprint = fingerprint * odd_multiplier + std::hash<std::string>()(block);
  }
  return fingerprint;
}

}  // namespace

void StoredFile::note_stamp() {
  const FileStamp stamp = FileStamp::of(path_);
  if (std::exchange(stamp_, stamp) != stamp) since_stamp_changed_ = {};
  // A file server's clock may differ from ours, so only a time long ago shows that the file is not new.
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(stamp.modified_ns);
  stamp_is_proof_ =
      !stamp.exists || age > std::chrono::minutes(10) || since_stamp_changed_.elapsed_ms() > coarsest_file_time_ms;
}

bool StoredFile::may_have_changed() const { return !stamp_is_proof_ || FileStamp::of(path_) != stamp_; }

bool StoredFile::reread(const std::stop_token& stop) {
  note_stamp();
  const bool would_be_proof = std::exchange(stamp_is_proof_, false);  // A failed read is tried again.
  std::optional<File> file;
  try {
    file = File::open(path_);
  } catch (const FileError& error) {
    if (error.fault() != FileFault::missing) throw;
    stamp_is_proof_ = would_be_proof;
    return false;
  }

  const std::uint64_t fingerprint = fingerprint_of(*file, stop);
  if (fingerprint != fingerprint_) {
    const std::string text = to_utf8(file->read_all(stop));
    stamp_is_proof_ = would_be_proof;  // Bytes that do not parse will not do so next time.
    content_ =
        on_time_base(parse_label_file(text, file->name(), stop, content_.list.get()), time_base_, content_.list.get());
    fingerprint_ = fingerprint;
  }
  stamp_is_proof_ = would_be_proof;
  return true;
}

void StoredFile::replace(LabelFile content, const std::stop_token& stop, const Progress& progress) {
  constexpr double usual_bytes_per_label = 200;
  const double expected_bytes = usual_bytes_per_label * static_cast<double>(content.list->entries.size() + 1);

  content.time_expansion = time_base_.expansion;
  content.center_hz = time_base_.center_hz;
  OutputFile output(path_);
  double written_bytes = 0;
  write_label_file(content, [&](std::string_view piece) {
    throw_if_stopped(stop);
    output.append(piece);
    written_bytes += static_cast<double>(piece.size());
    progress.report(std::min(1.0, written_bytes / expected_bytes));
  });
  const std::uint64_t fingerprint = fingerprint_of(output.file(), stop);
  output.commit(OutputFile::Durability::synced);

  content_ = std::move(content);
  fingerprint_ = fingerprint;
  note_stamp();
}

void StoredFile::remove() {
  std::error_code error;
  std::filesystem::remove(path_, error);
  if (error) throw FileError("remove", path_.string(), to_lower(error.message()));
  // If it came back after a power cut, its edits would be merged a second time, over newer ones.
  sync_folder(path_.parent_path());
  content_ = {};
  fingerprint_.reset();
  note_stamp();
}

}  // namespace hopscope
