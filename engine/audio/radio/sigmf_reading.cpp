#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "engine/audio/containers/chunks.hpp"
#include "engine/audio/radio/radio.hpp"
#include "engine/audio/radio/sigmf.hpp"
#include "engine/audio/radio/sigmf_json.hpp"
#include "engine/base/decades.hpp"
#include "engine/base/limits.hpp"

namespace hopscope::radio {
namespace {
using nlohmann::json;

/// Nothing for a datatype that SigMF does not have. It has no rate or channels yet.
std::optional<PcmFormat> format_of_datatype(std::string_view name) {
  const bool big_endian = name.ends_with("_be");
  if (big_endian || name.ends_with("_le")) name.remove_suffix(3);
  if (name.size() < 3 || (name[0] != 'r' && name[0] != 'c')) return std::nullopt;
  const std::map<std::string_view, int> encodings{
      {"f32", SF_FORMAT_FLOAT},  {"f64", SF_FORMAT_DOUBLE}, {"i32", SF_FORMAT_PCM_32}, {"u32", SF_FORMAT_PCM_32},
      {"i16", SF_FORMAT_PCM_16}, {"u16", SF_FORMAT_PCM_16}, {"i8", SF_FORMAT_PCM_S8},  {"u8", SF_FORMAT_PCM_U8}};
  const auto found = encodings.find(name.substr(1));
  if (found == encodings.end()) return std::nullopt;
  return PcmFormat{.encoding = found->second,
                   .big_endian = big_endian,
                   .is_unsigned = name[1] == 'u' && found->second != SF_FORMAT_PCM_U8,
                   .is_complex = name[0] == 'c'};
}

/// A moment, and how finely it was written.
struct Stamp {
  StartTime time;
  double step_s = 1;

  static std::optional<Stamp> parse(std::string_view text) {
    auto time = StartTime::parse(text);
    if (!time || !time->day) return std::nullopt;
    time->source = TimeSource::sigmf;
    time->utc_offset_min = time->utc_offset_min.value_or(0);
    const std::size_t point = text.find('.');
    const std::size_t last_digit =
        text.substr(0, text.find_first_not_of("0123456789", point + 1)).find_last_not_of('0');
    const double decimals = point == std::string_view::npos ? 0 : static_cast<double>(last_digit - point);
    return Stamp{*time, power_of_ten(-decimals)};
  }
};

struct Capture {
  std::int64_t first_sample = 0;
  std::int64_t header_bytes = 0;
  std::optional<std::int64_t> global_index;
  std::optional<double> center_hz;
  std::optional<Stamp> stamp;
  std::int64_t lost_before = 0;
};

class SigmfReader {
 public:
  /// Throws FileError.
  explicit SigmfReader(const SigmfFiles& files) : files_(files), root_(parse_shallow_json(files.meta())) {
    if (root_.is_discarded()) refuse("its metadata is not valid JSON");
    if (!root_.is_object() || !root_["global"].is_object()) refuse("its metadata has no 'global' object");
    read_format();
    offset_ = count_in(global(), "core:offset").value_or(0);
    read_captures();
  }

  std::optional<double> stated_rate_hz() const {
    const auto rate_hz = number_in(global(), "core:sample_rate", limits::max_rate_hz);
    return rate_hz >= limits::min_rate_hz ? rate_hz : std::nullopt;
  }

  std::optional<Source> data() const { return files_.data(text_in(global(), "core:dataset")); }
  [[noreturn]] void refuse_missing_data() const {
    const std::string name = text_in(global(), "core:dataset");
    if (global().value("core:metadata_only", json()) == true) refuse("it is metadata without samples");
    refuse(name.empty() ? "its .sigmf-data file is missing" : fmt::format("its samples, '{}', are missing", name));
  }

  /// The bytes between the captures' headers.
  std::vector<Range> sample_bytes(Range all) const {
    all.end -= count_in(global(), "core:trailing_bytes").value_or(0);
    std::vector<Range> ranges{all};
    std::int64_t headers = 0;
    for (const Capture& capture : captures_) {
      if (capture.header_bytes == 0) continue;
      const std::int64_t at = all.begin + headers + capture.first_sample * format_.frame_bytes();
      if (at >= all.end) break;
      ranges.back().end = at;
      ranges.push_back({std::min(all.end, at + capture.header_bytes), all.end});
      headers += capture.header_bytes;
    }
    return ranges;
  }

  /// `samples` is how many are stored, if that is known.
  FileInfo info(std::optional<double> rate_hz, std::optional<std::int64_t> samples) {
    if (!rate_hz) throw UnknownRate(files_.meta_name(), "its metadata gives no sample rate", format_.is_complex);
    format_ = format_.at_rate(*rate_hz);
    FileInfo info{.format = "SigMF", .takes_given_rate = true, .holds_iq = format_.is_complex};
    info.sigmf_meta = std::make_shared<const std::string>(files_.meta());
    info.time_base.rate_hz = *rate_hz;
    add_tags(info);
    if (samples && captures_.back().first_sample > *samples) {
      info.warn("The metadata has captures past the end of the samples, so the recording is probably cut short.");
      std::erase_if(captures_, [&](const Capture& one) { return one.first_sample > *samples; });
    }
    place_captures(*rate_hz, samples.value_or(limits::max_frames), info);
    add_annotations(samples, info);
    return info;
  }

  const PcmFormat& format() const { return format_; }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw FileError("open", files_.meta_name(), cause); }
  const json& global() const { return root_.at("global"); }

  static std::string text_in(const json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? found->get<std::string>() : "";
  }

  /// Some programs write numbers in quotes.
  std::optional<double> number_in(const json& object, const char* key, double most) const {
    const auto found = object.find(key);
    if (found == object.end() || found->is_null()) return std::nullopt;
    const auto number = found->is_number() ? found->get<double>() : to_number(text_in(object, key));
    if (!number) refuse(fmt::format("its {} is not a number", key));
    if (!(std::abs(*number) <= most)) refuse(fmt::format("its {} is {:g}, and the limit is {:g}", key, *number, most));
    return number;
  }

  /// An index may count from long before the recording, and so have more digits than a double.
  std::optional<std::int64_t> count_in(const json& object, const char* key) const {
    const auto number = number_in(object, key, 0x1p62);
    if (!number) return std::nullopt;
    if (*number < 0) refuse(fmt::format("its {} is negative", key));
    return object.at(key).is_number_integer() ? object.at(key).get<std::int64_t>() : std::llround(*number);
  }

  /// From the first stored sample. Indices should count from core:offset, but one below that cannot.
  std::int64_t sample_start_in(const json& object) const {
    const std::int64_t index = count_in(object, "core:sample_start").value_or(0);
    return std::min(index >= offset_ ? index - offset_ : index, limits::max_frames);
  }

  const json& objects_in(const char* key) {
    const json& list = root_[key];
    if (!list.is_null() && (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&json::is_object))))
      refuse(fmt::format("its '{}' is not a list of objects", key));
    return list;
  }

  void read_format() {
    const std::string datatype = text_in(global(), "core:datatype");
    const auto format = format_of_datatype(to_lower(datatype));
    if (!format)
      refuse(datatype.empty() ? "it has no core:datatype"
                              : fmt::format("SigMF has no datatype '{}'", datatype.substr(0, 40)));
    format_ = *format;
    const int values_per_sample = format_.is_complex ? 2 : 1;
    const std::int64_t channels = count_in(global(), "core:num_channels").value_or(1);
    if (channels < 1 || channels > limits::max_channels / values_per_sample)
      refuse(fmt::format("it claims {} channels, and the limit is 1 to {}", channels,
                         limits::max_channels / values_per_sample));
    format_.channels = static_cast<int>(channels) * values_per_sample;

    // SDRangel puts fewer bits at the bottom of each word.
    const std::int64_t bits = count_in(global(), "sdrangel:rx_bits").value_or(32);
    if (format_.encoding == SF_FORMAT_PCM_32 && bits >= 8 && bits < 32)
      format_.unused_top_bits = static_cast<int>(32 - bits);
  }

  void read_captures() {
    for (const json& item : objects_in("captures")) {
      Capture capture{.first_sample = sample_start_in(item),
                      .header_bytes = std::min(count_in(item, "core:header_bytes").value_or(0), limits::max_frames),
                      .global_index = count_in(item, "core:global_index"),
                      .center_hz = number_in(item, "core:frequency", limits::max_frequency_hz),
                      .stamp = Stamp::parse(text_in(item, "core:datetime"))};
      // SDRangel gives each capture's length in place of its start.
      if (!item.contains("core:sample_start")) capture.first_sample = next_start_;
      const std::int64_t length = std::min(count_in(item, "core:length").value_or(0), limits::max_frames);
      next_start_ = std::min(capture.first_sample + length, limits::max_frames);
      captures_.push_back(capture);
    }
    std::ranges::stable_sort(captures_, {}, &Capture::first_sample);
    if (captures_.empty() || captures_.front().first_sample > 0) captures_.insert(captures_.begin(), Capture());
  }

  /// By their indices in the stream, or else by their times if those are further apart than clocks and rounding
  /// explain.
  double samples_lost_between(const Capture& before, const Capture& after, double rate_hz) const {
    const auto stored = static_cast<double>(after.first_sample - before.first_sample);
    if (after.global_index && (before.global_index || &before == &captures_.front()))
      return static_cast<double>(*after.global_index - before.global_index.value_or(offset_)) - stored;
    if (!before.stamp || !after.stamp) return 0;
    constexpr double most_drift = 1e-4;
    const double lost = after.stamp->time.seconds_since(before.stamp->time) * rate_hz - stored;
    const double rounding_s = std::min(before.stamp->step_s, after.stamp->step_s);
    return lost >= rounding_s * rate_hz * (1 - 1e-9) + most_drift * stored && lost >= 1 ? lost : 0;
  }

  void place_captures(double rate_hz, std::int64_t samples, FileInfo& info) const {
    SamplePlacement& placement = info.time_base.placement;
    for (std::size_t index = 0; index < captures_.size(); ++index) {
      const Capture& capture = captures_[index];
      const std::int64_t first = capture.first_sample;
      const double lost =
          index > 0 && first < samples ? samples_lost_between(captures_[index - 1], capture, rate_hz) : 0;
      if (lost + placement.placed(static_cast<double>(first)) > static_cast<double>(limits::max_frames))
        refuse("its gaps make it longer than the limit of 2^42 samples");
      if (lost >= 1) placement.add_break({first, first}, std::llround(lost));
      if (capture.stamp && !info.start)
        info.start = capture.stamp->time.later_by(-placement.placed(static_cast<double>(first)) / rate_hz);
      if (capture.center_hz && (info.tunings.empty() || info.tunings.back().center_hz != *capture.center_hz))
        info.tunings.push_back({first, *capture.center_hz});
    }
  }

  void add_tags(FileInfo& info) const {
    for (const char* name : {"description", "author", "hw", "recorder", "license"})
      info.add_tag(name, text_in(global(), fmt::format("core:{}", name).c_str()));
    if (files_.recordings().size() < 2) return;
    info.audio_tracks = static_cast<int>(files_.recordings().size());
    info.add_tag("recordings", numbered_list(files_.recordings()));
  }

  /// Where an annotation without a length ends.
  std::int64_t end_of_capture(std::int64_t sample, std::optional<std::int64_t> samples) const {
    const auto next = std::ranges::upper_bound(captures_, sample, {}, &Capture::first_sample);
    return next != captures_.end() ? next->first_sample : std::max(sample, samples.value_or(sample));
  }

  void add_annotations(std::optional<std::int64_t> samples, FileInfo& info) {
    const json& annotations = objects_in("annotations");
    if (std::cmp_greater(annotations.size(), limits::max_table_labels))
      refuse(fmt::format("it has more than {} annotations", limits::max_table_labels));
    for (const json& item : annotations) {
      const std::int64_t first = sample_start_in(item);
      const auto count = count_in(item, "core:sample_count");
      FileInfo::Marker marker{.stored_samples = {first, count ? first + *count : end_of_capture(first, samples)},
                              .low_hz = number_in(item, "core:freq_lower_edge", limits::max_frequency_hz),
                              .high_hz = number_in(item, "core:freq_upper_edge", limits::max_frequency_hz)};
      if (marker.high_hz && marker.low_hz > marker.high_hz) std::swap(marker.low_hz, marker.high_hz);
      for (const char* key : {"core:label", "core:comment", "core:description"}) {
        if (marker.text.empty()) marker.text = text_in(item, key);
      }
      for (const auto& field : item.items()) {
        const std::string& key = field.key();
        if (key == "core:label" || key.starts_with("core:sample_") || key.starts_with("core:freq_")) continue;
        marker.fields[key.substr(key.starts_with(own_namespace) ? own_namespace.size() : 0)] =
            cell_of_field(key, field.value());
      }
      info.markers.push_back(std::move(marker));
    }
  }

  const SigmfFiles& files_;
  json root_;
  PcmFormat format_;
  std::int64_t offset_ = 0;
  std::int64_t next_start_ = 0;
  std::vector<Capture> captures_;  ///< At least one, and the first starts at 0.
};

std::int64_t samples_in(const std::vector<Range>& bytes, const PcmFormat& format) {
  std::int64_t samples = 0;
  for (const Range range : bytes) samples += range.size() / format.frame_bytes();
  return samples;
}

}  // namespace

Layout sigmf_layout(const SigmfFiles& files, std::optional<double> given_rate_hz) {
  SigmfReader reader(files);
  const std::optional<Source> data = reader.data();
  if (!data) reader.refuse_missing_data();
  const std::vector<Range> bytes = reader.sample_bytes(data->range);
  FileInfo info =
      reader.info(given_rate_hz ? given_rate_hz : reader.stated_rate_hz(), samples_in(bytes, reader.format()));
  if (bytes.back().size() % reader.format().frame_bytes() != 0)
    info.warn("The samples end inside one, so the recording is cut short or its datatype is wrong.");
  Layout layout = pcm_layout(*data, std::move(info), reader.format(), bytes);
  layout.exact_rate_hz = reader.format().exact_rate_hz;
  if (reader.format().unused_top_bits > 0) layout.valid_bits = 32 - reader.format().unused_top_bits;
  return layout;
}

FileInfo sigmf_info(const SigmfFiles& files, std::optional<double> rate_if_none_hz) {
  SigmfReader reader(files);
  std::optional<std::int64_t> samples;
  if (const auto data = reader.data()) samples = samples_in(reader.sample_bytes(data->range), reader.format());
  FileInfo info = reader.info(reader.stated_rate_hz() ? reader.stated_rate_hz() : rate_if_none_hz, samples);
  if (reader.format().is_complex && !info.tunings.empty()) info.time_base.center_hz = info.tunings.front().center_hz;
  return info;
}

}  // namespace hopscope::radio
