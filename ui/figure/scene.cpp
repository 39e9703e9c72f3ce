#include "ui/figure/scene.hpp"

#include <algorithm>

namespace hopscope {

int Pane::picture_count() const { return static_cast<int>(std::ranges::count_if(rows, &Row::is_picture)); }

Scene Scene::of(const std::shared_ptr<const Input>& input, const Settings& settings,
                const std::vector<SweepAxis>& sweep, const LabelSnapshot& labels) {
  std::vector<Row> rows;
  for (const Channel channel : settings.channel.stacked(input->recording->channels()))
    rows.push_back({.channel = channel});

  const Sweep grid = Sweep::of(sweep, settings.analysis, input->recording->rate_hz());
  Scene scene{.columns = grid.columns,
              .view = settings.view,
              .appearance = settings.appearance,
              .title = input->spec.name(),
              .shared_settings = grid.shared};
  for (const auto& cell : grid.cells) {
    scene.panes.push_back(
        {.input = input, .analysis = cell.analysis, .rows = rows, .caption = cell.caption, .labels = labels});
  }
  return scene;
}

void Scene::add_waveforms() {
  for (int column = 0; column < columns; ++column) {
    std::vector<Row>& rows = panes.at(column).rows;
    rows.insert(rows.begin(), {.kind = Row::Kind::waveform, .channel = rows.front().channel});
  }
}

std::string Scene::level_label() const {
  return appearance.subtract_background ? "dB above background" : unit_label(panes.front().analysis.unit);
}

DbRange Scene::db_range(const LevelHistogram& levels) const {
  if (appearance.db) return *appearance.db;
  const DbRange range = levels.contrast();
  if (!appearance.subtract_background) return range;

  constexpr double least_top_db = 15;
  constexpr double most_top_db = 60;
  return {0, std::clamp(range.high, least_top_db, most_top_db)};
}

}  // namespace hopscope
