#include "ui/features/search/hit_grid.hpp"

#include <QKeyEvent>
#include <QScrollBar>

#include "engine/dsp/format.hpp"
#include "engine/timeline/places.hpp"
#include "ui/features/sound/transport.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr QSize picture_size(122, 70);
constexpr int tile_margin_px = 4;

}  // namespace

HitGrid::HitGrid(SearchModels& models, Gallery& gallery, const QString& name)
    : models_(models), gallery_(gallery), thumbnails_(models, picture_size, *this) {
  described(this, name,
            tr("Arrows move, and with Shift they select. Ctrl+A selects the page.\n"
               "Space plays, Y accepts, N rejects, U leaves open, Enter shows it in the picture"));
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);

  connect(&thumbnails_, &Thumbnails::changed, this, &HitGrid::update_changed_tiles);
  connect(&gallery, &Gallery::started, this, [this] {
    anchor_.reset();
    viewport()->update();
    reveal_current();
  });
  connect(&gallery, &Gallery::moved, this, &HitGrid::reveal_current);
  connect(&gallery, &Gallery::changed, this, [this] {
    anchor_.reset();
    follow_matches();
  });
  connect(&gallery, &Gallery::judged, this, &HitGrid::update_changed_tiles);
  connect(&models.pictures, &PictureModel::restyled, this, [this] {
    follow_matches();
    viewport()->update();
  });
}

Range HitGrid::selected() const {
  const int anchor = anchor_.value_or(gallery_.place());
  return Range{std::min(anchor, gallery_.place()), std::max(anchor, gallery_.place()) + 1}.within({0, gallery_.size()});
}

HitGrid::Look HitGrid::look_of(int place) const {
  const Gallery::Tile tile = gallery_.tile_at(place);
  return {tile, place >= selected().begin && place < selected().end, thumbnails_.has(tile.match)};
}

void HitGrid::update_changed_tiles() {
  if (painted_.empty() || painted_count_ != gallery_.size() || !models_.state().has_input())
    return viewport()->update();
  for (const auto& [place, look] : painted_) {
    if (look_of(place) != look) viewport()->update(rect_of(place));
  }
}

QSize HitGrid::tile_size() const {
  return {TextSize::px(picture_size.width()) + 2 * tile_margin_px,
          TextSize::px(picture_size.height()) + fontMetrics().height() + 2 * tile_margin_px};
}

int HitGrid::tiles_per_line() const {
  return std::max(1, (viewport()->width() - 2 * tile_margin_px) / tile_size().width());
}

QRect HitGrid::rect_of(int place) const {
  const QSize size = tile_size();
  return {QPoint(2 * tile_margin_px + place % tiles_per_line() * size.width(),
                 place / tiles_per_line() * size.height() - verticalScrollBar()->value()),
          size};
}

Range HitGrid::page() const {
  const int top = verticalScrollBar()->value();
  const std::int64_t first_line = ceil_div(top, tile_size().height());
  const std::int64_t end_line =
      std::max<std::int64_t>(first_line + 1, (top + viewport()->height()) / tile_size().height());
  return Range{first_line * tiles_per_line(), end_line * tiles_per_line()}.within({0, gallery_.size()});
}

std::optional<Match> HitGrid::current() const {
  return gallery_.place() < gallery_.size() ? std::optional(gallery_.tile_at(gallery_.place()).match) : std::nullopt;
}

void HitGrid::follow_matches() {
  const auto lines = static_cast<int>(ceil_div(gallery_.size(), tiles_per_line()));
  verticalScrollBar()->setRange(0, std::max(0, lines * tile_size().height() - viewport()->height()));
  verticalScrollBar()->setSingleStep(tile_size().height() / 3);
  verticalScrollBar()->setPageStep(viewport()->height());
  update_changed_tiles();
}

void HitGrid::resizeEvent(QResizeEvent* /*event*/) { follow_matches(); }

void HitGrid::reveal_current() {
  follow_matches();
  const QRect rect = rect_of(gallery_.place());
  const int below = std::max(0, rect.bottom() + 1 - viewport()->height());
  verticalScrollBar()->setValue(verticalScrollBar()->value() + std::min(rect.top(), below));
}

void HitGrid::move_to(int place, bool extends_selection) {
  anchor_ = extends_selection ? std::optional(anchor_.value_or(gallery_.place())) : std::nullopt;
  gallery_.move_to(place);
}

void HitGrid::select(Range places) {
  anchor_ = places.begin;
  gallery_.move_to(static_cast<int>(places.end) - 1);
}

void HitGrid::judge_selected(Verdict verdict) {
  const Range places = selected();
  if (places.empty()) return;
  // After a page comes the whole next one.
  const bool turns_page = places.size() > 1 && places == page();
  gallery_.judge_places(places, verdict);
  if (turns_page)
    verticalScrollBar()->setValue(verticalScrollBar()->value() + rect_of(static_cast<int>(places.end)).top());
  move_to(static_cast<int>(places.end), false);
}

void HitGrid::show_current() {
  if (const auto match = current()) show_match(models_, *match);
}

void HitGrid::play_current() {
  show_current();
  if (current()) window()->findChild<Transport*>()->play_afresh();
}

std::function<void()> HitGrid::action_for(const QKeyEvent& key) {
  if (key.matches(QKeySequence::Undo)) return [this] { gallery_.undo(); };
  if (key.matches(QKeySequence::SelectAll)) return [this] { select(page()); };
  if (key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) return nullptr;
  const bool has_shift = key.modifiers().testFlag(Qt::ShiftModifier);
  const auto moving = [this, has_shift](int steps) {
    return [this, steps, has_shift] { move_to(gallery_.place() + steps, has_shift); };
  };
  const int page = tiles_per_line() * std::max(1, viewport()->height() / tile_size().height());
  switch (key.key()) {
    case Qt::Key_Left: return moving(-1);
    case Qt::Key_Right: return moving(1);
    case Qt::Key_Up: return moving(-tiles_per_line());
    case Qt::Key_Down: return moving(tiles_per_line());
    case Qt::Key_PageUp: return moving(-page);
    case Qt::Key_PageDown: return moving(page);
    case Qt::Key_Home: return moving(-gallery_.place());
    case Qt::Key_End: return moving(gallery_.size());
    default: break;
  }
  switch (has_shift ? 0 : key.key()) {
    case Qt::Key_Y: return [this] { judge_selected(Verdict::accepted); };
    case Qt::Key_N: return [this] { judge_selected(Verdict::rejected); };
    case Qt::Key_U: return [this] { judge_selected(Verdict::none); };
    case Qt::Key_Space: return [this] { play_current(); };
    case Qt::Key_Return:
    case Qt::Key_Enter: return [this] { show_current(); };
    default: return nullptr;
  }
}

bool HitGrid::event(QEvent* event) {
  const bool is_key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
  const auto action = is_key ? action_for(*static_cast<QKeyEvent*>(event)) : nullptr;
  if (!action) return QAbstractScrollArea::event(event);
  if (event->type() == QEvent::KeyPress) action();
  event->accept();
  return true;
}

void HitGrid::mousePressEvent(QMouseEvent* event) {
  const QPoint at = event->position().toPoint() + QPoint(-2 * tile_margin_px, verticalScrollBar()->value());
  move_to(
      at.y() / tile_size().height() * tiles_per_line() + std::min(at.x() / tile_size().width(), tiles_per_line() - 1),
      event->modifiers().testFlag(Qt::ShiftModifier));
}

void HitGrid::mouseDoubleClickEvent(QMouseEvent* /*event*/) { show_current(); }

void HitGrid::paint_tile(QPainter& painter, const QRect& tile, const Look& look) const {
  const auto& [match, verdict, score, name] = look.tile;
  const Style& style = models_.pictures.style();
  const int line_px = fontMetrics().height();
  const QRect caption(tile.left() + tile_margin_px, tile.bottom() - tile_margin_px - line_px + 2,
                      tile.width() - 2 * tile_margin_px, line_px);
  const QRect picture(caption.left(), tile.top() + tile_margin_px, caption.width(),
                      caption.top() - tile.top() - tile_margin_px - 1);

  painter.fillRect(picture, style.gap);
  painter.setOpacity(verdict == Verdict::rejected ? 0.3 : 1);
  thumbnails_.paint(painter, picture, match);
  painter.setOpacity(1);
  painter.setPen(Qt::white);
  if (!name.isEmpty()) {
    const QString text = fontMetrics().elidedText(name, Qt::ElideRight, picture.width() - line_px - 6);
    const QRect plate(picture.topLeft(), QSize(fontMetrics().horizontalAdvance(text) + 4, line_px));
    painter.fillRect(plate, QColor(12, 13, 17, 170));
    painter.drawText(plate, Qt::AlignCenter, text);
  }
  if (verdict != Verdict::none) {
    const QRect badge(picture.right() - line_px - 1, picture.top(), line_px + 2, line_px);
    painter.fillRect(badge, QColor(verdict == Verdict::accepted ? 0x1B7F4B : 0xB3261E));
    painter.drawText(badge, Qt::AlignCenter, verdict == Verdict::accepted ? "✓" : "✗");
  }
  if (look.is_selected) {
    painter.setPen(QPen(hasFocus() ? style.accent : style.faint_ink, 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(tile.adjusted(1, 1, -1, -1));
  }

  const Input& input = *models_.state().side().input;
  const bool has_clock = input.spec.timeline && input.info.start;
  painter.setPen(style.ink);
  painter.drawText(caption, Qt::AlignLeft, score);
  painter.setPen(style.faint_ink);
  painter.drawText(caption, Qt::AlignRight,
                   has_clock
                       ? QString::fromStdString(moment_text(input, match.box.start_s)).mid(5, 11).replace('T', ' ')
                       : QString::fromStdString(format_minutes(match.box.start_s, 1)));
}

void HitGrid::paintEvent(QPaintEvent* event) {
  const auto before = std::exchange(painted_, {});
  painted_count_ = gallery_.size();
  QPainter painter(viewport());
  const Style& style = models_.pictures.style();
  painter.fillRect(viewport()->rect(), style.paper);
  if (painted_count_ == 0) {
    painter.setPen(style.faint_ink);
    painter.drawText(viewport()->rect(), Qt::AlignCenter, gallery_.empty_text());
    return;
  }

  // The line below is made ready too.
  std::vector<Match> in_sight;
  for (int place = verticalScrollBar()->value() / tile_size().height() * tiles_per_line();
       place < painted_count_ && rect_of(place).top() < viewport()->height() + tile_size().height(); ++place) {
    const bool is_due = event->region().intersects(rect_of(place)) || !before.contains(place);
    painted_[place] = is_due ? look_of(place) : before.at(place);
    if (is_due) paint_tile(painter, rect_of(place), painted_[place]);
    in_sight.push_back(painted_[place].tile.match);
  }
  thumbnails_.request(std::move(in_sight));
}

}  // namespace hopscope
