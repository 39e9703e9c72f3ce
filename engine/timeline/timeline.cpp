#include "engine/timeline/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/audio/radio/sigmf_files.hpp"
#include "engine/base/limits.hpp"
#include "engine/keeping/recording_place.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/per_thread.hpp"
#include "engine/platform/process.hpp"
#include "engine/platform/read_ahead.hpp"
#include "engine/source/origin.hpp"

namespace hopscope {
namespace {

/// Each thread of a scan works on a few.
std::size_t most_open_files() { return std::clamp(6 * core_count(), 48, 192); }
constexpr std::int64_t most_decoded_bytes = std::int64_t{384} << 20;

}  // namespace

struct Timeline::OpenFile {
  std::size_t segment = 0;
  /// Set while a thread may use it again without asking for it. See `file_to_decode`.
  std::atomic<const Timeline*> is_ready_for = nullptr;
  std::int64_t decoded_bytes = 0;  ///< At most.
  std::once_flag opening;
  std::shared_ptr<const Input> input;
  std::mutex mutex;
  SharedGaps adopted_gaps;
};

Timeline::Timeline(std::vector<FileFacts> files, const InputSpec& spec, Others others, Gains gains)
    : Recording(files.front().frequencies(), files.front().channels, files.front().titles),
      raw_(spec.raw),
      others_(std::move(others)),
      closes_gaps_(spec.timeline && spec.timeline->closes_gaps),
      start_(files.front().start) {
  place(std::move(files));
  compare_calibrations();
  if (gains == Gains::as_recorded || !calibrations_ || !shared_calibration_) return;

  std::vector<FileFacts> same_files;
  same_files.reserve(segments_.size());
  for (const Segment& segment : segments_) same_files.push_back(segment.file);
  unscaled_ = std::make_shared<const Timeline>(std::move(same_files), spec, Others(), Gains::as_recorded);
  even_out_gains();
}

/// Calibrations that differ only in gain share the least sensitive one, so that no sample grows past full scale.
void Timeline::compare_calibrations() {
  const SharedCalibration first = segments_.front().file.calibration;
  shared_calibration_ = first;
  const auto is_like_first = [&](const Segment& one) { return are_equivalent(one.file.calibration, first); };
  if (std::ranges::all_of(segments_, is_like_first)) return;

  std::vector<CalibrationMap::Step> steps;
  for (const Segment& segment : segments_) {
    const SharedCalibration& own = segment.file.calibration;
    steps.push_back({segment.samples.begin, own});
    if (!own || !have_one_unit(own, first) || own->response != first->response) shared_calibration_.reset();
    if (shared_calibration_ && own->offset_db > shared_calibration_->offset_db) shared_calibration_ = own;
  }
  calibrations_.emplace(std::move(steps));
}

void Timeline::even_out_gains() {
  for (Segment& segment : segments_)
    segment.gain =
        static_cast<float>(std::pow(10, (segment.file.calibration->offset_db - shared_calibration_->offset_db) / 20));
  is_int16_ = false;
}

float Timeline::full_scale_at(std::int64_t sample) const {
  const Segment& segment =
      segments_[std::min<std::size_t>(segments_in({sample, sample + 1}).begin, segments_.size() - 1)];
  return segment.gain * segment.file.full_scale;
}

Timeline::Timeline(const Input& input) : Timeline({FileFacts::of(input)}, input.spec, {}) {
  const auto file = open_.emplace_back(std::make_shared<OpenFile>());
  std::call_once(file->opening, [&] { file->input = std::make_shared<const Input>(input); });
}

void Timeline::place(std::vector<FileFacts> files) {
  const auto first_start = files.front().start;
  std::int64_t closed_samples = 0;
  std::vector<Range> gaps;
  segments_.reserve(files.size());

  for (FileFacts& file : files) {
    const std::int64_t free_from = segments_.empty() ? 0 : segments_.back().samples.end;
    const double clock_s =
        first_start ? file.start->seconds_since(*first_start) : static_cast<double>(free_from) / rate_hz();
    if (clock_s * rate_hz() > static_cast<double>(limits::max_timeline_frames)) {
      throw FileError("open", file.path,
                      "it lies too long after the first file to share its timeline; check the recorder's clock");
    }
    std::int64_t begin = std::llround(clock_s * rate_hz()) - closed_samples;
    if (std::abs(begin - free_from) <= 1) begin = free_from;  // Only rounding.
    if (begin < free_from) {
      begin = free_from;
      has_late_files_ = true;
    } else if (begin > free_from) {
      if (closes_gaps_) closed_samples += std::exchange(begin, free_from) - free_from;
      gaps.push_back({free_from, begin});
    }
    is_int16_ = is_int16_ && file.is_int16;
    const Range samples{begin, begin + file.length - file.repeated_samples};
    segments_.push_back(
        {.file = std::move(file), .samples = samples, .clock_s = clock_s, .closed_samples = closed_samples});
  }

  std::int64_t all_samples = 0;
  std::int64_t flac_samples = 0;
  for (const Segment& segment : segments_) {
    const Range samples = segment.samples;
    all_samples += samples.size();
    if (segment.file.is_flac) flac_samples += samples.size();
    for (const Range gap : segment.file.gaps) {
      const Range placed = samples.within({samples.begin + gap.begin, samples.begin + gap.end});
      if (!placed.empty()) gaps.push_back(placed);
    }
  }
  flac_share_ = static_cast<double>(flac_samples) / static_cast<double>(std::max<std::int64_t>(1, all_samples));
  add_gaps(std::move(gaps));
}

Range Timeline::segments_in(Range samples) const {
  const auto index_after = [&](auto is_before) {
    return std::ranges::partition_point(segments_, is_before) - segments_.begin();
  };
  return {index_after([&](const Segment& one) { return one.samples.end <= samples.begin; }),
          index_after([&](const Segment& one) { return one.samples.begin < samples.end; })};
}

std::size_t Timeline::segment_near(double seconds) const {
  const auto sample = static_cast<std::int64_t>(std::floor(seconds * rate_hz() + 0.01));
  return std::min<std::size_t>(segments_in({sample, sample + 1}).begin, segments_.size() - 1);
}

double Timeline::elapsed_s(double seconds) const {
  return seconds + static_cast<double>(segments_[segment_near(seconds)].closed_samples) / rate_hz();
}

double Timeline::file_s(std::size_t segment, double seconds, bool is_end) const {
  const Segment& holder = segments_[segment_near(is_end ? seconds - 0.5 / rate_hz() : seconds)];
  return seconds - start_s(segment) +
         static_cast<double>(holder.closed_samples - segments_[segment].closed_samples) / rate_hz();
}

double Timeline::seconds_of(std::size_t segment, double file_s) const {
  const double seconds = start_s(segment) + file_s;
  if (!closes_gaps_ || (file_s >= 0 && seconds <= end_s(segment))) return seconds;

  const auto closed_s = [this](const Segment& one) { return static_cast<double>(one.closed_samples) / rate_hz(); };
  const double elapsed_s = seconds + closed_s(segments_[segment]);
  const auto next = std::ranges::partition_point(segments_, [&](const Segment& one) {
    return static_cast<double>(one.samples.begin) / rate_hz() + closed_s(one) <= elapsed_s;
  });
  if (next == segments_.begin()) return elapsed_s;
  const double in_holder_s = elapsed_s - closed_s(*std::prev(next));
  return next == segments_.end() ? in_holder_s : std::min(in_holder_s, start_s(next - segments_.begin()));
}

double Timeline::clock_s(double seconds) const {
  if (!closes_gaps_ && !has_late_files_) return seconds;
  const std::size_t index = segment_near(seconds);
  return segments_[index].clock_s + seconds - start_s(index);
}

double Timeline::seconds_at(double clock_s) const {
  const auto after = std::ranges::upper_bound(segments_, clock_s, {}, &Segment::clock_s);
  if ((!closes_gaps_ && !has_late_files_) || after == segments_.begin()) return clock_s;
  const std::size_t index = after - segments_.begin() - 1;
  const double seconds = start_s(index) + clock_s - segments_[index].clock_s;
  return after == segments_.end() ? seconds : std::min(seconds, start_s(index + 1));
}

InputSpec Timeline::spec_of(std::size_t segment) const { return segments_.at(segment).file.spec(raw_); }

std::list<std::shared_ptr<Timeline::OpenFile>> Timeline::make_latest(std::size_t segment, Use use) const {
  const auto found = std::ranges::find(open_, segment, &OpenFile::segment);
  const bool is_new = found == open_.end();
  if (is_new) {
    open_.emplace_front(std::make_shared<OpenFile>())->segment = segment;
  } else {
    open_.splice(open_.begin(), open_, found);
  }
  const FileFacts& facts = segments_[segment].file;
  OpenFile& latest = *open_.front();
  const bool starts_decoding = use == Use::decoding && !facts.is_int16 && !facts.center_hz && latest.decoded_bytes == 0;
  if (starts_decoding) latest.decoded_bytes = std::min(most_decoded_bytes / 3, facts.length * facts.channels * 4);
  if (!is_new && !starts_decoding) return {};

  std::int64_t bytes = 0;
  std::size_t count = 0;
  const auto is_too_much = [&, most_files = most_open_files()](const auto& file) {
    return ++count > most_files || (bytes += file->decoded_bytes) > most_decoded_bytes;
  };
  std::list<std::shared_ptr<OpenFile>> closing;
  closing.splice(closing.end(), open_, std::ranges::find_if(open_, is_too_much), open_.end());
  return closing;
}

std::shared_ptr<Timeline::OpenFile> Timeline::open_file(std::size_t segment, Use use) const {
  const FileFacts& facts = segments_[segment].file;
  std::list<std::shared_ptr<OpenFile>> closing;  // After the lock.
  std::unique_lock lock(mutex_);
  if (lost_.contains(segment)) return nullptr;
  closing = make_latest(segment, use);
  auto file = open_.front();
  lock.unlock();

  std::call_once(file->opening, [&] {
    try {
      Input input = open_input(spec_of(segment));
      const Recording& now = *input.recording;
      if (now.frequencies() != frequencies() || now.channels() != channels() || (is_int16_ && !now.is_int16()))
        throw FileError("read", facts.path, "it has changed since the timeline was opened");
      file->input = std::make_shared<const Input>(std::move(input));
      const Range samples = segments_[segment].samples;
      if (now.length() < samples.size()) add_gaps({{samples.begin + now.length(), samples.end}});
    } catch (const std::runtime_error& error) {
      lose(segment, error.what());
    }
  });
  return file->input ? file : nullptr;
}

/// The CPU reads a few kilobytes at a time, and many cores would queue for the mutex. So each thread remembers the
/// files that it has just had, and asks again only now and then, to keep them among the latest used.
std::shared_ptr<Timeline::OpenFile> Timeline::file_to_decode(std::size_t segment) const {
  constexpr unsigned asks_every = 64;
  auto& recent = of_this_thread([] { return std::array<std::weak_ptr<OpenFile>, 4>(); });
  thread_local unsigned uses = 0;
  std::weak_ptr<OpenFile>& remembered = recent.at(segment % recent.size());
  std::shared_ptr<OpenFile> file = remembered.lock();
  if (file && file->is_ready_for == this && file->segment == segment && ++uses % asks_every != 0) return file;

  remembered = file = open_file(segment, Use::decoding);
  if (file) file->is_ready_for = this;
  return file;
}

void Timeline::lose(std::size_t segment, const std::string& sentence) const {
  const bool is_missing = !FileStamp::of(segments_[segment].file.path).exists;
  {
    const std::scoped_lock lock(mutex_);
    if (!lost_.emplace(segment, sentence).second) return;
    if (is_missing) missing_.push_back(segment);
    for (const auto& file : open_) {
      if (file->segment == segment) file->is_ready_for = nullptr;
    }
  }
  add_gaps({segments_[segment].samples});
  faults().report(sentence + " It shows as a gap.");
}

std::string Timeline::later_problem(std::size_t segment) const {
  const std::scoped_lock lock(mutex_);
  return lost_.contains(segment) ? lost_.at(segment) : "";
}

bool Timeline::are_missing_files_back() const {
  std::unique_lock lock(mutex_);
  const std::vector<std::size_t> missing = missing_;
  lock.unlock();

  // By its content, so that neither half a copy nor another card's file counts.
  const auto is_back = [this](std::size_t segment) {
    const FileFacts& file = segments_[segment].file;
    return RecordingPlace(file.path, {}).quick_key() == file.content_key;
  };
  return !missing.empty() && std::ranges::all_of(missing, is_back);
}

/// Those that reading has found in the file.
void Timeline::adopt_gaps(std::size_t segment, OpenFile& file) const {
  const FileFacts& facts = segments_[segment].file;
  const Range samples = segments_[segment].samples;
  const SharedGaps gaps = file.input->recording->gaps();
  if (gaps->all() == facts.gaps) return;
  const std::scoped_lock lock(file.mutex);
  if (std::exchange(file.adopted_gaps, gaps) == gaps) return;

  std::vector<Range> placed;
  for (const Range gap : gaps->within({0, samples.size()}))
    placed.push_back(samples.within({samples.begin + gap.begin, samples.begin + gap.end}));
  add_gaps(std::move(placed));
  faults().report(fmt::format("'{}' is damaged; what cannot be decoded shows as a gap.", facts.path));
}

template <class Sample, class Read>
void Timeline::read_segments(Range range, Sample* out, Read read_file) const {
  const auto place_of = [&](std::int64_t sample) { return out + (sample - range.begin) * frame_values(); };
  std::int64_t done = range.begin;
  const Range segments = segments_in(range);
  for (auto segment = segments.begin; segment < segments.end; ++segment) {
    const auto file = file_to_decode(segment);
    if (!file) continue;
    const Recording& recording = *file->input->recording;
    const Range own = segments_[segment].samples;
    const Range part = range.within(own).within({own.begin, own.begin + recording.length()});
    if (part.empty()) continue;
    try {
      read_file(recording, {part.begin - own.begin, part.end - own.begin}, place_of(part.begin));
    } catch (const FileError& error) {
      lose(segment, error.what());
      continue;
    }
    if (recording.is_decoded_on_demand()) adopt_gaps(segment, *file);
    if constexpr (std::is_floating_point_v<Sample>) {
      const float gain = segments_[segment].gain;
      if (gain != 1) std::for_each(place_of(part.begin), place_of(part.end), [gain](float& sample) { sample *= gain; });
    }
    std::fill(place_of(done), place_of(part.begin), Sample{0});
    done = part.end;
  }
  std::fill(place_of(done), place_of(range.end), Sample{0});
}

bool Timeline::list_parts(SampleRange samples, std::vector<Origin>& parts) const {
  const Range segments = segments_in(samples);
  for (auto index = segments.begin; index < segments.end; ++index) {
    const Segment& segment = segments_[index];
    Origin part{.samples = samples.within(segment.samples)};
    // Only FLAC and 8-bit samples are worth opening for this. All that is wrong with a file is left for `read` to deal
    // with.
    const auto file = segment.file.is_flac || segment.file.is_8_bit ? open_file(index, Use::bytes_only) : nullptr;
    if (file && file->input->recording->length() >= segment.samples.size()) {
      part.source = file->input->recording;
      part.first = part.samples.begin - segment.samples.begin;
      part.gain = segment.gain;
    }
    parts.push_back(part);
  }
  return true;
}

/// Opening a file as a recording may take long, so the samples' bytes are taken to be their share of it.
void Timeline::read_ahead(SampleRange samples, const std::stop_token& stop) const {
  const Range segments = segments_in(samples);
  for (auto index = segments.begin; index < segments.end && !stop.stop_requested(); ++index) {
    const Segment& segment = segments_[index];
    const std::optional<File> file = File::open_if_there(segment.file.path);
    if (!file) continue;
    const double bytes_per_sample = static_cast<double>(file->size()) / static_cast<double>(segment.samples.size());
    const auto byte_at = [&](std::int64_t sample) {
      return std::llround(static_cast<double>(sample - segment.samples.begin) * bytes_per_sample);
    };
    const Range own = samples.within(segment.samples);
    hopscope::read_ahead(*file, {byte_at(own.begin), byte_at(own.end)}, stop);
  }
}

void Timeline::read(Range range, float* out) const {
  read_segments(range, out, [](const Recording& file, Range part, float* to) { file.read(part, to); });
}

void Timeline::read_int16(Range range, std::int16_t* out) const {
  read_segments(range, out, [](const Recording& file, Range part, std::int16_t* to) { file.read_int16(part, to); });
}

void refuse_overwriting(const Input& input, const std::filesystem::path& written) {
  const std::filesystem::path output = radio::own_path_of(written);
  const Timeline* timeline = timeline_of(input);
  if (timeline == nullptr) return refuse_overwriting(input.spec.path, output);
  if (!FileStamp::of(output).exists) return;
  for (const auto& segment : timeline->segments()) refuse_overwriting(std::filesystem::path(segment.file.path), output);
}

}  // namespace hopscope
