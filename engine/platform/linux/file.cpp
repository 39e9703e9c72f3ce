#include "engine/platform/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <poll.h>
#include <cstring>

namespace hopscope {
namespace {

struct stat status_of(const File& file) {
  struct stat status {};
  if (fstat(file.descriptor(), &status) != 0) throw_errno("read", file.name());
  return status;
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

bool may_write_in(const std::filesystem::path& folder) { return access(folder.c_str(), W_OK) == 0; }

void check_readable(const std::filesystem::path& path) {
  if (access(path.c_str(), R_OK) != 0) throw_errno("open", path.string());
}

File File::open(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for its writer with no way to cancel.
  Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (descriptor.get() < 0) throw_errno("open", path.string());
  File file(std::move(descriptor), path.string());
  if (S_ISDIR(status_of(file).st_mode)) throw FileError("open", file.name(), "it is a folder, not a file");
  return file;
}

std::optional<File> File::open_if_there(std::string path) {
  Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (descriptor.get() < 0) return std::nullopt;
  return File(std::move(descriptor), std::move(path));
}

File File::standard_input() { return {Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), "standard input"}; }

File File::temporary() {
  // /tmp comes last because it is often memory.
  const char* chosen = std::getenv("TMPDIR");
  for (const char* folder : {chosen != nullptr ? chosen : "/var/tmp", "/tmp"}) {
    std::string name = fmt::format("{}/hopscope-XXXXXX", folder);
    Descriptor descriptor(mkostemp(name.data(), O_CLOEXEC));
    if (descriptor.get() < 0) continue;
    unlink(name.c_str());
    return {std::move(descriptor), fmt::format("a temporary file in {}", folder)};
  }
  throw_errno("create", "a temporary file");
}

std::int64_t File::size() const { return status_of(*this).st_size; }

bool File::is_regular() const { return S_ISREG(status_of(*this).st_mode); }

bool File::is_pipe() const {
  const auto mode = status_of(*this).st_mode;
  return S_ISFIFO(mode) || S_ISSOCK(mode);
}

std::int64_t File::read_some(std::int64_t offset, void* data, std::int64_t bytes) const {
  std::int64_t done = 0;
  while (done < bytes) {
    const auto got = pread(descriptor(), static_cast<char*>(data) + done, bytes - done, offset + done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw_errno("read", name_);
    if (got > 0) done += got;
  }
  return done;
}

std::int64_t File::read_stream(void* data, std::int64_t bytes, const std::stop_token& stop) const {
  constexpr int patience_ms = 20;
  std::int64_t done = 0;
  while (done < bytes) {
    throw_if_stopped(stop);
    pollfd waiting{descriptor(), POLLIN, 0};
    if (poll(&waiting, 1, patience_ms) <= 0) continue;
    const auto got = read(descriptor(), static_cast<char*>(data) + done, bytes - done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR && errno != EAGAIN) throw_errno("read", name_);
    if (got > 0) done += got;
  }
  return done;
}

void File::write(std::int64_t offset, const void* data, std::int64_t bytes) const {
  for (std::int64_t done = 0; done < bytes;) {
    const auto put = pwrite(descriptor(), static_cast<const char*>(data) + done, bytes - done, offset + done);
    if (put < 0 && errno != EINTR) throw_errno("write", name_);
    if (put > 0) done += put;
  }
}

}  // namespace hopscope
