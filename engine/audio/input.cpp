#include "engine/audio/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "engine/audio/chunks.hpp"
#include "engine/audio/decoder.hpp"
#include "engine/audio/flac_recording.hpp"
#include "engine/audio/sample_store.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t block_samples = 1 << 16;

/// A pipe is copied to a temporary file, since headers are checked against the whole length.
std::shared_ptr<const File> open_seekable(const std::filesystem::path& path, const std::stop_token& stop) {
  File file =
      path == "-" ? File(Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), "standard input") : File::open(path);
  if (file.is_regular()) return std::make_shared<File>(std::move(file));
  if (!file.is_pipe()) throw FileError("open", file.name(), "it is a terminal or device, not a file or pipe");
  const File copy = File::temporary();
  std::vector<char> block(1 << 20);
  for (std::int64_t size = 0, bytes = 1; bytes > 0; size += bytes) {
    bytes = read_pipe(file, block.data(), std::ssize(block), stop);
    copy.write(size, block.data(), bytes);
  }
  return std::make_shared<File>(Descriptor(fcntl(copy.descriptor(), F_DUPFD_CLOEXEC, 3)), file.name());
}

Layout raw_layout(const std::shared_ptr<const File>& file, const PcmFormat& format) {
  const Source source{file, {0, file->size()}};
  source.check_stream(format.rate_hz, format.channels);
  FileInfo info{"raw"};
  if (source.range.size() % format.frame_bytes() != 0) {
    info.warn("The file ends inside a frame, so the format or channel count may be wrong.");
  }
  return pcm_layout(source, info, format, {source.range});
}

void warn_non_finite(std::int64_t count, FileInfo& info) {
  if (count == 1) info.warn("1 sample was NaN or infinite and reads as zero.");
  if (count > 1) info.warn(fmt::format("{} samples were NaN or infinite and read as zero.", count));
}

/// A float file is checked for NaN only as far as takes no time. Further on, reading reports them.
void open_pcm(const Layout& layout, Input& input, const std::stop_token& stop, const LoadObserver& observer) {
  constexpr std::int64_t most_checked_samples = 1 << 24;
  const auto recording = std::make_shared<PcmRecording>(layout.streams.front(), *layout.pcm);
  input.recording = recording;
  input.info = layout.info;
  if (!layout.pcm->is_float()) return;

  std::vector<float> block(block_samples);
  const auto block_frames = block_samples / recording->channels();
  const Range checked{0, std::min(recording->length(), most_checked_samples / recording->channels())};
  std::int64_t non_finite = 0;
  for (auto at = checked.begin; at < checked.end; at += block_frames) {
    throw_if_stopped(stop);
    non_finite += recording->read_counting(checked.within({at, at + block_frames}), block.data());
    if (non_finite > 0) recording->expect_non_finite();
    if (observer) observer(input, static_cast<double>(at) / static_cast<double>(checked.end));
  }
  if (non_finite > 0 && checked.end < recording->length()) {
    input.info.warn(fmt::format("Some samples are NaN or infinite and read as zero: {} in the first {:.0f} s.",
                                non_finite, static_cast<double>(checked.end) / recording->rate_hz()));
  } else {
    warn_non_finite(non_finite, input.info);
  }
}

/// False where the decoder gave no samples.
bool decode(Decoder& decoder, const Source& source, Input& input, const std::stop_token& stop,
            const LoadObserver& observer) {
  source.check_stream(decoder.rate_hz(), decoder.channels());
  const auto store = std::make_shared<SampleStore>(decoder.rate_hz(), decoder.channels());
  input.recording = store;
  std::vector<float> block(block_samples);
  std::int64_t non_finite = 0;
  try {
    while (const auto frames = decoder.read(block, input.info, stop)) {
      const auto samples = std::span(block).first(frames * decoder.channels());
      non_finite += zero_non_finite(samples);
      store->append(samples);
      if (observer) observer(input, decoder.progress());
      throw_if_stopped(stop);
    }
  } catch (...) {
    store->finish();  // An observer may keep what has been decoded.
    throw;
  }
  store->finish();
  warn_non_finite(non_finite, input.info);
  return store->length() > 0;
}

}  // namespace

std::string InputSpec::name() const {
  if (synth) return fmt::format("Generated: {}", describe(*synth));
  if (is_live()) return "Live input";
  return path == "-" ? "standard input" : to_utf8(path.filename().string());
}

std::vector<std::string> InputSpec::arguments() const {
  if (synth) return to_arguments(*synth);
  std::vector<std::string> words{is_file() ? std::filesystem::absolute(path).lexically_normal().string() : "-"};
  if (raw) {
    words.insert(words.end(), {"--raw-format", raw_format_name(*raw), "--rate", std::to_string(raw->rate_hz),
                               "--channels", std::to_string(raw->channels)});
  }
  return words;
}

Input open_input(const InputSpec& spec, const std::stop_token& stop, const LoadObserver& observer) {
  if (spec.synth) return {spec, synthesise(*spec.synth), {"generated", "32-bit float"}};
  const auto file = open_seekable(spec.path, stop);
  Layout layout = spec.raw ? raw_layout(file, *spec.raw) : find_layout(file, stop);
  Input input{spec};
  if (layout.pcm) {
    open_pcm(layout, input, stop, observer);
    return input;
  }
  const Source source{file, {}};
  if (const auto decoder = open_with_sndfile(layout)) {
    input.info = layout.info;
    if (layout.is_flac) {
      source.check_stream(decoder->rate_hz(), decoder->channels());
      input.recording = open_flac_on_demand(layout.streams.front(), layout.claimed_frames, stop);
      if (input.recording) return input;
    }
    if (decode(*decoder, source, input, stop, observer)) return input;
  }
  input.info = layout.info;
  if (!decode(*open_with_ffmpeg(file, input.info, stop), source, input, stop, observer))
    source.refuse("it has no samples");
  if (layout.claimed_frames > 0 && layout.claimed_frames != input.recording->length()) {
    input.info.warn(fmt::format("The header counts {} frames but the file holds {}; those were read.",
                                layout.claimed_frames, input.recording->length()));
  }
  return input;
}

}  // namespace hopscope
