#include "engine/audio/writing/sigmf_writer.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include "engine/platform/paths.hpp"

namespace hopscope {
namespace {

/// Without filling up a member that was left unfinished.
int drop_archive(archive* tar) {
  archive_write_fail(tar);
  return archive_write_free(tar);
}

}  // namespace

std::filesystem::path SigmfWriter::data_path_for(const std::filesystem::path& path) {
  if (radio::has_sigmf_name(path)) return radio::sigmf_data_path(path);
  if (!path.has_extension() && !is_standard_output(path)) return path_text(path) + ".sigmf-data";
  throw UsageError(fmt::format("IQ is saved as SigMF, so '{}' must end in .sigmf-meta, or in .sigmf for an archive.",
                               path.string()));
}

SigmfWriter::SigmfWriter(const std::filesystem::path& path, const radio::SigmfSubject& subject, std::int64_t values)
    : data_(data_path_for(path)), tar_(nullptr, drop_archive) {
  const std::string meta = radio::sigmf_meta_for(subject);
  if (path.extension() != ".sigmf") {
    meta_.emplace(radio::sigmf_meta_path(data_path_for(path))).append(meta);
    return;
  }
  const std::string name = fmt::format("{0}/{0}", path.stem().string());
  start_archive();
  start_member(name + ".sigmf-meta", std::ssize(meta));
  check(archive_write_data(tar_.get(), meta.data(), meta.size()));
  start_member(name + ".sigmf-data", values * std::int64_t{sizeof(float)});
}

void SigmfWriter::start_archive() {
  const auto write = [](archive* /*tar*/, void* self, const void* bytes, std::size_t count) -> la_ssize_t {
    auto& writer = *static_cast<SigmfWriter*>(self);
    try {
      writer.data_.append(bytes, count);
      return static_cast<la_ssize_t>(count);
    } catch (...) {
      writer.failure_ = std::current_exception();
      return -1;
    }
  };
  tar_.reset(archive_write_new());
  check(archive_write_set_format_pax_restricted(tar_.get()));
  check(archive_write_open(tar_.get(), this, nullptr, write, nullptr));
}

void SigmfWriter::start_member(const std::string& name, std::int64_t bytes) {
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_size(entry.get(), bytes);
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  archive_entry_set_perm(entry.get(), 0644);
  check(archive_write_header(tar_.get(), entry.get()));
}

void SigmfWriter::check(std::int64_t status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status < ARCHIVE_WARN) throw FileError("write", data_.file().name(), "the archive could not be made");
}

void SigmfWriter::append(std::span<const float> values) {
  if (tar_) return check(archive_write_data(tar_.get(), values.data(), values.size_bytes()));
  data_.append(values.data(), values.size_bytes());
}

void SigmfWriter::commit() {
  if (tar_) check(archive_write_close(tar_.get()));
  data_.commit();
  if (meta_) meta_->commit();
}

}  // namespace hopscope
