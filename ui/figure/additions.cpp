#include "ui/figure/additions.hpp"

#include "ui/features/tracks/figure/track_plots.hpp"

namespace hopscope {

std::vector<FigureAddition> figure_additions() {
  std::vector<FigureAddition> additions;
  additions.push_back({track_rows, compute_track_overlay});
  return additions;
}

}  // namespace hopscope
