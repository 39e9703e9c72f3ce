#include "engine/survey/call_groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "engine/survey/ward.hpp"

namespace hopscope {
namespace {

/// In a random order, which is the same every time.
std::vector<int> sample_of(std::vector<int> calls) {
  constexpr std::size_t most_calls = 8000;
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
  const std::size_t count = std::min(calls.size(), most_calls);
  for (std::size_t place = 0; place < count; ++place)
    std::swap(calls[place], calls[place + random() % (calls.size() - place)]);
  calls.resize(count);
  return calls;
}

void restore_order_of_table(std::vector<Label>& labels) {
  std::vector<std::pair<double, Label>> by_line;
  by_line.reserve(labels.size());
  for (Label& label : labels) {
    const double line = to_number(label.extra[line_column]).value_or(0);
    by_line.emplace_back(line, std::move(label));
  }
  std::ranges::stable_sort(by_line, {}, &std::pair<double, Label>::first);
  std::ranges::transform(by_line, labels.begin(), [](auto& one) { return std::move(one.second); });
}

}  // namespace

CallGroups CallGroups::of(std::span<const CutOut> cut_outs, std::optional<int> count, const std::stop_token& stop) {
  std::vector<int> calls;
  for (int call = 0; call < std::ssize(cut_outs); ++call) {
    if (cut_outs[call].duration_s > 0) calls.push_back(call);
  }
  if (calls.empty()) throw UsageError("None of the labels holds any samples, so there is nothing to group.");
  if (count > std::ssize(calls))
    throw UsageError(
        {Setting{"groups"}, fmt::format(" asks for more groups than the {} labels with samples.", calls.size())});

  CallGroups result;
  result.points_ =
      std::make_shared<const std::vector<CallPoint>>(principal_components(cut_outs, sample_of(calls), stop));
  result.distances_.assign(cut_outs.size(), NAN);
  result.add_groups(calls, count, stop);
  return result;
}

/// A sample is clustered, and each call joins its nearest neighbour there.
void CallGroups::add_groups(const std::vector<int>& calls, std::optional<int> count, const std::stop_token& stop) {
  const auto points_of = [this](const std::vector<int>& some) {
    std::vector<CallPoint> points(some.size());
    std::ranges::transform(some, points.begin(), [this](int call) { return point_of(call); });
    return points;
  };
  const std::vector<CallPoint> sample = points_of(sample_of(calls));
  const WardTree tree(sample, stop);
  const int groups = count ? *count : tree.natural_count(stop);
  const std::vector<int> group_of = tree.cut(groups);
  const std::vector<int> nearest = nearest_among(points_of(calls), sample, stop);

  const std::size_t first = groups_.size();
  groups_.resize(first + groups);
  for (std::size_t place = 0; place < calls.size(); ++place)
    groups_[first + group_of[nearest[place]]].calls.push_back(calls[place]);
  put_in_order();
}

void CallGroups::put_in_order() {
  std::erase_if(groups_, [](const Group& group) { return group.calls.empty(); });
  for (Group& group : groups_) {
    CallPoint middle{};
    for (std::size_t axis = 0; axis < middle.size(); ++axis) {
      double sum = 0;
      for (const int call : group.calls) sum += point_of(call).at(axis);
      middle.at(axis) = static_cast<float>(sum / static_cast<double>(group.calls.size()));
    }
    for (const int call : group.calls) distances_[call] = std::sqrt(squared_distance(point_of(call), middle));
    std::ranges::stable_sort(group.calls, {}, [this](int call) { return distances_[call]; });
  }
  std::ranges::stable_sort(groups_, std::greater(), [](const Group& group) { return group.calls.size(); });
}

std::string CallGroups::table(LabelSet labels) const {
  for (const char* column : {"group", "distance"}) {
    std::erase(labels.extra_columns, column);
    labels.extra_columns.emplace_back(column);
    for (Label& label : labels.labels) label.extra.erase(column);
  }
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    for (const int call : groups_[group].calls) {
      labels.labels.at(call).extra["group"] = std::to_string(group + 1);
      labels.labels[call].extra["distance"] = fmt::format("{:.3f}", distance_of(call));
    }
  }
  restore_order_of_table(labels.labels);
  Warnings none;
  return format_labels(std::move(labels), LabelFormat::csv, std::nullopt, none);
}

void CallGroups::merge(std::size_t group, std::size_t other) {
  if (group == other) return;
  Group& kept = groups_.at(group);
  const Group gone = std::exchange(groups_.at(other), {});
  kept.calls.insert(kept.calls.end(), gone.calls.begin(), gone.calls.end());
  if (kept.name.empty()) kept.name = gone.name;
  put_in_order();
}

void CallGroups::split(std::size_t group, const std::stop_token& stop) {
  if (groups_.at(group).calls.size() > 1) add_groups(std::exchange(groups_[group].calls, {}), 2, stop);
}

}  // namespace hopscope
