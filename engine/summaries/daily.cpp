#include "engine/summaries/daily.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/dsp/levels.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/dsp/rows.hpp"
#include "engine/summaries/index_values.hpp"

namespace hopscope {
namespace {

constexpr double day_s = StartTime::seconds_per_day;

/// A power comes first, and the others are then unused.
using CellValues = IndexValues;

struct Cell {
  CellValues values = {};
  double frames = 0;
  bool has_own = false;  ///< Otherwise it shows the columns that only reach into it.
};

/// One number from a column's bins.
class BandPower {
 public:
  BandPower(const Analysis& analysis, const Box& box, const FrequencyAxis& axis, const LevelScale& scale)
      : bins_(axis.bins_for(box.low_hz, box.high_hz, analysis.fft_size())), pool_(analysis.pool) {
    // A density is averaged over the band. Other bins overlap by the window's noise bandwidth.
    const double overlap = method_info(analysis.method).line_width_bins(analysis) * analysis.fft_size() / analysis.size;
    gain_ = 1 / (analysis.unit == Unit::psd ? static_cast<double>(bins_.size()) : overlap);
    for (auto bin = bins_.begin; bin < bins_.end && scale.calibration; ++bin) {
      const double hz = axis.hz_of_bin(static_cast<double>(bin), analysis.fft_size());
      weights_.push_back(static_cast<float>(std::pow(10, scale.offset_db(hz) / 10)));
    }
  }

  BinRange bins() const { return bins_; }

  double of(const PackedColumn& column) const {
    const auto powers = column.powers.subspan(bins_.begin, bins_.size());
    if (!weights_.empty()) {
      const auto pooled = [this](float a, float b) { return pool_ == Pool::max ? std::max(a, b) : a + b; };
      const auto weighted = [](std::uint16_t power, float weight) { return PackedColumn::unpacked(power) * weight; };
      return (pool_ == Pool::max ? 1 : gain_) *
             std::transform_reduce(powers.begin(), powers.end(), weights_.begin(), 0.0F, pooled, weighted);
    }
    if (pool_ == Pool::max) {
      std::uint16_t most = 0;  // They are in the order of their powers.
      for (const std::uint16_t power : powers) most = std::max(most, power);
      return PackedColumn::unpacked(most);
    }
    return gain_ * std::transform_reduce(powers.begin(), powers.end(), 0.0F, std::plus(), PackedColumn::unpacked);
  }

 private:
  BinRange bins_;
  Pool pool_;
  double gain_ = 1;
  std::vector<float> weights_;  ///< For each bin, where there is a calibration.
};

/// A call is a small part of a wide band, and would vanish in the mean of all of it.
IndexValues liveliest_indices(const PackedColumn& column, BinRange bins, double rate_hz) {
  const std::int64_t parts = std::min<std::int64_t>(16, bins.size());
  IndexValues highest{};
  for (int index = 0; index < IndexColumn::indices; ++index) {
    const std::uint16_t* const first = column.powers.data() + std::ptrdiff_t{index} * IndexColumn::bins + bins.begin;
    for (std::int64_t part = 0; part < parts; ++part) {
      const Range own{part * bins.size() / parts, (part + 1) * bins.size() / parts};
      const float sum =
          std::transform_reduce(first + own.begin, first + own.end, 0.0F, std::plus(), PackedColumn::unpacked);
      highest[index] = std::max(highest[index], sum / static_cast<float>(own.size()));
    }
  }
  return with_events_per_minute(highest, rate_hz);
}

/// Fills each gap of up to an hour, past midnight too, with the level before it.
void carry_over_gaps(DailyLevels& levels) {
  const std::int64_t width = levels.width;
  const std::int64_t most_pixels = std::max<std::int64_t>(1, width / 24);
  const auto values_at = [&](std::int64_t place) {
    return &levels.values_of_days.at(static_cast<int>(place / width))[place % width * levels.depth];
  };
  std::optional<std::int64_t> last_known;  // Pixels count on from day to day.
  for (const auto& [day, row] : levels.values_of_days) {
    for (std::int64_t pixel = day * width; pixel < (day + 1) * width; ++pixel) {
      if (std::isnan(row[pixel % width * levels.depth])) continue;
      for (auto place = last_known.value_or(pixel) + 1; place < pixel && pixel - *last_known - 1 <= most_pixels;
           ++place)
        std::copy_n(values_at(*last_known), levels.depth, values_at(place));
      last_known = pixel;
    }
  }
}

}  // namespace

DailyLevels DailyLevels::of(const DailyRequest& request, const Backends* backends, const std::stop_token& stop,
                            const Progress& progress) {
  const Timeline& timeline = request.summaries->timeline();
  if (!timeline.start() || !timeline.start()->day)
    throw UsageError(
        {"The daily layout needs the files' times, and these have none; give ", Setting{"start-time"}, "."});
  if (request.shows_indices) require_real(timeline.frequencies(), {Setting{"color-by"}, " indices"});
  const auto summary = request.summaries->of(request.subject());
  const double rate_hz = timeline.rate_hz();
  const Pool pool = summary->analysis().pool;

  const StartTime first = timeline.start()->later_by(timeline.clock_s(request.box.start_s));
  const double midnight_s = timeline.clock_s(request.box.start_s) - first.seconds_of_day;
  const double days = std::ceil(
      (timeline.clock_s(std::min(request.box.end_s, timeline.duration_s()) - 0.5 / rate_hz) - midnight_s) / day_s);
  if (days > most_days)
    throw UsageError(fmt::format("The daily layout takes at most {} days, not {}.", most_days, days));
  DailyLevels levels{.first_midnight = first.later_by(-first.seconds_of_day),
                     .days = std::max(1, static_cast<int>(days)),
                     .width = request.width,
                     .depth = request.shows_indices ? IndexColumn::indices : 1};

  const BandPower band(summary->analysis(), request.box, timeline.frequencies(), request.scale());
  std::vector<std::vector<Cell>> cells_of_days;  // Empty for a day without a recording.
  const auto visit = [&](std::size_t part, SampleRange samples, const PackedColumn& column) {
    const auto day = static_cast<std::int64_t>(part);
    const auto pixel_at = [&](double sample) {
      return std::llround(std::floor((timeline.clock_s(sample / rate_hz) - midnight_s) / day_s * request.width));
    };
    const auto begin = static_cast<double>(samples.begin);
    const auto end = static_cast<double>(samples.end);
    const std::int64_t home = pixel_at((begin + end) / 2);
    const Range touched =
        Range{pixel_at(begin + 0.5), pixel_at(end - 0.5) + 1}.within({day * request.width, (day + 1) * request.width});
    const CellValues values = request.shows_indices ? liveliest_indices(column, band.bins(), rate_hz)
                                                    : CellValues{static_cast<float>(band.of(column))};
    std::vector<Cell>& cells = cells_of_days[day];
    if (!touched.empty()) cells.resize(request.width);
    for (auto pixel = touched.begin; pixel < touched.end; ++pixel) {
      Cell& cell = cells[pixel - day * request.width];
      if (pixel == home && !cell.has_own) cell = {.has_own = true};
      if (pixel != home && cell.has_own) continue;
      cell.frames += column.frames;
      const auto share = static_cast<float>(column.frames / cell.frames);
      std::ranges::transform(cell.values, values, cell.values.begin(), [&](float so_far, float own) {
        return pool == Pool::max ? std::max(so_far, own) : std::lerp(so_far, own, share);
      });
    }
  };
  Summary::Walk walk{.longest_samples = day_s * rate_hz / request.width, .keeps_files_apart = true, .visit = visit};
  const auto sample_at = [&](int day) { return std::llround(timeline.seconds_at(midnight_s + day * day_s) * rate_hz); };
  for (int day = 0; day < levels.days; ++day) walk.parts.push_back({sample_at(day), sample_at(day + 1)});

  const auto walk_afresh = [&] {
    cells_of_days.assign(levels.days, {});
    return summary->walk(walk, stop);
  };
  const auto missing = walk_afresh();
  levels.is_whole = missing.empty() || backends != nullptr;
  if (!missing.empty() && backends != nullptr) {
    summary->fill(missing, *backends, nullptr, stop, progress,
                  request.summaries->companion_of(request.subject()).get());
    summary->fill(walk_afresh(), *backends, &walk, stop, {});
  }

  for (int day = 0; day < levels.days; ++day) {
    for (const Cell& cell : cells_of_days[day]) {
      std::vector<float>& row = levels.values_of_days[day];
      for (const float value : std::span(cell.values).first(levels.depth))
        row.push_back(cell.frames == 0 ? NAN : (request.shows_indices ? value : power_to_db(value)));
    }
  }
  if (request.closes_gaps && levels.is_whole) carry_over_gaps(levels);
  return levels;
}

float DailyLevels::at(int day, int pixel, int value) const {
  const auto row = values_of_days.find(day);
  return row != values_of_days.end() ? row->second.at(pixel * depth + value) : NAN;
}

std::vector<float> DailyLevels::rows(int height) const {
  const std::int64_t pitch = std::int64_t{width} * depth;
  std::vector<float> picture(height * pitch, NAN);
  for (std::int64_t y = 0; y < height; ++y) {
    const std::int64_t first_day = height >= days ? (2 * y + 1) * days / (std::int64_t{2} * height) : y * days / height;
    const std::int64_t end_day = height >= days ? first_day + 1 : (y + 1) * days / height;
    for (auto row = values_of_days.lower_bound(static_cast<int>(first_day));
         row != values_of_days.end() && row->first < end_day; ++row) {
      for (std::int64_t x = 0; x < pitch; ++x)
        picture[y * pitch + x] = std::fmax(picture[y * pitch + x], row->second[x]);
    }
  }
  return picture;
}

}  // namespace hopscope
