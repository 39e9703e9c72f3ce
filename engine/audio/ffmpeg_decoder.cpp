#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <csignal>

#include "engine/audio/decoder.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

/// Containers only: no playlist or script that could name other files or addresses.
constexpr const char* allowed_formats =
    "mov,matroska,ogg,flac,wav,w64,aiff,caf,au,aac,mp3,avi,asf,flv,amr,wv,ape,tta,dsf,mpeg,mpegts,ac3,eac3";

/// A running program, killed if it has not been waited for.
class Child {
 public:
  /// Returns errno's value for a failure, or 0.
  int start(std::vector<std::string> words, int input, int output, int errors) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (auto& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) pid_ = 0;
    return error;
  }
  /// Whether it succeeded.
  bool wait() {
    int status = 0;
    while (pid_ > 0 && waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status == 0;
  }

  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid_ > 0) kill(pid_, SIGKILL);
    wait();
  }

 private:
  pid_t pid_ = 0;
};

/// ffmpeg gets the open file, never its name, and answers in Sun's AU format, whose header needs no length.
class FfmpegDecoder final : public Decoder {
 public:
  FfmpegDecoder(const Source& source, const std::string& format, const std::stop_token& stop) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("decode", source.file->name());
    samples_.emplace(Descriptor(ends[0]), source.file->name());
    const int error = child_.start(
        {"ffmpeg", "-nostdin", "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", allowed_formats, "-i",
         "file:/dev/stdin", "-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32be", "-f", "au", "pipe:1"},
        source.file->descriptor(), Descriptor(ends[1]).get(), messages_.descriptor());
    if (error != 0) {
      source.refuse(
          fmt::format("this {} file needs the ffmpeg program, or is damaged; install ffmpeg "
                      "(sudo apt install ffmpeg) and try again",
                      format));
    }
    std::string header(24, '\0');
    if (read_pipe(*samples_, header.data(), 24, stop) < 24 || !header.starts_with(".snd")) {
      child_.wait();
      const auto message = first_message();
      if (message.find("matches no streams") != std::string::npos) source.refuse("it has no audio track");
      source.refuse(fmt::format("this {} file is damaged or cut off (ffmpeg says: {})", format, message));
    }
    source.check_stream(static_cast<std::int64_t>(big_endian(header, 16, 4)),
                        static_cast<std::int64_t>(big_endian(header, 20, 4)));
    rate_hz_ = static_cast<int>(big_endian(header, 16, 4));
    channels_ = static_cast<int>(big_endian(header, 20, 4));
    std::string rest(std::clamp<std::uint64_t>(big_endian(header, 4, 4), 24, 1 << 16) - 24, '\0');
    read_pipe(*samples_, rest.data(), std::ssize(rest), stop);
  }

  std::int64_t read(std::span<float> samples, FileInfo& info, const std::stop_token& stop) override {
    const std::int64_t frame_bytes = std::int64_t{4} * channels_;
    const auto frames =
        read_pipe(*samples_, samples.data(), std::ssize(samples) / channels_ * frame_bytes, stop) / frame_bytes;
    if constexpr (std::endian::native == std::endian::little) {
      for (float& sample : samples)
        sample = std::bit_cast<float>(__builtin_bswap32(std::bit_cast<std::uint32_t>(sample)));
    }
    if (frames == 0 && (!child_.wait() || messages_.size() > 0)) {
      info.warn(fmt::format("The file is damaged or truncated; what could be decoded was read (ffmpeg says: {}).",
                            first_message()));
    }
    return frames;
  }

 private:
  std::string first_message() const {
    const auto text = to_utf8(messages_.read_text(0, 400));
    auto line = trim(split(text, '\n').front());
    if (line.starts_with('[')) line.remove_prefix(line.find(']') + 1);
    if (line.starts_with("file:/dev/stdin:")) line.remove_prefix(16);
    return std::string(trim(line));
  }

  File messages_ = File::temporary();
  std::optional<File> samples_;
  Child child_;
};

}  // namespace

std::int64_t read_pipe(const File& pipe, void* data, std::int64_t bytes, const std::stop_token& stop) {
  constexpr int patience_ms = 20;
  std::int64_t done = 0;
  while (done < bytes) {
    throw_if_stopped(stop);
    pollfd waiting{pipe.descriptor(), POLLIN, 0};
    if (poll(&waiting, 1, patience_ms) <= 0) continue;
    const auto got = read(pipe.descriptor(), static_cast<char*>(data) + done, bytes - done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR && errno != EAGAIN) throw_errno("read", pipe.name());
    if (got > 0) done += got;
  }
  return done;
}

std::unique_ptr<Decoder> open_with_ffmpeg(const std::shared_ptr<const File>& file, FileInfo& info,
                                          const std::stop_token& stop) {
  info.encoding = "decoded by ffmpeg";
  return std::make_unique<FfmpegDecoder>(Source{file, {}}, info.format, stop);
}

}  // namespace hopscope
