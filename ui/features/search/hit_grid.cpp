#include "ui/features/search/hit_grid.hpp"

#include <QKeyEvent>
#include <QScrollBar>

#include "engine/dsp/format.hpp"
#include "engine/timeline/places.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr QSize picture_size(122, 70);
constexpr int tile_margin_px = 4;
constexpr std::size_t most_thumbnails = 1500;

PictureRequest request_for(const Signal& signal, const Box& box, QSize size) {
  const double more_s = box.duration_s() / 4;
  const double more_hz = (box.high_hz - box.low_hz) / 8 + 1;
  const Example example{signal, box};
  return {.signal = signal,
          .analysis = {.size = Matcher::size_for({&example, 1})},
          .view = {{std::max(0.0, box.start_s - more_s), box.end_s + more_s,
                    std::max(signal.frequencies().lowest_hz, box.low_hz - more_hz),
                    std::min(signal.frequencies().highest_hz, box.high_hz + more_hz)}},
          .width = size.width(),
          .height = size.height(),
          .interpolation = Interpolation::smooth};
}

}  // namespace

HitGrid::HitGrid(SearchModels& models) : models_(models), search_(models.search) {
  described(this, tr("Hits"),
            tr("Arrows move, Space plays, Y accepts, N rejects, U leaves open, Enter shows it in the picture"));
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::StrongFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);

  const auto start_afresh = [this] {
    task_.cancel();
    thumbnails_.clear();
    requested_.clear();
    viewport()->update();
  };
  models.workspace.on_change(Aspect::appearance | Aspect::recording, this, start_afresh);
  connect(&search_, &SearchModel::started, this, [this, start_afresh] {
    start_afresh();
    reveal_current();
  });
  connect(&search_, &SearchModel::moved, this, &HitGrid::reveal_current);
  connect(&search_, &SearchModel::changed, this, &HitGrid::follow_matches);
  connect(&search_, &SearchModel::judged, this, &HitGrid::update_changed_tiles);
  connect(&models.pictures, &PictureModel::restyled, this, [this] {
    follow_matches();
    viewport()->update();
  });
}

HitGrid::Look HitGrid::look_of(int place) const {
  const int hit = search_.shown()[place];
  const Match& match = search_.matches()[hit];
  return {match, search_.verdict_of(hit), place == search_.place(), thumbnails_.contains(key_for(match))};
}

void HitGrid::update_changed_tiles() {
  if (painted_.empty() || painted_count_ != search_.shown().size()) return viewport()->update();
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

std::optional<Match> HitGrid::current() const {
  const auto hit = search_.current_hit();
  return hit ? std::optional(search_.matches()[*hit]) : std::nullopt;
}

void HitGrid::follow_matches() {
  const std::vector<int>& shown = search_.shown();
  const auto lines = static_cast<int>(ceil_div(std::ssize(shown), tiles_per_line()));
  verticalScrollBar()->setRange(0, std::max(0, lines * tile_size().height() - viewport()->height()));
  verticalScrollBar()->setSingleStep(tile_size().height() / 3);
  verticalScrollBar()->setPageStep(viewport()->height());
  update_changed_tiles();
}

void HitGrid::resizeEvent(QResizeEvent* /*event*/) { follow_matches(); }

void HitGrid::reveal_current() {
  follow_matches();
  const QRect rect = rect_of(search_.place());
  const int below = std::max(0, rect.bottom() + 1 - viewport()->height());
  verticalScrollBar()->setValue(verticalScrollBar()->value() + std::min(rect.top(), below));
}

void HitGrid::judge_current(Verdict verdict) {
  const auto hit = search_.current_hit();
  if (!hit) return;
  search_.judge(*hit, verdict);
  search_.move_to(search_.place() + 1);
}

std::function<void()> HitGrid::action_for(const QKeyEvent& key) {
  if (key.matches(QKeySequence::Undo)) return [this] { search_.undo(); };
  if (key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::ShiftModifier)) return nullptr;
  const auto moving = [this](int steps) { return [this, steps] { search_.move_to(search_.place() + steps); }; };
  const int page = tiles_per_line() * std::max(1, viewport()->height() / tile_size().height());
  switch (key.key()) {
    case Qt::Key_Left: return moving(-1);
    case Qt::Key_Right: return moving(1);
    case Qt::Key_Up: return moving(-tiles_per_line());
    case Qt::Key_Down: return moving(tiles_per_line());
    case Qt::Key_PageUp: return moving(-page);
    case Qt::Key_PageDown: return moving(page);
    case Qt::Key_Home: return moving(-search_.place());
    case Qt::Key_End: return moving(static_cast<int>(search_.shown().size()));
    case Qt::Key_Y: return [this] { judge_current(Verdict::accepted); };
    case Qt::Key_N: return [this] { judge_current(Verdict::rejected); };
    case Qt::Key_U: return [this] { judge_current(Verdict::none); };
    case Qt::Key_Space: return [this] { Q_EMIT play_requested(); };
    case Qt::Key_Return:
    case Qt::Key_Enter: return [this] { Q_EMIT show_requested(); };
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
  search_.move_to(at.y() / tile_size().height() * tiles_per_line() +
                  std::min(at.x() / tile_size().width(), tiles_per_line() - 1));
}

void HitGrid::mouseDoubleClickEvent(QMouseEvent* /*event*/) { Q_EMIT show_requested(); }

void HitGrid::paint_tile(QPainter& painter, int place) const {
  const Match& match = search_.matches()[search_.shown()[place]];
  const Style& style = models_.pictures.style();
  const QRect tile = rect_of(place);
  const QRect caption(tile.left() + tile_margin_px, tile.bottom() - tile_margin_px - fontMetrics().height() + 2,
                      tile.width() - 2 * tile_margin_px, fontMetrics().height());
  const QRect picture(caption.left(), tile.top() + tile_margin_px, caption.width(),
                      caption.top() - tile.top() - tile_margin_px - 1);
  const Verdict verdict = search_.verdict_of(search_.shown()[place]);

  painter.fillRect(picture, style.gap);
  painter.setBrush(Qt::NoBrush);
  if (const auto found = thumbnails_.find(key_for(match)); found != thumbnails_.end()) {
    painter.setOpacity(verdict == Verdict::rejected ? 0.3 : 1);
    painter.drawImage(picture, found->second.image);
    painter.setPen(QColor(255, 255, 255, 80));
    painter.drawRect(
        QTransform(picture.width(), 0, 0, picture.height(), picture.left(), picture.top()).mapRect(found->second.box) &
        picture.adjusted(0, 0, -1, -1));
    painter.setOpacity(1);
  }
  if (verdict != Verdict::none) {
    const QRect badge(picture.right() - fontMetrics().height() - 1, picture.top(), fontMetrics().height() + 2,
                      fontMetrics().height());
    painter.fillRect(badge, QColor(verdict == Verdict::accepted ? 0x1B7F4B : 0xB3261E));
    painter.setPen(Qt::white);
    painter.drawText(badge, Qt::AlignCenter, verdict == Verdict::accepted ? "✓" : "✗");
  }
  if (place == search_.place()) {
    painter.setPen(QPen(hasFocus() ? style.accent : style.faint_ink, 2));
    painter.drawRect(tile.adjusted(1, 1, -1, -1));
  }

  const Input& input = *models_.state().side().input;
  const bool has_clock = input.spec.timeline && input.info.start;
  painter.setPen(style.ink);
  painter.drawText(caption, Qt::AlignLeft,
                   QString::number(match.score, 'f', search_.review()->detector ? 0 : 2) +
                       (search_.review()->detector ? " dB" : ""));
  painter.setPen(style.faint_ink);
  painter.drawText(caption, Qt::AlignRight,
                   has_clock
                       ? QString::fromStdString(moment_text(input, match.box.start_s)).mid(5, 11).replace('T', ' ')
                       : QString::fromStdString(format_minutes(match.box.start_s, 1)));
}

void HitGrid::paintEvent(QPaintEvent* event) {
  const auto before = std::exchange(painted_, {});
  painted_count_ = search_.shown().size();
  QPainter painter(viewport());
  const Style& style = models_.pictures.style();
  painter.fillRect(viewport()->rect(), style.paper);
  const auto count = static_cast<int>(search_.shown().size());
  if (count == 0) {
    const QString nothing = search_.is_searching() ? tr("Searching…") : tr("Nothing reaches the threshold.");
    painter.setPen(style.faint_ink);
    painter.drawText(viewport()->rect(), Qt::AlignCenter,
                     search_.review() ? nothing : tr("Drag a box around a sound, and click Find."));
    return;
  }

  // The line below is made ready too.
  std::vector<Match> missing;
  for (int place = verticalScrollBar()->value() / tile_size().height() * tiles_per_line();
       place < count && rect_of(place).top() < viewport()->height() + tile_size().height(); ++place) {
    const bool is_due = event->region().intersects(rect_of(place)) || !before.contains(place);
    if (is_due) paint_tile(painter, place);
    painted_[place] = is_due ? look_of(place) : before.at(place);
    const Match& match = search_.matches()[search_.shown()[place]];
    if (!thumbnails_.contains(key_for(match))) missing.push_back(match);
  }
  const auto is_on_its_way = [this](const Match& match) { return std::ranges::count(requested_, match) > 0; };
  if (!std::ranges::all_of(missing, is_on_its_way)) request_thumbnails(missing);
}

void HitGrid::request_thumbnails(const std::vector<Match>& matches) {
  if (thumbnails_.size() > most_thumbnails) thumbnails_.clear();
  requested_ = matches;
  const auto work = [this, matches, recording = models_.state().side().recording(),
                     size = picture_size * TextSize::zoom() * devicePixelRatioF(), cpu = models_.engine.cpu(),
                     colormap = models_.state().appearance.colormap](const JobControl& job) {
    for (const Match& match : matches) {
      const PictureRequest request = request_for(Signal::of(recording, match.channel), match.box, size);
      const Picture picture = Renderer().render(cpu, request, job.stop);
      const Thumbnail thumbnail{colourise(picture, picture.contrast.value_or(DbRange()), palette_of(colormap)),
                                RowMap{QRectF(0, 0, 1, 1), request.view}.rect_of(match.box)};
      job.post([this, key = key_for(match), thumbnail] {
        thumbnails_[key] = thumbnail;
        update_changed_tiles();
      });
    }
    return true;
  };
  task_.run(work, [](bool) {});
}

}  // namespace hopscope
