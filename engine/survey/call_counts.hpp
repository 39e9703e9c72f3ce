#pragma once

#include "engine/survey/detections.hpp"

namespace hopscope {

enum class CountPeriod { hour, day, night, hour_of_day };
template <>
struct EnumNames<CountPeriod> {
  static constexpr std::array names{"hour", "day", "night", "hour-of-day"};
};

/// Calls by name and time, with the time that was recorded. A call counts where it starts. Hours are those of the first
/// recording's clock, and count from 1970.
class CallCounts {
 public:
  struct Tally {
    double recorded_s = 0;
    std::map<std::string, std::int64_t> calls = {};

    /// Of one name, or of all.
    std::int64_t count(const std::optional<std::string>& name) const;
    double per_hour(const std::optional<std::string>& name) const {
      return 3600 * static_cast<double>(count(name)) / recorded_s;
    }
  };
  /// By their first hour, or their hour of the day. Those without a recording are not there.
  using Tallies = std::map<std::int64_t, Tally>;

  /// Throws UsageError for an input without one.
  static void require_date(const Input& input);
  /// Rejected rows do not count, nor those with a score below the least. Throws as require_date does.
  void add(const Input& input, const Detections& calls, double least_score, Warnings& warnings);

  Tallies by(CountPeriod period) const;
  /// The most frequent first.
  std::vector<std::string> names() const;
  /// CSV, with a row for each period and name.
  std::string table(CountPeriod period) const;

  /// The hour that a moment of an input lies in. It must have a date.
  std::int64_t hour_at(const Input& input, double seconds) const;
  static std::int64_t period_of(std::int64_t hour, CountPeriod period);
  /// "2024-06-01T05:00", "2024-06-01" or "5". A night has the date of its evening.
  static std::string name_of_period(std::int64_t key, CountPeriod period);

 private:
  double clock_s_at(const Input& input, double seconds) const;
  void add_recorded(const Input& input, Range samples);

  std::optional<StartTime> first_start_;
  Tallies hours_;
  std::map<std::string, std::int64_t> totals_;
};

}  // namespace hopscope
