#include "ui/figure/scene.hpp"

namespace hopscope {

Scene Scene::of(const std::shared_ptr<const Input>& input, const Settings& settings,
                const std::vector<SweepAxis>& sweep, const std::shared_ptr<const LabelSet>& labels) {
  const auto grid = Sweep::of(sweep, settings.analysis, input->recording->rate_hz());
  Scene scene{{}, grid.columns, settings.view, settings.appearance, input->spec.name(), grid.shared};
  for (const auto& cell : grid.cells) {
    scene.panes.push_back({input, cell.analysis, settings.lanes(input->recording->channels()), cell.caption, labels});
  }
  return scene;
}

std::string Scene::level_label() const {
  return appearance.subtract_background ? "dB above background" : unit_label(panes.front().analysis.unit);
}

DbRange Scene::db_range(const LevelHistogram& levels) const {
  if (appearance.db) return *appearance.db;
  const DbRange range = levels.contrast();
  return appearance.subtract_background ? DbRange{0, std::clamp(range.high, 15.0, 60.0)} : range;
}

Style Style::of(Theme theme, double scale) {
  if (theme == Theme::dark) return {scale, QColor(0x15171C), QColor(0xD9DCE3), QColor(0x8B919E), QColor(0x5EC8F2)};
  return {scale, QColor(0xFFFFFF), QColor(0x1D2026), QColor(0x636A76), QColor(0x0A78B8)};
}

QFont Style::font(double size_at_96_dpi, bool bold) const {
  QFont font("DejaVu Sans");  // Not the desktop's, so that the window and the command line export the same image.
  font.setHintingPreference(QFont::PreferVerticalHinting);
  font.setPixelSize(px(size_at_96_dpi));
  font.setBold(bold);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

FigureLayout FigureLayout::of(const Scene& scene, QSize size, const Style& style, Framing framing) {
  FigureLayout layout;
  if (scene.panes.empty()) return layout;
  const bool bare = framing == Framing::bare;
  const auto px = [&](double length) { return bare || length == 0 ? 0 : style.px(length); };
  const int count = static_cast<int>(scene.panes.size());
  const int rows = (count + scene.columns - 1) / scene.columns;
  const int caption_height = px(scene.panes.front().caption.empty() ? 0 : 20);
  const int histogram_width = px(framing == Framing::screen ? 24 : 0);
  const bool two_header_lines = size.width() < px(900) && framing == Framing::figure;
  const int header_height = px(two_header_lines ? 46 : 30);
  const QRect area = QRect({}, size).marginsRemoved({px(74), header_height, px(84) + histogram_width, px(44)});
  const int gap = px(10);
  const int pane_width = (area.width() + gap) / scene.columns - gap;
  const int row_pitch = (area.height() + gap) / rows;
  for (int index = 0; index < count; ++index) {
    const QRect pane(area.left() + index % scene.columns * (pane_width + gap),
                     area.top() + index / scene.columns * row_pitch + caption_height, pane_width,
                     row_pitch - gap - caption_height);
    const auto& channels = scene.panes[index].lanes;
    const int lanes = static_cast<int>(channels.size());
    const int lane_gap = lanes > 8 ? px(1) : px(8);
    for (int lane = 0; lane < lanes; ++lane) {
      const int top = lane * (pane.height() + lane_gap) / lanes;
      const QRect rect(pane.left(), pane.top() + top, pane.width(),
                       (lane + 1) * (pane.height() + lane_gap) / lanes - lane_gap - top);
      if (rect.width() < 1 || rect.height() < 1) return {};
      layout.lanes.push_back({rect, index, channels[lane]});
    }
    layout.panes.push_back(pane);
  }
  const int top = layout.panes.front().top();
  const int height = layout.panes.back().bottom() + 1 - top;
  layout.header = {area.left(), px(4), size.width() - area.left() - px(12), header_height - px(9)};
  layout.histogram = {area.right() + 1 + px(8), top, histogram_width, height};
  layout.colour_bar = {area.right() + 1 + px(10) + histogram_width, top, px(14), height};
  return layout;
}

std::vector<PictureRequest> FigureLayout::requests(const Scene& scene) const {
  std::vector<PictureRequest> requests;
  for (const Lane& lane : lanes) {
    const Pane& pane = scene.panes[lane.pane];
    requests.push_back({Signal::of(pane.input->recording, lane.channel), pane.analysis, scene.view, lane.rect.width(),
                        lane.rect.height(),
                        scene.appearance.subtract_background ? Background::subtract : Background::keep});
  }
  return requests;
}

QRectF LaneMap::rect_of(const Box& box) const {
  constexpr double beyond = 50;
  const auto x = [&](double seconds) { return std::clamp(x_of(seconds), rect.left() - beyond, rect.right() + beyond); };
  const auto y = [&](double hz) { return std::clamp(y_of(hz), rect.top() - beyond, rect.bottom() + beyond); };
  return {QPointF(x(box.start_s), y(box.high_hz)), QPointF(x(box.end_s), y(box.low_hz))};
}

}  // namespace hopscope
