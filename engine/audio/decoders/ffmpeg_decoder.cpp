#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <deque>
#include <map>

#include "engine/audio/decoders/decoder.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"
#include "engine/platform/child.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/platform/process.hpp"

namespace hopscope {
namespace {

/// The program may read containers only: no playlist or script that could name other files or addresses.
std::vector<std::string> command(const char* program, const std::string& input_name, const std::string& more) {
  const std::string line = fmt::format(
      "{} -v error -protocol_whitelist file -format_whitelist "
      "mov,matroska,ogg,flac,wav,w64,aiff,caf,au,aac,mp3,avi,asf,flv,amr,wv,ape,tta,dsf,mpeg,mpegts,ac3,eac3,mxf -i",
      program);
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) words.emplace_back(word);
  words.push_back(input_name);
  for (const std::string_view word : split(more, ' ')) words.emplace_back(word);
  return words;
}

/// Follows ffmpeg's list of the frames that it decodes, and finds where their timestamps jump ahead.
class Timestamps {
 public:
  struct Jump {
    std::int64_t after_frames;
    std::int64_t gap_frames;
  };

  const File& list() const { return list_; }
  /// How many frames the list has told of so far.
  std::int64_t known_frames() const { return known_frames_; }
  std::deque<Jump>& jumps() { return jumps_; }

  void catch_up(int rate_hz, int channels) {
    const std::string text = list_.read_text(read_bytes_, list_.size() - read_bytes_);
    const std::string_view whole_lines = std::string_view(text).substr(0, text.rfind('\n') + 1);
    read_bytes_ += std::ssize(whole_lines);
    for (const auto line : split(whole_lines, '\n')) {
      const auto cells = split(line, ',');  // The stream, two timestamps, the duration and the bytes.
      if (line.starts_with('#') || cells.size() < 5) continue;
      note(to_number(cells[2]).value_or(0), rate_hz);
      known_frames_ += std::llround(to_number(cells[4]).value_or(0)) / channels;
    }
  }

 private:
  /// Timestamps jitter, and a sound card's clock drifts against the container's. Only a sudden step is a gap.
  void note(double position, int rate_hz) {
    constexpr double least_gap_s = 0.03;
    const double lead = position - static_cast<double>(known_frames_);
    const double step = lead - lead_;
    if (step > least_gap_s * rate_hz && position < static_cast<double>(limits::max_frames))
      jumps_.push_back({known_frames_, std::llround(step)});
    // One that comes too early, and is followed by one on time, must not make a gap.
    lead_ = step < -least_gap_s * rate_hz ? lead_ : lead;
  }

  File list_ = File::temporary();
  std::int64_t read_bytes_ = 0;
  std::int64_t known_frames_ = 0;
  double lead_ = 0;
  std::deque<Jump> jumps_;
};

/// The bits of each audio track's samples; 0 for one that has no fixed number.
std::vector<int> read_tracks(const Child& probe, const std::stop_token& stop) {
  std::string text(1 << 16, '\0');
  text.resize(probe.has_started() ? probe.output().read_stream(text.data(), std::ssize(text), stop) : 0);

  std::map<double, int> bits_by_index;  // The tracks of a transport stream are listed twice.
  double index = 0;
  for (const auto line : split(text, '\n')) {
    const double value = to_number(line.substr(line.find('=') + 1)).value_or(0);
    if (line.starts_with("index=")) bits_by_index.try_emplace(index = value, 0);
    if (line.starts_with("bits_per_") && value >= 8 && value <= 32) bits_by_index[index] = static_cast<int>(value);
  }

  std::vector<int> bits;
  bits.reserve(bits_by_index.size());
  for (const auto& track : bits_by_index) bits.push_back(track.second);
  return bits;
}

/// Left to itself, ffmpeg closes up a transport stream's jumps of over ten seconds.
constexpr const char* ffmpeg_keeping_jumps = "ffmpeg -dts_delta_threshold 1e9";

/// The samples come in Sun's AU format, whose header needs no length. The list is of 8-bit copies, which are cheap.
class FfmpegDecoder final : public Decoder {
 public:
  FfmpegDecoder(const Source& source, int track, FileInfo& info)
      : input_name_("file:" + Child::path_of_input(*source.file)),
        ffmpeg_(command(ffmpeg_keeping_jumps, input_name_,
                        fmt::format("-nostdin -map 0:a:{0} -c:a pcm_u8 -flush_packets 1 -f framecrc pipe:3 "
                                    "-map 0:a:{0} -map_metadata -1 -c:a pcm_f32be -f au pipe:1",
                                    track - 1)),
                *source.file, messages_, &timestamps_.list()) {
    if (!ffmpeg_.has_started()) {
      source.refuse(
          fmt::format("this {} file needs the ffmpeg program, or is damaged; install ffmpeg ({}) and try again",
                      info.format, install_command("ffmpeg")));
    }
    const File ignored = File::temporary();
    const Child probe(command("ffprobe", input_name_,
                              "-select_streams a -show_entries stream=index,bits_per_sample,bits_per_raw_sample"),
                      *source.file, ignored);
    const std::vector<int> bits_of_tracks = read_tracks(probe, source.stop);
    const auto tracks = static_cast<int>(bits_of_tracks.size());
    if (tracks > 0) check_track(track, tracks);
    if (tracks > 0 && bits_of_tracks[track - 1] > 0) full_scale_ = full_scale_of_bits(bits_of_tracks[track - 1]);
    info.audio_tracks = std::max(track, tracks);
    read_header(source, info.format);
  }

  std::int64_t read(std::span<float> samples, FileInfo& info, const std::stop_token& stop) override {
    // Samples wait here until their timestamps are known. Waiting for those instead could block both programs.
    while (!has_ended_ && (waiting_.empty() || timestamps_.known_frames() <= given_frames_)) receive(info, stop);

    auto& jumps = timestamps_.jumps();
    gap_frames_ = 0;
    for (; !jumps.empty() && jumps.front().after_frames <= given_frames_; jumps.pop_front())
      gap_frames_ += jumps.front().gap_frames;

    std::int64_t frames = std::min(std::ssize(samples), std::ssize(waiting_)) / channels_;
    if (!has_ended_) frames = std::min(frames, timestamps_.known_frames() - given_frames_);
    if (!jumps.empty()) frames = std::min(frames, jumps.front().after_frames - given_frames_);
    std::copy_n(waiting_.begin(), frames * channels_, samples.begin());
    waiting_.erase(waiting_.begin(), waiting_.begin() + frames * channels_);
    given_frames_ += frames;
    return frames;
  }

 private:
  void read_header(const Source& source, const std::string& format) {
    std::string header(24, '\0');
    if (ffmpeg_.output().read_stream(header.data(), 24, source.stop) < 24 || !header.starts_with(".snd")) {
      ffmpeg_.wait();
      const auto message = first_message();
      if (message.find("matches no streams") != std::string::npos) source.refuse("it has no audio track");
      source.refuse(fmt::format("this {} file is damaged or cut off (ffmpeg says: {})", format, message));
    }
    source.check_stream(static_cast<std::int64_t>(big_endian(header, 16, 4)),
                        static_cast<std::int64_t>(big_endian(header, 20, 4)));
    rate_hz_ = static_cast<int>(big_endian(header, 16, 4));
    channels_ = static_cast<int>(big_endian(header, 20, 4));
    std::string rest(std::clamp<std::uint64_t>(big_endian(header, 4, 4), 24, 1 << 16) - 24, '\0');
    ffmpeg_.output().read_stream(rest.data(), std::ssize(rest), source.stop);
  }

  void receive(FileInfo& info, const std::stop_token& stop) {
    constexpr std::int64_t block_samples = 1 << 16;
    const std::int64_t frame_bytes = std::int64_t{4} * channels_;
    std::vector<std::uint32_t> words(block_samples);
    const auto frames =
        ffmpeg_.output().read_stream(words.data(), block_samples / channels_ * frame_bytes, stop) / frame_bytes;
    for (const std::uint32_t word : std::span(words).first(frames * channels_))
      waiting_.push_back(
          std::bit_cast<float>(std::endian::native == std::endian::little ? __builtin_bswap32(word) : word));

    has_ended_ = frames == 0;
    if (has_ended_ && (!ffmpeg_.wait() || !first_message().empty())) {
      info.warn(fmt::format("The file is damaged or truncated; what could be decoded was read (ffmpeg says: {}).",
                            first_message()));
    }
    timestamps_.catch_up(rate_hz_, channels_);
  }

  std::string first_message() const {
    const auto text = to_utf8(messages_.read_text(0, 400));
    auto line = trim(split(text, '\n').front());
    if (line.starts_with('[')) line.remove_prefix(line.find(']') + 1);
    if (line.starts_with(input_name_ + ':')) line.remove_prefix(input_name_.size() + 1);
    return std::string(trim(line));
  }

  std::string input_name_;  ///< As ffmpeg knows it.
  File messages_ = File::temporary();
  Timestamps timestamps_;
  Child ffmpeg_;
  std::vector<float> waiting_;
  std::int64_t given_frames_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void check_track(int track, int tracks) {
  if (track <= tracks) return;
  throw UsageError({Setting{"audio-track"}, fmt::format(" {} does not exist: the file has {} audio track{}.", track,
                                                        tracks, tracks == 1 ? "" : "s")});
}

std::unique_ptr<Decoder> open_with_ffmpeg(const Source& source, int track, FileInfo& info) {
  info.encoding = "decoded by ffmpeg";
  info.awaits_gaps = true;
  return std::make_unique<FfmpegDecoder>(source, track, info);
}

}  // namespace hopscope
