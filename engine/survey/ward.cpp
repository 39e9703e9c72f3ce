#include "engine/survey/ward.hpp"

#include <algorithm>
#include <numeric>

namespace hopscope {
namespace {

struct Cluster {
  CallPoint middle;
  float size = 1;
  int point = 0;  ///< Any one of its own.
};

float cost_of_joining(const Cluster& a, const Cluster& b) {
  return a.size * b.size / (a.size + b.size) * squared_distance(a.middle, b.middle);
}

/// `distances` are those among the first points, row by row.
double mean_silhouette(std::span<const float> distances, std::span<const int> group_of, int groups) {
  std::vector<float> sizes(groups);
  for (const int group : group_of) ++sizes[group];
  double sum = 0;
  for (std::size_t point = 0; point < group_of.size(); ++point) {
    const int own = group_of[point];
    if (sizes[own] < 2) continue;
    std::vector<float> sums(groups);
    for (std::size_t other = 0; other < group_of.size(); ++other)
      sums[group_of[other]] += distances[point * group_of.size() + other];
    const float within = sums[own] / (sizes[own] - 1);
    float between = INFINITY;
    for (int group = 0; group < groups; ++group) {
      if (group != own && sizes[group] > 0) between = std::min(between, sums[group] / sizes[group]);
    }
    if (std::isfinite(between) && between > 0) sum += (between - within) / std::max(between, within);
  }
  return sum / static_cast<double>(group_of.size());
}

}  // namespace

float squared_distance(const CallPoint& a, const CallPoint& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                               [](float x, float y) { return (x - y) * (x - y); });
}

/// It follows a chain of nearest neighbours until two are each other's, so it needs no table of distances.
WardTree::WardTree(std::vector<CallPoint> points, const std::stop_token& stop) : points_(std::move(points)) {
  std::vector<Cluster> loose;
  loose.reserve(points_.size());
  for (const CallPoint& point : points_) loose.push_back({point, 1, static_cast<int>(loose.size())});
  std::vector<Cluster> chain;
  while (loose.size() + chain.size() > 1) {
    throw_if_stopped(stop);
    auto nearest = loose.end();
    float least_cost = chain.size() > 1 ? cost_of_joining(chain.back(), chain[chain.size() - 2]) : INFINITY;
    for (auto other = loose.begin(); other != loose.end(); ++other) {
      const float cost = chain.empty() ? 0 : cost_of_joining(chain.back(), *other);
      if (cost < least_cost) std::tie(nearest, least_cost) = std::pair(other, cost);
    }
    if (nearest != loose.end()) {
      chain.push_back(std::exchange(*nearest, loose.back()));
      loose.pop_back();
      continue;
    }

    const Cluster& last = chain.back();
    Cluster both = chain[chain.size() - 2];
    joins_.push_back({both.point, last.point, least_cost});
    both.size += last.size;
    std::ranges::transform(both.middle, last.middle, both.middle.begin(),
                           [&](float own, float other) { return std::lerp(own, other, last.size / both.size); });
    chain.resize(chain.size() - 2);
    loose.push_back(both);
  }
  std::ranges::stable_sort(joins_, {}, &Join::cost);
}

std::vector<int> WardTree::cut(int groups) const {
  std::vector<int> parents(points_.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](int point) {
    while (parents[point] != point) point = parents[point] = parents[parents[point]];
    return point;
  };
  for (std::size_t join = 0; join + groups < points_.size(); ++join)
    parents[root_of(joins_[join].a)] = root_of(joins_[join].b);

  std::map<int, int> numbers;
  std::vector<int> group_of(points_.size());
  for (int point = 0; point < std::ssize(points_); ++point)
    group_of[point] = numbers.try_emplace(root_of(point), static_cast<int>(numbers.size())).first->second;
  return group_of;
}

int WardTree::natural_count(const std::stop_token& stop) const {
  // Among few calls, many small groups fit well by chance.
  const int most_groups = std::min(60, static_cast<int>(1.2 * std::sqrt(points_.size())) + 2);
  constexpr double nearly = 0.94;
  constexpr double least_silhouette = 0.12;  // Points that have no groups reach about this.
  const std::size_t judged = std::min<std::size_t>(points_.size(), 2000);
  std::vector<float> distances;
  distances.reserve(judged * judged);
  for (const CallPoint& a : std::span(points_).first(judged)) {
    for (const CallPoint& b : std::span(points_).first(judged)) distances.push_back(std::sqrt(squared_distance(a, b)));
  }

  std::vector<double> silhouettes{0, least_silhouette};  // By the number of groups.
  for (int groups = 2; groups <= std::min(most_groups, static_cast<int>(judged) / 2); ++groups) {
    throw_if_stopped(stop);
    const std::vector<int> group_of = cut(groups);
    silhouettes.push_back(mean_silhouette(distances, std::span(group_of).first(judged), groups));
  }
  const double best = std::ranges::max(silhouettes);
  if (best == least_silhouette) return 1;
  while (silhouettes.back() < nearly * best) silhouettes.pop_back();
  return static_cast<int>(silhouettes.size()) - 1;
}

}  // namespace hopscope
