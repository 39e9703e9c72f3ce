#pragma once

#include <stop_token>

#include "ui/figure/overlay.hpp"

namespace hopscope {

/// What a feature adds to every figure whose settings ask for it.
struct FigureAddition {
  /// Rows of its own, to go under a pane's pictures of these channels.
  std::vector<Row> (*rows)(const Settings& settings, const std::vector<Channel>& channels);
  /// Works out what it draws in an exported figure. Throws UsageError, FileError or Cancelled.
  std::unique_ptr<Overlay> (*compute)(const Scene& scene, const FigureLayout& layout, const std::stop_token& stop);
};

std::vector<FigureAddition> figure_additions();

}  // namespace hopscope
