#include "engine/cuda/share_dealer.hpp"

#include <algorithm>

namespace hopscope::cuda {
namespace {

constexpr std::int64_t most_leftover_bytes = 16 << 20;

/// Columns of equal length, counted in a team's steps.
struct Work {
  std::int64_t columns;
  std::int64_t steps;
};

Shares shares_of(Work work, std::int64_t pitch, std::int64_t steps) {
  return {.pitch = static_cast<int>(pitch),
          .frames = static_cast<int>(steps),
          .count = static_cast<int>(ceil_div(work.columns * pitch, steps))};
}

/// Cuts every column alike, so that a mean does not depend on a column's place in the view. Teams take the parts in
/// waves, and the best number of parts fills the last wave, whether there are few long columns or many short ones.
Shares cut_alike(Work work, std::int64_t teams, std::int64_t most_parts) {
  const auto fewest_waves = ceil_div(work.columns, teams);
  // Costs are in steps. Writing a part counts as one, and the launch that joins parts as two.
  Shares best = shares_of(work, work.steps, fewest_waves * work.steps);
  auto best_cost = fewest_waves * (work.steps + 1);
  for (auto waves = fewest_waves; waves < fewest_waves + 12; ++waves) {
    const auto steps = ceil_div(work.steps, std::clamp<std::int64_t>(waves * teams / work.columns, 1, most_parts));
    const auto parts = ceil_div(work.steps, steps);
    const auto cost = ceil_div(work.columns * parts, teams) * (steps + 1) + 2;
    if (cost < best_cost) {
      best_cost = cost;
      best = shares_of(work, parts * steps, steps);
    }
  }
  return best;
}

/// A maximum is the same however it is cut, so all teams can get the same load. Many short columns are not worth
/// cutting.
Shares cut_evenly(Work work, std::int64_t teams) {
  constexpr std::int64_t long_column_steps = 32;
  const bool cuts = work.steps >= long_column_steps || 2 * work.columns < teams;
  return shares_of(work, work.steps,
                   cuts ? ceil_div(work.columns * work.steps, teams) : ceil_div(work.columns, teams) * work.steps);
}

}  // namespace

Shares ShareDealer::deal(const Tile& tile, int teams, int step_frames, const PoolTarget& target) {
  const Work work{.columns = tile.columns.size(), .steps = ceil_div(tile.span, step_frames)};
  const auto bytes = work.columns * target.values * std::int64_t{sizeof(float)};
  Shares shares = target.mean ? cut_alike(work, teams, std::max<std::int64_t>(1, most_leftover_bytes / bytes))
                              : cut_evenly(work, teams);
  shares.pitch *= step_frames;
  shares.frames *= step_frames;
  if (shares.splits_columns() && !is_one_frame(target.kind))
    shares.leftovers = leftovers_.reserve<float>(std::int64_t{shares.count} * target.values);
  return shares;
}

}  // namespace hopscope::cuda
