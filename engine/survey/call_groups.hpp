#pragma once

#include "engine/survey/components.hpp"

namespace hopscope {

/// Calls sorted into kinds by how they look. A call is an index into the cut-outs that these were made from.
class CallGroups {
 public:
  static constexpr int most_groups = 500;

  struct Group {
    std::vector<int> calls;  ///< The nearest to its middle first.
    std::string name = {};
  };

  /// Without a count it chooses one. Calls without samples are in no group. Throws UsageError or Cancelled.
  static CallGroups of(std::span<const CutOut> cut_outs, std::optional<int> count, const std::stop_token& stop);

  /// The largest first.
  const std::vector<Group>& groups() const { return groups_; }
  const CallPoint& point_of(int call) const { return (*points_)[call]; }
  /// From the middle of its group, in dB.
  float distance_of(int call) const { return distances_[call]; }

  /// CSV of the labels that the calls came from, with the columns `group` and `distance`. They are in the order of
  /// their table, if they have its lines.
  std::string table(LabelSet labels) const;

  void rename(std::size_t group, std::string name) { groups_.at(group).name = std::move(name); }
  /// The result keeps the first one's name, if that has one.
  void merge(std::size_t group, std::size_t other);
  /// In two. Throws Cancelled.
  void split(std::size_t group, const std::stop_token& stop);

 private:
  /// Adds them as so many groups, or as many as suit them.
  void add_groups(const std::vector<int>& calls, std::optional<int> count, const std::stop_token& stop);
  void put_in_order();

  std::shared_ptr<const std::vector<CallPoint>> points_;
  std::vector<float> distances_;
  std::vector<Group> groups_;
};

}  // namespace hopscope
