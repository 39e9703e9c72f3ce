#include "engine/audio/measured/measured.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "engine/audio/measured/time_column.hpp"
#include "engine/audio/measured/time_grid.hpp"
#include "engine/base/limits.hpp"

namespace hopscope::measured {
namespace {

class MeasuredRecording final : public Recording {
 public:
  MeasuredRecording(double rate_hz, const std::vector<ChannelTitle>& titles, std::vector<float> samples)
      : Recording(rate_hz, static_cast<int>(titles.size()), titles), samples_(std::move(samples)) {}

  std::int64_t length() const override { return std::ssize(samples_) / channels(); }
  float full_scale_at(std::int64_t /*sample*/) const override { return INFINITY; }
  void read(Range range, float* out) const override {
    std::copy_n(samples_.data() + range.begin * channels(), range.size() * channels(), out);
  }

 private:
  std::vector<float> samples_;  ///< Interleaved.
};

UnknownRate::Rows first_rows_of(const std::vector<Column>& columns) {
  constexpr std::size_t shown_rows = 5;
  UnknownRate::Rows rows(1 + std::min(shown_rows, columns.front().values.size()));
  for (const Column& column : columns) {
    rows.front().push_back(column.title.text());
    for (std::size_t row = 1; row < rows.size(); ++row) rows[row].push_back(fmt::format("{}", column.values[row - 1]));
  }
  return rows;
}

bool is_number(double value) { return std::isfinite(value); }

/// Makes even samples of a file's columns.
class Evener {
 public:
  Evener(Columns columns, const Source& source)
      : source_(source),
        info_(std::move(columns.info)),
        first_rows_(first_rows_of(columns.all)),
        stated_rate_hz_(columns.stated_rate_hz),
        channels_(std::move(columns.all)),
        time_(TimeColumn::take_from(channels_)) {}

  Opened run(std::optional<double> given_rate_hz) {
    std::erase_if(channels_, [](const Column& column) { return std::ranges::none_of(column.values, is_number); });
    if (channels_.empty()) source_.refuse("it has times but no column of samples");
    source_.check_stream(1, std::ssize(channels_));
    drop_empty_rows();
    if (const auto fault = time_ ? mend_times() : std::nullopt) {
      if (!given_rate_hz) throw UnknownRate(source_.file->name(), *fault, first_rows_);
      time_.reset();
    }

    if (time_) info_.offer_start(time_->start());
    const TimeGrid grid = time_ ? TimeGrid::of(time_->values, 1 / time_->unit_s.value_or(1e-3))
                                : TimeGrid{.stretches = {{{0, rows()}, {0, rows()}}}};
    const double rate_hz = given_rate_hz ? *given_rate_hz : own_rate_hz(grid);
    if (!(rate_hz >= limits::min_rate_hz && rate_hz <= limits::max_rate_hz)) {
      throw UnknownRate(source_.file->name(),
                        fmt::format("it gives a sample rate of {:g} Hz, and the limit is {:g} to {}", rate_hz,
                                    limits::min_rate_hz, limits::max_rate_hz),
                        first_rows_);
    }
    tell_of(grid, rate_hz);

    std::vector<ChannelTitle> titles;
    titles.reserve(channels_.size());
    for (const Column& channel : channels_) titles.push_back(channel.title);
    auto stored = std::make_shared<MeasuredRecording>(rate_hz, titles, samples_on(grid));
    return {std::move(info_), std::move(stored)};
  }

 private:
  std::int64_t rows() const { return std::ssize(channels_.front().values); }

  void keep_rows(std::int64_t count) {
    if (count < limits::min_size) source_.refuse(fmt::format("it has fewer than {} samples", limits::min_size));
    for (Column& channel : channels_) channel.values.resize(count);
    if (time_) time_->values.resize(count);
  }

  /// A row with no time or no sample is a dropout. Without times, the other rows' numbers keep their places.
  void drop_empty_rows() {
    const auto is_kept = [&](std::int64_t row) {
      return (!time_ || is_number(time_->values[row])) &&
             std::ranges::any_of(channels_, [&](const Column& channel) { return is_number(channel.values[row]); });
    };
    std::int64_t kept = 0;
    while (kept < rows() && is_kept(kept)) ++kept;
    if (kept < rows() && !time_) {
      time_ = {.values = std::vector<double>(rows())};
      std::iota(time_->values.begin(), time_->values.end(), 0.0);
    }
    for (std::int64_t row = kept; row < rows(); ++row) {
      if (!is_kept(row)) continue;
      for (Column& channel : channels_) channel.values[kept] = channel.values[row];
      time_->values[kept++] = time_->values[row];
    }
    keep_rows(kept);
  }

  /// A time just behind the one before it is taken as the same, and a last row that was cut short is dropped. Returns
  /// why the times cannot be used, if they fall further.
  std::optional<std::string> mend_times() {
    std::vector<double>& times = time_->values;
    if (times.back() < times[times.size() - 2]) keep_rows(rows() - 1);
    const double allowance = 5 * (times.back() - times.front()) / static_cast<double>(times.size());
    for (std::size_t row = 1; row < times.size(); ++row) {
      if (times[row] < times[row - 1] - std::max(0.0, allowance))
        return fmt::format("its time goes backwards at row {} of the samples", row + 1);
      times[row] = std::max(times[row], times[row - 1]);
    }
    constexpr double farthest_time = 1e30;
    if (std::max(-times.front(), times.back()) > farthest_time) return "its times are too large to be times";
    if (!(times.back() - times.front() > 1 / farthest_time)) return "its time column stands still";
    return std::nullopt;
  }

  double own_rate_hz(const TimeGrid& grid) {
    if (time_ && time_->unit_s && !(time_->is_unit_assumed && stated_rate_hz_)) {
      if (time_->is_unit_assumed) info_.add_tag("time column", "names no unit, and is taken as seconds");
      // Without the last digits' noise, so that a whole rate is whole.
      const double rate_hz = 1 / (grid.period * *time_->unit_s);
      const double rounded_hz = to_number(fmt::format("{:.12g}", rate_hz)).value_or(rate_hz);
      return std::abs(rounded_hz - rate_hz) < 1e-14 * rate_hz ? rounded_hz : rate_hz;
    }
    if (stated_rate_hz_) return *stated_rate_hz_;
    throw UnknownRate(source_.file->name(),
                      time_ && grid.period != 1 ? "the unit of its time column is not known, and so neither is the rate"
                                                : "it does not say its sample rate",
                      first_rows_);
  }

  void tell_of(const TimeGrid& grid, double rate_hz) {
    info_.is_resampled = grid.is_resampled;
    if (grid.is_resampled)
      info_.warn(fmt::format("The samples are unevenly spaced, so they were resampled to an even {:.7g} Hz.", rate_hz));
    if (grid.stray > 0) {
      info_.warn(
          fmt::format("The time stamps repeat, and are up to {:.2g} s uneven. The rows are taken as an even {:.7g} Hz.",
                      grid.stray / grid.period / rate_hz, rate_hz));
    }
  }

  /// Straight between the values on both sides, or level with the one that there is.
  void fill_missing(Column& channel) {
    std::vector<double>& values = channel.values;
    std::int64_t filled = 0;
    for (auto first = std::ranges::find_if_not(values, is_number); first != values.end();
         first = std::find_if_not(first, values.end(), is_number)) {
      const auto end = std::find_if(first, values.end(), is_number);
      const double after = end != values.end() ? *end : (first != values.begin() ? first[-1] : 0);
      const double before = first != values.begin() ? first[-1] : after;
      const std::ptrdiff_t count = end - first;
      for (std::ptrdiff_t step = 1; step <= count; ++step)
        *first++ = std::lerp(before, after, static_cast<double>(step) / static_cast<double>(count + 1));
      filled += count;
    }
    if (filled == 0) return;
    info_.warn(
        fmt::format("Channel {} lacks {} value{}, which {} filled in by straight lines.",
                    channel.title.name.empty() ? std::to_string(&channel - channels_.data() + 1) : channel.title.name,
                    filled, filled == 1 ? "" : "s", filled == 1 ? "is" : "are"));
  }

  /// Interleaved, and without the gaps, which go into the time base.
  std::vector<float> samples_on(const TimeGrid& grid) {
    if (grid.stretches.back().samples.end > limits::max_frames)
      source_.refuse("its gaps make it longer than the limit of 2^42 samples");
    std::int64_t stored = 0;
    std::int64_t placed = 0;
    for (const auto& [own_rows, samples] : grid.stretches) {
      if (samples.begin > placed) info_.time_base.placement.add_break({stored, stored}, samples.begin - placed);
      stored += samples.size();
      placed = samples.end;
    }
    const auto width = std::ssize(channels_);
    check_size(source_, stored, width);

    std::vector<float> interleaved(stored * width);
    for (std::int64_t index = 0; index < width; ++index) {
      throw_if_stopped(source_.stop);
      fill_missing(channels_[index]);
      std::int64_t at = index;
      for (const TimeGrid::Stretch& stretch : grid.stretches) {
        const auto part_of = [&](const std::vector<double>& column) {
          return std::span(column).subspan(stretch.rows.begin, stretch.rows.size());
        };
        std::span<const double> values = part_of(channels_[index].values);
        std::vector<double> even;
        if (grid.is_resampled) {
          const double first = time_->values.front() + static_cast<double>(stretch.samples.begin) * grid.period;
          values = even = resampled(part_of(time_->values), values, first, grid.period, stretch.samples.size());
        }
        for (const double value : values) {
          interleaved[at] = checked(value);
          at += width;
        }
      }
    }
    return interleaved;
  }

  float checked(double value) const {
    if (!(std::abs(value) <= limits::max_measured_magnitude)) {
      source_.refuse(
          fmt::format("it holds the value {:g}, and the limit is {:g}", value, limits::max_measured_magnitude));
    }
    return static_cast<float>(value);
  }

  const Source& source_;
  FileInfo info_;
  UnknownRate::Rows first_rows_;
  std::optional<double> stated_rate_hz_;
  std::vector<Column> channels_;
  std::optional<TimeColumn> time_;
};

}  // namespace

std::optional<Opened> open(const Source& source, std::optional<double> given_rate_hz) {
  for (const auto read : {read_npy, read_mat, read_table}) {
    if (auto columns = read(source)) return Evener(std::move(*columns), source).run(given_rate_hz);
  }
  return std::nullopt;
}

}  // namespace hopscope::measured
