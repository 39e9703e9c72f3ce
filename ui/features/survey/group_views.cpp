#include "ui/features/survey/group_views.hpp"

#include <QScrollBar>

namespace hopscope {
namespace {

constexpr QSize member_size(64, 52);
constexpr int heading_px = 120;
constexpr int member_gap_px = 3;

/// Neighbours in size get far-apart hues, which show on both themes.
QColor colour_of_group(int group) {
  constexpr int golden_degrees = 137;
  return QColor::fromHsl((205 + golden_degrees * group) % 360, 190, group % 2 == 0 ? 125 : 150);
}

}  // namespace

QString GroupedCalls::title_of(int group) const {
  const std::string& name = groups.groups().at(group).name;
  return name.empty() ? tr("Group %1").arg(group + 1) : display_text(name);
}

GroupRows::GroupRows(SearchModels& models) : models_(models), thumbnails_(models, member_size, *this) {
  described(this, tr("Groups"), tr("The most typical calls of each group. A click shows one in the picture"));
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&thumbnails_, &Thumbnails::changed, viewport(), qOverload<>(&QWidget::update));
}

QRect GroupRows::row_of(int group) const {
  const int height = TextSize::px(member_size.height()) + 2 * member_gap_px;
  return {0, group * height - verticalScrollBar()->value(), viewport()->width(), height};
}

QRect GroupRows::tile_of(int group, int place) const {
  const QSize size = member_size * TextSize::zoom();
  return {
      QPoint(TextSize::px(heading_px) + place * (size.width() + member_gap_px), row_of(group).top() + member_gap_px),
      size};
}

int GroupRows::tiles_in(int group) const {
  const int room = (viewport()->width() - tile_of(group, 0).left()) / (tile_of(group, 0).width() + member_gap_px);
  return std::min(room, static_cast<int>(grouped_->groups.groups()[group].calls.size()));
}

void GroupRows::show_groups(const std::shared_ptr<const GroupedCalls>& grouped, int chosen) {
  grouped_ = grouped;
  chosen_ = chosen;
  resizeEvent(nullptr);
  const QRect row = row_of(chosen);
  verticalScrollBar()->setValue(verticalScrollBar()->value() +
                                std::min(row.top(), std::max(0, row.bottom() + 1 - viewport()->height())));
  viewport()->update();
}

void GroupRows::resizeEvent(QResizeEvent* /*event*/) {
  const int rows = grouped_ ? static_cast<int>(grouped_->groups.groups().size()) : 0;
  verticalScrollBar()->setRange(0, std::max(0, rows * row_of(0).height() - viewport()->height()));
  verticalScrollBar()->setSingleStep(row_of(0).height() / 3);
  verticalScrollBar()->setPageStep(viewport()->height());
}

void GroupRows::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const Style& style = models_.pictures.style();
  painter.fillRect(viewport()->rect(), style.paper);
  if (!grouped_) return;
  std::vector<Match> in_sight;
  for (int group = 0; group < std::ssize(grouped_->groups.groups()); ++group) {
    const QRect row = row_of(group);
    if (!row.intersects(viewport()->rect())) continue;
    const std::vector<int>& calls = grouped_->groups.groups()[group].calls;
    if (group == chosen_)
      painter.fillRect(row, QColor(style.accent.red(), style.accent.green(), style.accent.blue(), 50));
    painter.fillRect(QRect(margin_px / 2, row.top() + member_gap_px, 4, row.height() - 2 * member_gap_px),
                     colour_of_group(group));
    const QRect heading(margin_px + 4, row.top(), tile_of(group, 0).left() - margin_px - 8, row.height() / 2);
    painter.setPen(style.ink);
    painter.drawText(heading, Qt::AlignBottom,
                     fontMetrics().elidedText(grouped_->title_of(group), Qt::ElideRight, heading.width()));
    painter.setPen(style.faint_ink);
    painter.drawText(heading.translated(0, heading.height()), Qt::AlignTop, counted(std::ssize(calls), "call"));
    for (int place = 0; place < tiles_in(group); ++place)
      thumbnails_.paint(painter, tile_of(group, place), in_sight.emplace_back(grouped_->match_of(calls[place])));
  }
  thumbnails_.request(std::move(in_sight));
}

void GroupRows::mousePressEvent(QMouseEvent* event) {
  const QPoint at = event->position().toPoint();
  const int group = (at.y() + verticalScrollBar()->value()) / row_of(0).height();
  if (!grouped_ || group >= std::ssize(grouped_->groups.groups())) return;
  int call = -1;
  for (int place = 0; place < tiles_in(group); ++place) {
    if (tile_of(group, place).contains(at)) call = grouped_->groups.groups()[group].calls[place];
  }
  Q_EMIT clicked(group, call);
}

GroupMap::GroupMap(const PictureModel& pictures) {
  described(this, tr("Map of the calls"),
            tr("Calls that look alike lie near each other. A click shows one in the picture"));
  TextSize::follow(this, [this](const QFontMetrics&) { setFixedWidth(TextSize::px(300)); });
  paint = [this, &pictures](QPainter& painter, QSize size) {
    const Style& style = pictures.style();
    painter.fillRect(QRect({}, size), style.paper);
    for_each_dot(size, [&](int group, int /*call*/, QPointF at) {
      const int side = style.px(group == chosen_ ? 4 : 2);
      painter.fillRect(qRound(at.x()) - side / 2, qRound(at.y()) - side / 2, side, side, colour_of_group(group));
    });
  };
  on_click = [this](QPointF position) {
    std::tuple<double, int, int> nearest{INFINITY, 0, 0};
    for_each_dot(size_in_pixels(), [&](int group, int call, QPointF at) {
      nearest = std::min(nearest, {QLineF(at, position).length(), group, call});
    });
    if (grouped_) Q_EMIT clicked(std::get<1>(nearest), std::get<2>(nearest));
  };
  connect(&pictures, &PictureModel::restyled, this, qOverload<>(&QWidget::update));
}

void GroupMap::show_groups(const std::shared_ptr<const GroupedCalls>& grouped, int chosen) {
  grouped_ = grouped;
  chosen_ = chosen;
  update();
}

void GroupMap::for_each_dot(QSize size, const std::function<void(int group, int call, QPointF at)>& visit) const {
  constexpr std::size_t most_dots_of_a_group = 600;
  if (!grouped_) return;
  std::vector<std::pair<int, int>> dots;
  QPolygonF points;
  for (int group = 0; group < std::ssize(grouped_->groups.groups()); ++group) {
    const std::vector<int>& calls = grouped_->groups.groups()[group].calls;
    for (std::size_t place = 0; place < calls.size(); place += 1 + calls.size() / most_dots_of_a_group) {
      dots.emplace_back(group, calls[place]);
      points << QPointF(grouped_->groups.point_of(calls[place])[0], grouped_->groups.point_of(calls[place])[1]);
    }
  }
  const QRectF all = points.boundingRect();
  const QRectF bounds = all.marginsAdded(QMarginsF(all.width(), all.height(), all.width(), all.height()) / 20 + 0.01);
  for (qsizetype index = 0; index < points.size(); ++index) {
    const QPointF inside = points[index] - bounds.topLeft();
    visit(dots[index].first, dots[index].second,
          {inside.x() / bounds.width() * size.width(), inside.y() / bounds.height() * size.height()});
  }
}

}  // namespace hopscope
