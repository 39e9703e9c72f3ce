#include "ui/canvas/canvas.hpp"

#include "ui/canvas/screen_overlays.hpp"
#include "ui/figure/figure_painter.hpp"

namespace hopscope {
namespace {

/// After a change, the old picture is repainted only if the new one takes longer than this.
constexpr int late_paint_ms = 12;
/// The same where none of the old picture would be left, as when playing turns the page.
constexpr int blank_paint_ms = 250;

/// Where a picture made for one view lies in another.
QRectF target_of(const Picture& picture, const RowMap& map) {
  const Viewport& from = picture.request.view;
  QRectF target(QPointF(map.x_of(from.start_s), map.rect.top()), QPointF(map.x_of(from.end_s), map.rect.bottom()));
  if (from.scale == map.view.scale) {
    target.setTop(map.y_of(from.high_hz));
    target.setBottom(map.y_of(from.bottom_hz()));
  }

  // One that has only been panned lands on whole pixels, and so stays sharp.
  constexpr double tolerance_px = 0.01;
  const double stretch_px = std::abs(target.width() - map.rect.width()) + std::abs(target.height() - map.rect.height());
  if (stretch_px < tolerance_px && target.intersects(map.rect)) return {target.topLeft().toPoint(), map.rect.size()};
  return target;
}

}  // namespace

Canvas::Canvas(CanvasModels& models, QWidget* parent)
    : QWidget(parent), models_(models), pictures_(models.pictures), overlays_(screen_overlays(models)) {
  auto cards = std::make_unique<CardOverlay>();
  cards_ = cards.get();
  overlays_.push_back(std::move(cards));

  setAccessibleName(tr("Spectrogram"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(320, 180);
  if (qEnvironmentVariableIntValue("HOPSCOPE_NO_INTEROP") != 0)
    pictures_.require_host_memory("HOPSCOPE_NO_INTEROP is set");
  use_surface(opengl_problem());

  late_paint_.setSingleShot(true);
  late_paint_.setTimerType(Qt::PreciseTimer);
  const auto repaint = [this] { surface_->repaint(); };
  connect(&late_paint_, &QTimer::timeout, this, repaint);
  connect(&models.marks, &MarkModel::changed, this, &Canvas::repaint_unless_picture_is_due);
  models.workspace.on_change(Aspect::cursor, this, repaint);
  models.workspace.on_change(Aspect::selection, this, [this] { repaint_unless_picture_is_due(); });
  connect(&pictures_, &PictureModel::laid_out, this, &Canvas::follow_layout);
  connect(&pictures_, &PictureModel::pictures_changed, this, [this] {
    late_paint_.stop();
    surface_->repaint();
  });
  connect(&models.marks, &MarkModel::hits_changed, this, &Canvas::repaint_unless_picture_is_due);

  connect(&models.tiers, &TierEditing::changed, this, &Canvas::repaint_unless_picture_is_due);
  connect(&models.traces, &TraceModel::rows_changed, this, &Canvas::repaint_unless_picture_is_due);
  connect(&models.readings, &Readings::pointer_moved, this, &Canvas::repaint_unless_picture_is_due);
  connect(&models.readings, &Readings::pointer_read, this, [this] {
    if (models_.readings.pointer()) repaint_unless_picture_is_due();
  });
}

void Canvas::use_surface(const QString& opengl_problem) {
  // The surface reports from inside its painting, where neither it nor the pictures may be replaced.
  const auto later = [this](const std::function<void()>& action) {
    QMetaObject::invokeMethod(this, action, Qt::QueuedConnection);
  };
  Surface::Client client{
      .paint = [this](QPainter& painter) { paint(painter); },
      .on_no_interop =
          [this, later](const QString& reason) {
            could_draw_ = false;
            later([this, reason] { pictures_.require_host_memory(reason); });
          },
      .on_unusable = [this, later](const QString& reason) { later([this, reason] { use_surface(reason); }); }};

  if (opengl_problem.isEmpty()) {
    surface_ = make_gl_surface(this, std::move(client));
  } else {
    surface_ = make_raster_surface(this, std::move(client));
    pictures_.require_host_memory(opengl_problem);
  }
  surface_->widget().setAttribute(Qt::WA_TransparentForMouseEvents);
  surface_->widget().setGeometry(rect());
  surface_->widget().show();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
  surface_->widget().setGeometry(rect());
  tell_size();
}

void Canvas::tell_size() { pictures_.set_canvas(size() * devicePixelRatioF(), devicePixelRatioF()); }

void Canvas::follow_layout() {
  const bool has_asked_for_pictures = std::exchange(awaited_serial_, pictures_.serial()) != pictures_.serial();
  if (has_asked_for_pictures && !late_paint_.isActive())
    late_paint_.start(would_be_blank() ? blank_paint_ms : late_paint_ms);
  repaint_unless_picture_is_due();
}

bool Canvas::would_be_blank() const {
  const Viewport& view = pictures_.scene().view;
  const auto is_out_of_view = [&](const Picture& picture) {
    const Viewport& old = picture.request.view;
    return std::min(old.end_s, view.end_s) - std::max(old.start_s, view.start_s) < 0.02 * old.duration_s() &&
           old.duration_s() < 2 * view.duration_s();
  };
  return !pictures_.pictures().empty() && std::ranges::all_of(pictures_.pictures(), is_out_of_view);
}

/// Painting takes as long as the GPU needs for the next picture, and would only hold that up.
/// The same change may yet ask for a picture, so that is judged once all its listeners have run.
void Canvas::repaint_unless_picture_is_due() {
  if (late_paint_.isActive() || std::exchange(is_about_to_repaint_, true)) return;
  const auto decide = [this] {
    is_about_to_repaint_ = false;
    if (!late_paint_.isActive()) surface_->repaint();
  };
  QMetaObject::invokeMethod(this, decide, Qt::QueuedConnection);
}

bool Canvas::is_exact() const { return painted_serial_ == pictures_.serial() && !pictures_.pictures().empty(); }

void Canvas::paint(QPainter& painter) {
  const bool has_changed_screen = pictures_.pixel_ratio() != devicePixelRatioF();
  if (has_changed_screen) QMetaObject::invokeMethod(this, &Canvas::tell_size, Qt::QueuedConnection);

  could_draw_ = true;
  const Painting painting{.scene = pictures_.scene(),
                          .layout = pictures_.layout(),
                          .style = pictures_.style(),
                          .size = size() * devicePixelRatioF() + QSize(1, 1),  // A fractional ratio may round down.
                          .ranges = pictures_.scene().db_ranges(pictures_.pictures()),
                          .traces = models_.traces.of_rows(),

                          .overlays = overlays_};
  paint_figure(painter, painting, [&] { draw_pictures(painter, painting.ranges); });
  if (!painting.layout.empty()) {
    paint_histogram(painter, painting, pictures_.db_range(), pictures_.levels());
    paint_grips(painter, painting);
    paint_sign_of_more(painter, painting);
  }
  Q_EMIT painted();

  const bool shows_exact =
      could_draw_ && pictures_.freshness() == PictureModel::Freshness::exact && !painting.layout.empty();
  if (shows_exact && std::exchange(painted_serial_, pictures_.serial()) != pictures_.serial()) {
    QMetaObject::invokeMethod(this, &Canvas::exact_painted, Qt::QueuedConnection);
  }
}

void Canvas::draw_pictures(QPainter& painter, const std::vector<DbRange>& ranges) {
  const Palette& palette = pictures_.scene().palette();
  const std::vector<PlacedRow> rows = pictures_.layout().rows_of(Row::Kind::picture);
  std::vector<Placement> placements;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const QRect& rect = rows[index].rect;
    painter.fillRect(rect, QColor(pictures_.scene().ground()));
    if (const Picture* picture = pictures_.picture_for(index)) {
      const RowMap map = RowView::of(pictures_.scene(), rows[index], pictures_.style()).map();
      placements.push_back(
          {.picture = picture, .target = target_of(*picture, map), .clip = rect, .range = ranges[rows[index].pane]});
    }
  }
  surface_->draw(painter, placements, palette);
}

std::vector<Hit> Canvas::hits_at(QPointF position) const {
  const FigureLayout& layout = pictures_.layout();
  const auto row = layout.row_at(position);
  std::vector<Hit> hits;
  if (!row) return hits;
  const RowView view = RowView::of(pictures_.scene(), layout.rows[*row], pictures_.style());
  for (auto overlay = overlays_.rbegin(); overlay != overlays_.rend(); ++overlay) {
    if (const auto hit = (*overlay)->hit_test(view, position)) hits.push_back(*hit);
  }
  return hits;
}

std::optional<QAction*> Canvas::card_action_at(QPointF position) const {
  const auto row = pictures_.layout().row_at(position);
  if (!row) return std::nullopt;
  return cards_->action_at(RowView::of(pictures_.scene(), pictures_.layout().rows[*row], pictures_.style()), position);
}

QImage Canvas::screenshot(QWidget& whole) const {
  QImage image = whole.grab().toImage();
  if (!isVisible()) return image;
  const double ratio = image.devicePixelRatio();
  image.setDevicePixelRatio(1);  // To paint in device pixels.
  QPainter(&image).drawImage(mapTo(&whole, QPoint()) * ratio, surface_->image());
  image.setDevicePixelRatio(ratio);
  return image;
}

}  // namespace hopscope
