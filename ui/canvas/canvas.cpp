#include "ui/canvas/canvas.hpp"

namespace hopscope {
namespace {

/// After a change, the old picture is repainted only if the new one takes longer than this.
constexpr int late_paint_ms = 12;
constexpr double snap_reach = 7;

Scene scene_of(const Workspace& workspace, const std::shared_ptr<const LabelSet>& labels) {
  if (!workspace.has_input()) return {};
  const auto side_scene = [&](int index) {
    const auto& input = workspace.side(index).input;
    return Scene::of(input, workspace.settings(index), workspace.sweep(),
                     input->recording == workspace.side(0).input->recording ? labels : nullptr);
  };
  Scene scene = side_scene(workspace.active_side());
  if (workspace.comparison() == Workspace::Comparison::off) return scene;
  const bool beside = workspace.comparison() == Workspace::Comparison::beside;
  const bool two_files = workspace.side(0).input->recording != workspace.side(1).input->recording;
  scene.panes.clear();
  for (const int index : {0, 1}) {
    if (!beside && index != workspace.active_side()) continue;
    Pane pane = side_scene(index).panes.front();
    pane.caption = (index == 0 ? "A   " : "B   ") + (two_files ? pane.input->spec.name() + "   " : "");
    pane.caption_has_settings = true;
    scene.panes.push_back(pane);
  }
  if (two_files) scene.title = "Comparison";
  scene.columns = static_cast<int>(scene.panes.size());
  scene.active_pane = beside ? workspace.active_side() : 0;
  return scene;
}

/// Where a picture made for one view lies in another.
QRectF target_of(const Picture& picture, const LaneMap& map) {
  const Viewport& from = picture.request.view;
  QRectF target(QPointF(map.x_of(from.start_s), map.rect.top()), QPointF(map.x_of(from.end_s), map.rect.bottom()));
  if (from.scale == map.view.scale) {
    target.setTop(map.y_of(from.high_hz));
    target.setBottom(map.y_of(from.bottom_hz()));
  }
  const bool same_size =
      std::abs(target.width() - map.rect.width()) + std::abs(target.height() - map.rect.height()) < 0.01;
  return same_size && target.intersects(map.rect) ? QRectF(target.topLeft().toPoint(), map.rect.size()) : target;
}

}  // namespace

Canvas::Canvas(Workspace& workspace, LabelStore& labels, Readings& readings, Engine& engine, QWidget* parent)
    : QWidget(parent),
      workspace_(workspace),
      labels_(labels),
      readings_(readings),
      engine_(engine),
      style_(Style::of(theme_, 1)),
      renderer_(engine, {[this](LiveRenderer::Result result) {
                           QMetaObject::invokeMethod(
                               this, [this, result = std::move(result)] { receive(result); }, Qt::QueuedConnection);
                         },
                         [this](std::uint64_t serial, double fraction) {
                           QMetaObject::invokeMethod(
                               this,
                               [this, serial, fraction] {
                                 if (serial == serial_) Q_EMIT progressed(fraction);
                               },
                               Qt::QueuedConnection);
                         }}) {
  setAccessibleName(tr("Spectrogram"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(320, 180);
  if (qEnvironmentVariableIntValue("HOPSCOPE_NO_INTEROP") != 0) upload_reason_ = "HOPSCOPE_NO_INTEROP is set";
  use_surface(opengl_problem());
  late_paint_.setSingleShot(true);
  late_paint_.setTimerType(Qt::PreciseTimer);
  const auto repaint = [this] { surface_->repaint(); };
  const auto repaint_unless_due = [this] {
    if (!late_paint_.isActive()) surface_->repaint();
  };
  connect(&late_paint_, &QTimer::timeout, this, repaint);
  connect(&workspace, &Workspace::changed, this, &Canvas::refresh);
  connect(&labels, &LabelStore::changed, this, &Canvas::refresh);
  connect(&workspace, &Workspace::selection_changed, this, repaint);
  connect(&workspace, &Workspace::cursor_moved, this, repaint);
  connect(&readings, &Readings::pointer_read, this, [this, repaint_unless_due] {
    if (pointer_) repaint_unless_due();
  });
}

void Canvas::use_surface(const QString& opengl_problem) {
  Surface::Client client{[this](QPainter& painter) { paint(painter); },
                         [this](const QString& reason) {
                           if (upload_reason_.isEmpty())
                             QMetaObject::invokeMethod(this, &Canvas::redo, Qt::QueuedConnection);
                           upload_reason_ = reason;
                         },
                         [this](const QString& reason) {
                           QMetaObject::invokeMethod(
                               this, [this, reason] { use_surface(reason); }, Qt::QueuedConnection);
                         }};
  if (!opengl_problem.isEmpty()) upload_reason_ = opengl_problem;
  surface_ = (opengl_problem.isEmpty() ? make_gl_surface : make_raster_surface)(this, std::move(client));
  surface_->widget().setAttribute(Qt::WA_TransparentForMouseEvents);
  surface_->widget().setGeometry(rect());
  surface_->widget().show();
  redo();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
  surface_->widget().setGeometry(rect());
  refresh();
}

void Canvas::set_theme(Theme theme) {
  theme_ = theme;
  refresh();
}

void Canvas::edit_marks(const std::function<void(Marks&)>& change) {
  change(marks_);
  surface_->repaint();
}

void Canvas::redo() {
  requests_.clear();
  refresh();
}

void Canvas::cancel() {
  if (exact_serial_ == serial_) return;
  renderer_.cancel();
  ++serial_;
  requests_.clear();
  edit_marks([](Marks& marks) { marks.badge = tr("Cancelled: not the exact picture"); });
}

void Canvas::refresh() {
  style_ = Style::of(theme_, devicePixelRatioF());
  scene_ = scene_of(workspace_, labels_.labels());
  layout_ = FigureLayout::of(scene_, size() * style_.scale, style_, Framing::screen);
  auto requests = layout_.requests(scene_);
  if (requests == requests_ && !requests.empty()) {
    surface_->repaint();
  } else {
    requests_ = std::move(requests);
    serial_ = renderer_.request(
        requests_, upload_reason_.isEmpty() ? LiveRenderer::Delivery::where_made : LiveRenderer::Delivery::on_host);
    if (!late_paint_.isActive()) late_paint_.start(late_paint_ms);
  }
  if (pointer_) read_pointer();
  Q_EMIT laid_out();
}

void Canvas::receive(LiveRenderer::Result result) {
  late_paint_.stop();
  surface_->repaint();
  if (!result.error.empty()) {
    if (result.serial != serial_) return;
    marks_.badge = tr("Out of date: these settings could not be shown");
    Q_EMIT failed(QString::fromStdString(result.error));
    return;
  }
  pictures_ = std::move(result.pictures);
  frames_transformed_ += times().frames;
  marks_.badge = result.is_preview ? tr("Preview") : QString();
  exact_serial_ = result.is_preview ? 0 : result.serial;
  Q_EMIT pictures_arrived(!result.is_preview);
}

void Canvas::paint(QPainter& painter) {
  if (style_.scale != devicePixelRatioF()) QMetaObject::invokeMethod(this, &Canvas::refresh, Qt::QueuedConnection);
  painter.fillRect(QRect({}, size() * devicePixelRatioF() + QSize(1, 1)), style_.paper);
  if (layout_.lanes.empty()) return;
  const Palette& palette = palette_of(scene_.appearance.colormap);
  const DbRange range = db_range();
  std::vector<Placement> placements;
  for (std::size_t index = 0; index < layout_.lanes.size(); ++index) {
    const QRect& rect = layout_.lanes[index].rect;
    painter.fillRect(rect, QColor(palette.front()));
    if (pictures_.empty()) continue;
    const Picture& picture = pictures_[index % pictures_.size()];
    placements.push_back({&picture, target_of(picture, {rect, scene_.view}), rect});
  }
  surface_->draw(painter, placements, range, palette);
  FigurePainter figure(painter, scene_, layout_, style_);
  figure.frame(range);
  figure.annotations();
  OverlayPainter overlays(painter, scene_, layout_, style_);
  overlays.histogram(levels(), range);
  overlays.marks(workspace_, readings_, marks_, pointer_ ? lane_at(*pointer_) : -1);

  const bool drawn =
      !pictures_.empty() && (upload_reason_.isEmpty() || pictures_.front().levels->host_data() != nullptr);
  if (!drawn || exact_serial_ != serial_ || painted_serial_ == serial_) return;
  painted_serial_ = serial_;
  QMetaObject::invokeMethod(this, &Canvas::exact_painted, Qt::QueuedConnection);
}

LevelHistogram Canvas::levels() const {
  LevelHistogram total;
  for (const Picture& picture : pictures_) total += picture.histogram;
  return total;
}

DbRange Canvas::db_range() const { return scene_.db_range(levels()); }

std::int64_t Canvas::shown_hop() const {
  const Analysis& analysis = workspace_.side().analysis;
  if (analysis.hop != Analysis::auto_hop || layout_.panes.empty()) return analysis.nominal_hop();
  return analysis.hop_for(scene_.view.duration_s() * workspace_.rate_hz() / layout_.panes.front().width());
}

StageTimes Canvas::times() const {
  StageTimes total;
  for (const Picture& picture : pictures_) total += picture.times;
  return total;
}

QString Canvas::path() const {
  if (pictures_.empty() || !pictures_.front().backend->is_gpu()) return "cpu";
  return pictures_.front().levels->host_data() == nullptr ? "cuda-interop" : "cuda-upload";
}

QString Canvas::path_reason() const {
  if (path() == "cuda-interop") return tr("CUDA writes the picture straight into the OpenGL texture.");
  if (path() == "cuda-upload")
    return tr("CUDA analyses, but the picture passes through host memory: %1.").arg(upload_reason_);
  return tr("The CPU analyses: %1.").arg(QString::fromStdString(engine_.gpu_problem()));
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

int Canvas::lane_at(QPointF position) const {
  const auto found = std::find_if(layout_.lanes.begin(), layout_.lanes.end(),
                                  [&](const FigureLayout::Lane& lane) { return QRectF(lane.rect).contains(position); });
  return found == layout_.lanes.end() ? -1 : static_cast<int>(found - layout_.lanes.begin());
}

void Canvas::set_pointer(std::optional<QPointF> position) {
  pointer_ = position;
  read_pointer();
  surface_->repaint();
}

void Canvas::read_pointer() {
  const int index = pointer_ ? lane_at(*pointer_) : -1;
  if (index < 0) return readings_.point_at(std::nullopt);
  const auto& lane = layout_.lanes[index];
  const Pane& pane = scene_.panes[lane.pane];
  const LaneMap map = map_of(index);
  const QPointF middle = *pointer_ + QPointF(0.5, 0.5);
  const double reach = snap_reach * style_.scale;
  readings_.point_at(Spot{Signal::of(pane.input->recording, lane.channel), pane.analysis, map.time_at(middle.x()),
                          std::max(0.0, map.frequency_at(middle.y())), map.frequency_at(middle.y() + reach),
                          map.frequency_at(middle.y() - reach)});
}

void Canvas::pan_pixels(double across, double up) {
  if (layout_.lanes.empty()) return;
  const QRect& lane = layout_.lanes.front().rect;
  const double time = std::round(across) / lane.width();
  const double frequency = std::round(up) / lane.height();
  Viewport view = workspace_.view();
  if (time != 0) view = view.time_part(time, 1 + time, workspace_.limits());
  if (frequency != 0) view = view.frequency_part(frequency, 1 + frequency, workspace_.limits());
  workspace_.set_view(view);
}

void Canvas::scroll_to(double seconds, double fraction) {
  if (layout_.lanes.empty()) return;
  const Viewport& view = workspace_.view();
  const double width = layout_.lanes.front().rect.width();
  const double shift = std::ceil((view.fraction_of_time(seconds) - fraction) * width) / width;
  workspace_.set_view(view.time_part(shift, 1 + shift, {0, 1e300}), Workspace::Move::unrecorded);
}

}  // namespace hopscope
