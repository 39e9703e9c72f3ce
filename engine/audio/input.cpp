#include "engine/audio/input.hpp"

#include <fmt/format.h>

#include "engine/audio/containers/chunks.hpp"
#include "engine/audio/decoders/decoder.hpp"
#include "engine/audio/decoders/flac_recording.hpp"
#include "engine/audio/measured/measured.hpp"
#include "engine/audio/metadata/recorder_gaps.hpp"
#include "engine/audio/metadata/time_clues.hpp"
#include "engine/audio/radio/radio.hpp"
#include "engine/audio/radio/sigmf_files.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/hash.hpp"
#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/source/placed_recording.hpp"
#include "engine/source/sample_store.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr std::int64_t block_samples = 1 << 16;

/// A pipe is copied to a temporary file, since headers are checked against the whole length.
std::shared_ptr<const File> open_seekable(const std::filesystem::path& path, const std::stop_token& stop) {
  File file = path == "-" ? File::standard_input() : File::open(path);
  if (file.is_regular()) return std::make_shared<File>(std::move(file));
  if (!file.is_pipe()) throw FileError("open", file.name(), "it is a terminal or device, not a file or pipe");
  auto copy = std::make_shared<File>(File::temporary());
  std::vector<char> block(1 << 20);
  for (std::int64_t size = 0, bytes = 1; bytes > 0; size += bytes) {
    bytes = file.read_stream(block.data(), std::ssize(block), stop);
    copy->write(size, block.data(), bytes);
  }
  copy->set_name(file.name());
  return copy;
}

Layout raw_layout(const std::shared_ptr<const File>& file, const PcmFormat& format) {
  const Source source{file, {0, file->size()}};
  source.check_stream(format.rate_hz, format.channels);
  FileInfo info{.format = "raw", .holds_iq = format.is_complex};
  if (source.range.size() % format.frame_bytes() != 0) {
    info.warn("The file ends inside a frame, so the format or channel count may be wrong.");
  }
  Layout layout = pcm_layout(source, info, format, {source.range});
  layout.exact_rate_hz = format.exact_rate_hz;
  return layout;
}

void warn_non_finite(std::int64_t count, FileInfo& info) {
  if (count == 1) info.warn("1 sample was NaN or infinite and reads as zero.");
  if (count > 1) info.warn(fmt::format("{} samples were NaN or infinite and read as zero.", count));
}

/// Settles the true rate, once all that the file says is in the input's info.
void settle_rate(double header_rate_hz, double exact_rate_hz, Input& input) {
  const Overrides overrides = input.spec.overrides_in_force();
  FileInfo& info = input.info;
  TimeBase& base = info.time_base;
  base.expansion = overrides.time_expansion.value_or(base.expansion);
  base.header_rate_hz = header_rate_hz;
  base.rate_hz = (exact_rate_hz > 0 ? exact_rate_hz : header_rate_hz) * base.expansion;
  if (base.rate_hz > limits::max_rate_hz) {
    throw UsageError({Setting{"time-expansion"}, fmt::format(" gives a sample rate of {} Hz, and the limit is {}.",
                                                             base.rate_hz, limits::max_rate_hz)});
  }

  check_track(overrides.audio_track.value_or(1), info.audio_tracks);
  if (info.audio_tracks > 1 && !overrides.audio_track)
    info.warn(fmt::format("The file has {} {}, and this is the first.", info.audio_tracks,
                          info.sigmf_meta ? "recordings as its tracks" : "audio tracks"));
}

/// Likewise the start.
void settle_start(Input& input) {
  FileInfo& info = input.info;
  find_start_time(input.spec.is_file() ? input.spec.path : "", info);
  info.stated_start = info.start;
  info.start = input.spec.overrides_in_force().corrected(info.stated_start);
}

void check_length(std::int64_t frames, const Source& source) {
  if (frames > limits::max_frames) source.refuse("its gaps make it longer than the limit of 2^42 samples");
}

/// Only what a FLAC file's header claims.
class ClaimedRecording final : public Recording {
 public:
  ClaimedRecording(double rate_hz, int channels, std::int64_t length, float full_scale)
      : Recording(rate_hz, channels), length_(length), full_scale_(full_scale) {}
  float full_scale_at(std::int64_t /*sample*/) const override { return full_scale_; }
  std::int64_t length() const override { return length_; }
  double flac_share() const override { return 1; }
  void read(Range /*range*/, float* /*out*/) const override { throw std::logic_error("A header has no samples."); }

 private:
  std::int64_t length_;
  float full_scale_;
};

/// Makes stored samples the input's recording: at their true rate, and with the gaps that their recorder has left out.
void place_stored(const std::shared_ptr<const Recording>& stored, const Layout& layout, const Source& source,
                  Input& input) {
  FileInfo& info = input.info;
  const int sample_bytes = layout.pcm ? layout.pcm->frame_bytes() / layout.pcm->channels : (layout.valid_bits + 7) / 8;
  if (!layout.harp_chunk.empty()) place_harp_stretches(layout.harp_chunk, *stored, sample_bytes, info);
  const TimeBase& base = info.time_base;
  if (base.placement.breaks().empty() && is_triggered(source.file->name(), stored->channels(), info))
    place_triggered_stretches(*stored, info, source.stop);
  settle_start(input);

  const bool is_in_place = stored->rate_hz() == base.rate_hz && base.placement.breaks().empty();
  input.recording = is_in_place ? stored : std::make_shared<PlacedRecording>(stored, base.rate_hz, base.placement);
  check_length(input.recording->length(), source);
}

/// Returns the samples as they are stored.
std::shared_ptr<PcmRecording> place_pcm(const Layout& layout, Input& input, const std::stop_token& stop) {
  auto recording = std::make_shared<PcmRecording>(layout.streams.front(), *layout.pcm,
                                                  layout.valid_bits > 1 ? full_scale_of_bits(layout.valid_bits) : 0);
  input.info = layout.info;
  if (const Splice& data = layout.streams.front(); data.ranges.size() == 1)
    input.info.bare_samples = {*layout.pcm, data.ranges.front().begin, data.file->size() - data.ranges.front().end};
  settle_rate(layout.pcm->rate_hz, layout.exact_rate_hz, input);
  place_stored(recording, layout, {layout.streams.front().file, {}, stop}, input);
  return recording;
}

/// A float file is checked for NaN only as far as takes no time. Further on, reading reports them.
void open_pcm(const Layout& layout, Input& input, const std::stop_token& stop, const LoadObserver& observer) {
  constexpr std::int64_t most_checked_samples = 1 << 24;
  const auto recording = place_pcm(layout, input, stop);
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

/// False for any other file.
bool open_measured(const Source& source, Input& input) {
  auto opened = measured::open(source, input.spec.overrides_in_force().rate_hz);
  if (!opened) return false;
  input.info = std::move(opened->info);
  input.info.takes_given_rate = true;
  input.info.holds_iq = false;
  settle_rate(opened->stored->rate_hz(), 0, input);
  settle_start(input);
  const TimeBase& base = input.info.time_base;
  input.recording = std::make_shared<PlacedRecording>(opened->stored, base.rate_hz, base.placement);
  return true;
}

/// What a folder's notes say of rates is for the measured data and IQ in it, and of time expansion for its sound.
void suit_to_its_kind(Layout& layout, InputSpec& spec) {
  if (auto& pcm = layout.pcm) pcm->is_complex = radio::is_iq(spec, layout.info, pcm->channels, pcm->rate_hz);
  if (layout.pcm && layout.pcm->is_complex) spec.noted.time_expansion.reset();
  if (layout.info.takes_given_rate) return;
  spec.noted.rate_hz.reset();
  if (spec.overrides.rate_hz) {
    throw UsageError({Setting{"rate"},
                      " is for measured data, headerless samples or a generated signal; a sound file "
                      "has its own, and is never resampled."});
  }
}

/// Nothing for measured data, which is read whole into the input.
std::optional<Layout> find_samples(const Source& source, Input& input) {
  InputSpec& spec = input.spec;
  std::optional<Layout> layout = spec.raw ? raw_layout(source.file, *spec.raw) : radio::layout_of(source, spec);
  if (!layout && open_measured(source, input)) return std::nullopt;
  if (!layout) layout = find_layout(source.file, source.stop);
  suit_to_its_kind(*layout, spec);
  return layout;
}

/// False where the decoder gave no samples.
bool decode(Decoder& decoder, const Layout& layout, const Source& source, Input& input, const LoadObserver& observer) {
  const std::stop_token& stop = source.stop;
  source.check_stream(decoder.rate_hz(), decoder.channels());
  settle_rate(decoder.rate_hz(), layout.exact_rate_hz, input);
  // A recorder's own gaps can be placed only among all of the samples, so such a file shows once it is decoded.
  const bool is_placed_last =
      !layout.harp_chunk.empty() || is_triggered(source.file->name(), decoder.channels(), input.info);
  if (!is_placed_last) settle_start(input);
  const auto store = std::make_shared<SampleStore>(decoder.rate_hz(), decoder.channels());
  const auto placed = std::make_shared<PlacedRecording>(store, input.info.time_base.rate_hz);
  store->set_full_scale(decoder.full_scale());
  input.recording = placed;
  std::vector<float> block(block_samples);
  std::int64_t non_finite = 0;
  try {
    while (const auto frames = decoder.read(block, input.info, stop)) {
      const auto samples = std::span(block).first(frames * decoder.channels());
      non_finite += zero_non_finite(samples);
      if (const std::int64_t gap = decoder.take_gap()) {
        check_length(placed->length() + gap, source);
        placed->append_gap(gap);
        // Version 1 of the label file counts time with all gaps closed up but FLAC's.
        if (!layout.is_flac && !is_placed_last)
          input.info.time_base.placement.add_break({store->length(), store->length()}, gap);
      }
      store->append(samples);
      if (observer && !is_placed_last) observer(input, decoder.progress());
      throw_if_stopped(stop);
    }
  } catch (...) {
    store->finish();  // An observer may keep what has been decoded.
    throw;
  }
  store->finish();
  if (is_placed_last) place_stored(placed, layout, source, input);
  input.info.awaits_gaps = false;
  warn_non_finite(non_finite, input.info);
  return store->length() > 0;
}

std::uint64_t identity_of_file(const std::filesystem::path& path) {
  const FileStamp stamp = FileStamp::of(path);
  const std::int64_t meta_ns = FileStamp::of(radio::sigmf_meta_path(path)).changed_ns;
  return stable_hash(
      fmt::format("{} {} {} {} {}", stamp.inode, stamp.size_bytes, stamp.modified_ns, stamp.changed_ns, meta_ns));
}

/// As open_input, but with I and Q as two real channels.
Input open_channels(const InputSpec& spec, const std::stop_token& stop, const LoadObserver& of_sound) {
  if (spec.array) {
    const char* const encoding = spec.array->is_int16() ? "16-bit PCM" : "32-bit float";
    return {spec,
            spec.array,
            {.format = "array", .encoding = encoding, .start = spec.overrides.corrected({}), .holds_iq = false}};
  }
  if (spec.synth)
    return {spec,
            synthesise(*spec.synth),
            {.format = "generated", .encoding = "32-bit float", .start = spec.overrides.corrected({})}};
  const auto file = open_seekable(spec.path, stop);
  const Source source{file, {0, file->size()}, stop};
  Input input{.spec = spec, .identity = identity_of_file(spec.path)};
  std::optional<Layout> found = find_samples(source, input);
  if (!found) return input;
  Layout& layout = *found;
  // IQ becomes another recording in the end, so it is not shown before that.
  const LoadObserver observer = (layout.pcm ? layout.pcm->is_complex : radio::may_be_iq(spec)) ? nullptr : of_sound;
  if (layout.pcm) {
    open_pcm(layout, input, stop, observer);
    return input;
  }
  if (auto decoder = open_decoder(layout)) {
    input.info = layout.info;
    if (layout.is_flac) {
      source.check_stream(decoder->rate_hz(), decoder->channels());
      settle_rate(decoder->rate_hz(), 0, input);
      if (const auto stored =
              open_flac_on_demand(layout.streams.front(), layout.claimed_frames, input.info.time_base.rate_hz, stop)) {
        place_stored(stored, layout, source, input);
        return input;
      }
      decoder = open_with_libflac(layout);
    }
    if (decode(*decoder, layout, source, input, observer)) return input;
  }

  input.info = layout.info;
  const auto ffmpeg = open_with_ffmpeg(source, spec.overrides_in_force().audio_track.value_or(1), input.info);
  if (!decode(*ffmpeg, layout, source, input, observer)) source.refuse("it has no samples");
  warn_of_length(layout.claimed_frames, input.recording->length(), input.info);
  return input;
}

/// Likewise for open_header.
std::optional<Input> open_header_of_channels(const InputSpec& spec, const std::stop_token& stop) {
  const auto file = open_seekable(spec.path, stop);
  const Source source{file, {0, file->size()}, stop};
  Input input{spec};
  std::optional<Layout> found = find_samples(source, input);
  if (!found) return input;
  Layout& layout = *found;
  if (layout.pcm) {
    place_pcm(layout, input, stop);
    return input;
  }

  const auto decoder = layout.is_flac && layout.claimed_frames > 0 ? open_decoder(layout) : nullptr;
  if (!decoder) return std::nullopt;
  if (is_triggered(file->name(), decoder->channels(), layout.info)) return std::nullopt;

  source.check_stream(decoder->rate_hz(), decoder->channels());
  input.info = layout.info;
  settle_rate(decoder->rate_hz(), 0, input);
  place_stored(std::make_shared<ClaimedRecording>(input.info.time_base.rate_hz, decoder->channels(),
                                                  layout.claimed_frames, full_scale_of_bits(layout.valid_bits)),
               layout, source, input);
  return input;
}

}  // namespace

Input open_input(const InputSpec& spec, const std::stop_token& stop, const LoadObserver& observer) {
  Input input = open_channels(spec, stop, observer);
  radio::settle(input);
  return input;
}

std::optional<Input> open_header(const InputSpec& spec, const std::stop_token& stop) {
  std::optional<Input> input = open_header_of_channels(spec, stop);
  if (input) radio::settle(*input);
  return input;
}

void find_all_gaps(const Recording& recording, const std::stop_token& stop) {
  const std::int64_t block_frames = 16 * block_samples / recording.frame_values();
  for (const Range part : doubtful_flac_frames(recording, stop)) {
    parallel_for(ceil_div(part.size(), block_frames), [&](std::int64_t block, int /*worker*/) {
      throw_if_stopped(stop);
      const std::int64_t first = part.begin + block * block_frames;
      std::vector<float> samples(block_frames * recording.frame_values());
      recording.read(part.within({first, first + block_frames}), samples.data());
    });
  }
}

}  // namespace hopscope
