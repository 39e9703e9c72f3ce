#pragma once

#include <list>

#include "engine/timeline/grouping.hpp"

namespace hopscope {

/// Many files as one recording. It opens them as they are read, and keeps a few dozen open. A file that then turns out
/// to be missing or damaged becomes a gap, and a fault.
class Timeline final : public Recording {
 public:
  struct Segment {
    FileFacts file;
    Range samples;                    ///< Where it lies: at its start time, or else right after the file before it.
    double clock_s = 0;               ///< Its start time, from the first file's.
    std::int64_t closed_samples = 0;  ///< Of the gaps before it that have been closed.
    float gain = 1;                   ///< Brings its samples to the scale of the shared calibration.
  };
  /// What the folder held besides.
  struct Others {
    std::vector<std::string> group_names;  ///< Of all its timelines, this one included.
    std::size_t own_group = 0;
    std::vector<FileFacts> left_out;  ///< Each with its problem.
  };

  enum class Gains { evened_out, as_recorded };

  /// The files' overlaps must have been settled. Throws FileError where they span too long a time.
  Timeline(std::vector<FileFacts> files, const InputSpec& spec, Others others, Gains gains = Gains::evened_out);
  /// Of one file that is open already.
  explicit Timeline(const Input& input);

  const std::vector<Segment>& segments() const { return segments_; }
  const Others& others() const { return others_; }
  const std::optional<StartTime>& start() const { return start_; }
  /// The segments that hold any of these samples.
  Range segments_in(Range samples) const;
  /// The one that holds this time, or else the one that comes next, or else the last.
  std::size_t segment_near(double seconds) const;
  double start_s(std::size_t segment) const {
    return static_cast<double>(segments_[segment].samples.begin) / rate_hz();
  }
  double end_s(std::size_t segment) const { return static_cast<double>(segments_[segment].samples.end) / rate_hz(); }

  /// The timeline's seconds as they are with its gaps kept.
  double elapsed_s(double seconds) const;
  /// Between the timeline's seconds and those since one file's start, which run on through gaps even where those are
  /// closed. A time in a closed gap lies on its seam, and an end on a seam belongs to the sound before it.
  double file_s(std::size_t segment, double seconds, bool is_end) const;
  double seconds_of(std::size_t segment, double file_s) const;
  /// Between the timeline's seconds and those on the recorder's clock since its start. They differ where gaps are
  /// closed, and where a file lies later than its stamp says.
  double clock_s(double seconds) const;
  double seconds_at(double clock_s) const;
  bool has_closed_gaps() const { return closes_gaps_ && !gaps()->empty(); }

  InputSpec spec_of(std::size_t segment) const;
  /// What went wrong with it after the timeline was made, as a sentence; or nothing.
  std::string later_problem(std::size_t segment) const;
  /// Whether files had gone when they were needed, and are all back. Opening the timeline again then fills their gaps.
  bool are_missing_files_back() const;

  /// The one that suits all of its scaled samples. Null where there is none.
  const SharedCalibration& shared_calibration() const { return shared_calibration_; }
  const CalibrationMap* calibrations() const override { return calibrations_ ? &*calibrations_ : nullptr; }
  std::shared_ptr<const Recording> unscaled() const override { return unscaled_; }
  float full_scale_at(std::int64_t sample) const override;

  std::int64_t length() const override { return segments_.back().samples.end; }
  bool has_many_files() const override { return true; }
  void read(Range range, float* out) const override;
  void read_ahead(SampleRange samples, const std::stop_token& stop) const override;
  bool is_int16() const override { return is_int16_; }
  void read_int16(Range range, std::int16_t* out) const override;

  double flac_share() const override { return flac_share_; }
  bool list_parts(SampleRange samples, std::vector<Origin>& parts) const override;

 private:
  struct OpenFile;
  /// A file keeps in memory what the host has decoded of it, so fewer stay open for that.
  enum class Use { decoding, bytes_only };

  void place(std::vector<FileFacts> files);
  void compare_calibrations();
  void even_out_gains();
  std::shared_ptr<OpenFile> open_file(std::size_t segment, Use use) const;
  std::shared_ptr<OpenFile> file_to_decode(std::size_t segment) const;
  /// Puts it first among the open ones, and returns those that must be closed for it. The mutex must be held.
  std::list<std::shared_ptr<OpenFile>> make_latest(std::size_t segment, Use use) const;
  void lose(std::size_t segment, const std::string& sentence) const;
  void adopt_gaps(std::size_t segment, OpenFile& file) const;
  template <class Sample, class Read>
  void read_segments(Range range, Sample* out, Read read_file) const;

  std::optional<PcmFormat> raw_;
  Others others_;
  bool closes_gaps_ = false;
  bool has_late_files_ = false;
  bool is_int16_ = true;
  double flac_share_ = 0;
  SharedCalibration shared_calibration_;
  std::optional<CalibrationMap> calibrations_;
  std::shared_ptr<const Timeline> unscaled_;
  std::optional<StartTime> start_;
  std::vector<Segment> segments_;
  mutable std::mutex mutex_;                           ///< Guards the three below.
  mutable std::list<std::shared_ptr<OpenFile>> open_;  ///< The latest used first.
  mutable std::map<std::size_t, std::string> lost_;
  mutable std::vector<std::size_t> missing_;  ///< Those of the lost that were not there at all.
};

/// Null for any other input.
inline const Timeline* timeline_of(const Input& input) { return dynamic_cast<const Timeline*>(input.recording.get()); }

/// Throws FileError where writing `output` would replace the input's file, or one of them.
void refuse_overwriting(const Input& input, const std::filesystem::path& output);

}  // namespace hopscope
