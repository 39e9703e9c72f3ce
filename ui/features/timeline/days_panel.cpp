#include "ui/features/timeline/days_panel.hpp"

#include <QMouseEvent>

#include "engine/dsp/format.hpp"
#include "ui/figure/hit_marks.hpp"
#include "ui/figure/time_axis.hpp"

namespace hopscope {

DaysPanel::DaysPanel(TimelineModels& models) : Panel(120), models_(models) {
  view_->setAccessibleName(tr("Days"));
  view_->setMinimumSize(300, 100);
  view_->setMouseTracking(true);
  view_->setCursor(Qt::PointingHandCursor);
  view_->setAttribute(Qt::WA_OpaquePaintEvent);
  view_->installEventFilter(this);
  subject_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  export_ = button(tr("Export the days…"), tr("As a figure"), [this] {
    DailyPlot plot = plot_;
    plot.title = models_.pictures.scene().title;
    plot.caption = DailyPlot::caption_for(requested_.value());
    Q_EMIT export_requested(*requested_, plot);
  });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(control_row({subject_, export_}));
  layout->addWidget(view_, 1);

  connect(&models.pictures, &PictureModel::pictures_changed, this, &Panel::invalidate);
  connect(&models.summariser, &Summariser::advanced, this, &Panel::invalidate);
  connect(&models.marks, &MarkModel::hits_changed, view_, qOverload<>(&QWidget::update));
  const auto repaint_all = [this] {
    painted_ = {};
    invalidate();
  };
  connect(&models.pictures, &PictureModel::restyled, this, repaint_all);
  models.workspace.on_change(Aspect::appearance | Aspect::recording, this, repaint_all);
  models.workspace.on_change(Aspect::view, view_, [this] { view_->update(); });
}

QRect DaysPanel::area() const { return plot_.area(view_->size() * devicePixelRatioF(), models_.pictures.style()); }

std::optional<DailyRequest> DaysPanel::wanted() const {
  const ViewState& state = models_.state();
  const auto& input = state.side().input;
  if (!input || timeline_of(*input) == nullptr || !input->info.start || area().isEmpty()) return std::nullopt;
  return DailyRequest{.summaries = input->summaries,
                      .channel = state.signal().channel,
                      .analysis = state.side().analysis,
                      .box = {0, input->recording->duration_s(), state.view.bottom_hz(), state.view.high_hz},
                      .width = area().width(),
                      .closes_gaps = input->spec.timeline->closes_gaps,
                      .calibration = input->spec.calibration,
                      .shows_indices = state.appearance.hue == Hue::indices};
}

void DaysPanel::refresh() {
  const auto request = wanted();
  const auto before = std::exchange(requested_, request);
  export_->setEnabled(request.has_value());
  plot_.colormap = models_.state().appearance.colormap;
  if (!request || !before || before->summaries != request->summaries) {
    task_.cancel();
    plot_.levels = {};
    painted_ = {};
  }
  view_->update();
  if (!request) return subject_->setText(tr("Open a folder of recordings with times to see its days."));
  if (request == before && (plot_.levels.is_whole || task_.is_busy())) return;

  task_.run([request](const JobControl& job) { return DailyLevels::of(*request, nullptr, job.stop); },
            [this, request](DailyLevels levels) {
              plot_.levels = std::move(levels);
              plot_.suit(*request);
              painted_ = {};
              read_out({});
              view_->update();
            },
            [this](const std::exception_ptr& error) { subject_->setText(sentence_for(error)); });
}

double DaysPanel::since_midnight_s(double seconds) const {
  const Timeline& timeline = requested_.value().summaries->timeline();
  return timeline.start()->seconds_of_day + timeline.clock_s(seconds);
}

void DaysPanel::paint_view() {
  const Style& style = models_.pictures.style();
  const QSize size = view_->size() * devicePixelRatioF();
  if (painted_.size() != size) {
    painted_ = QImage(size, QImage::Format_RGB32);
    QPainter onto_image(&painted_);
    plot_.paint(onto_image, size, style);
  }
  QPainter painter(view_);
  painter.fillRect(view_->rect(), style.paper);
  painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
  painter.drawImage(0, 0, painted_);
  if (!requested_ || plot_.levels.days == 0) return;

  const QRect days = area();
  std::vector<QRect> hits;
  const double step_s = requested_->closes_gaps ? 0 : 3 * StartTime::seconds_per_day / days.width();
  for_marks(models_.marks.hits(), 0, requested_->box.end_s, step_s, [&](const Box& box) {
    const double seconds = since_midnight_s(box.start_s);
    for (const QRectF& rect : plot_.rects_of(seconds, seconds + 1e-3, days))
      hits.emplace_back(rect.center().toPoint() - QPoint(1, 1) * style.px(2), QSize(1, 1) * style.px(4));
  });
  Ink(painter, style).fill_edged(std::move(hits), days, hit_colour);

  const Viewport& view = models_.state().view;
  if (view.duration_s() >= requested_->box.duration_s()) return;
  Ink(painter, style)
      .outlines(plot_.rects_of(since_midnight_s(view.start_s), since_midnight_s(view.end_s), area()), area(),
                Qt::white);
}

void DaysPanel::read_out(QPointF position) {
  if (!requested_ || plot_.levels.days == 0) return;
  const DailyLevels& levels = plot_.levels;
  QString text = QString::fromStdString(DailyPlot::caption_for(*requested_));
  if (!levels.is_whole) text += tr(", so far");
  if (QRectF(area()).contains(position)) {
    const double seconds = plot_.seconds_at(position, area());
    const int pixel =
        std::min(static_cast<int>(seconds / StartTime::seconds_per_day * levels.width), levels.days * levels.width - 1);

    text += "      " +
            QString::fromStdString(levels.first_midnight.later_by(seconds).text()).replace('T', ' ').left(16) +
            "      " + plot_.text_at(pixel / levels.width, pixel % levels.width);
  }
  subject_->setText(text);
}

/// A view of over an hour becomes one of the nearest file, or of a few minutes in a long one. A shorter one keeps its
/// length.
void DaysPanel::go_to(QPointF position) {
  constexpr double longest_kept_s = 3600;
  constexpr double usual_s = 600;
  if (!requested_ || plot_.levels.days == 0 || !QRectF(area()).contains(position)) return;
  const Timeline& timeline = requested_->summaries->timeline();
  const double clock_s = plot_.seconds_at(position, area()) - timeline.start()->seconds_of_day;
  std::size_t file = timeline.segment_near(timeline.seconds_at(clock_s));
  const auto distance_s = [&](std::size_t index) {
    const auto& segment = timeline.segments()[index];
    return std::max(segment.clock_s - clock_s, clock_s - segment.clock_s - segment.file.duration_s());
  };
  if (file > 0 && distance_s(file - 1) < distance_s(file)) --file;

  const double file_s = timeline.end_s(file) - timeline.start_s(file);
  Viewport view = models_.state().view;
  const bool keeps_length = view.duration_s() <= longest_kept_s && view.duration_s() < timeline.duration_s();
  const double length_s = keeps_length ? view.duration_s() : std::min(usual_s, file_s);
  const double margin_s = std::min(length_s, file_s) / 2;
  const double into_file_s =
      std::clamp(clock_s - timeline.segments()[file].clock_s, margin_s, std::max(margin_s, file_s - margin_s));
  view.start_s = std::max(0.0, timeline.start_s(file) + into_file_s - length_s / 2);
  view.end_s = view.start_s + length_s;
  models_.navigator.set_view(view.slid_inside(models_.state().limits()), Navigator::Move::jump);
}

bool DaysPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto position = [&] { return static_cast<QMouseEvent*>(event)->position() * devicePixelRatioF(); };
  switch (event->type()) {
    case QEvent::Paint: paint_view(); return true;
    case QEvent::MouseMove: read_out(position()); return true;
    case QEvent::Leave: read_out({}); return true;
    case QEvent::MouseButtonPress: go_to(position()); return true;
    default: return false;
  }
}

}  // namespace hopscope
