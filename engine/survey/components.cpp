#include "engine/survey/components.hpp"

#include <Eigen/Eigenvalues>

#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr int cell_count = CutOut::rows * CutOut::columns;
constexpr int component_count = std::tuple_size_v<CallPoint>;
constexpr std::int64_t points_at_once = 256;

/// The cells about their mean, and the length.
Eigen::VectorXf features_of(const CutOut& cut_out) {
  constexpr float db_for_twice_the_length = 4;
  Eigen::VectorXf features(cell_count + 1);
  auto cells = features.head(cell_count);
  std::ranges::copy(cut_out.cells, cells.begin());
  cells = (cells.array() - cells.mean()) * (CutOut::range_db / 255 / std::sqrt(float{cell_count}));
  features(cell_count) = db_for_twice_the_length * std::log2(std::max(cut_out.duration_s, 1e-9F));
  return features;
}

Eigen::Map<const Eigen::MatrixXf> as_columns(std::span<const CallPoint> points) {
  return {points.front().data(), component_count, std::ssize(points)};
}

}  // namespace

std::vector<CallPoint> principal_components(std::span<const CutOut> cut_outs, std::span<const int> sample,
                                            const std::stop_token& stop) {
  Eigen::MatrixXf features(cell_count + 1, std::ssize(sample));
  for (Eigen::Index column = 0; column < features.cols(); ++column)
    features.col(column) = features_of(cut_outs[sample[column]]);
  const Eigen::VectorXf mean = features.rowwise().mean();
  features.colwise() -= mean;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(Eigen::MatrixXf(features * features.transpose()));
  const Eigen::MatrixXf axes = solver.eigenvectors().rightCols(component_count).rowwise().reverse();

  std::vector<CallPoint> points(cut_outs.size());
  parallel_for(ceil_div(std::ssize(points), points_at_once), [&](std::int64_t part, int /*worker*/) {
    throw_if_stopped(stop);
    for (auto index = part * points_at_once; index < std::min(std::ssize(points), (part + 1) * points_at_once);
         ++index) {
      const Eigen::VectorXf own = features_of(cut_outs[index]) - mean;
      for (int axis = 0; axis < component_count; ++axis) points[index].at(axis) = axes.col(axis).dot(own);
    }
  });
  return points;
}

std::vector<int> nearest_among(std::span<const CallPoint> points, std::span<const CallPoint> others,
                               const std::stop_token& stop) {
  const Eigen::MatrixXf candidates = as_columns(others).transpose();
  const Eigen::VectorXf half_squares = candidates.rowwise().squaredNorm() / 2;
  std::vector<int> nearest(points.size());
  parallel_for(ceil_div(std::ssize(points), points_at_once), [&](std::int64_t part, int /*worker*/) {
    throw_if_stopped(stop);
    const Range own = Range{0, std::ssize(points)}.within({part * points_at_once, (part + 1) * points_at_once});
    const Eigen::MatrixXf products = candidates * as_columns(points.subspan(own.begin, own.size()));
    for (auto index = own.begin; index < own.end; ++index)
      (products.col(index - own.begin) - half_squares).maxCoeff(&nearest[index]);
  });
  return nearest;
}

}  // namespace hopscope
