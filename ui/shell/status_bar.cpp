#include "ui/shell/status_bar.hpp"

#include "engine/dsp/format.hpp"
#include "engine/picture/layers.hpp"
#include "ui/figure/hue_scale.hpp"
#include "ui/figure/time_axis.hpp"
#include "ui/shell/activity_bar.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

/// Any more slow work waits for a free bar.
constexpr int activity_bar_count = 3;
constexpr int remark_ms = 5000;

}  // namespace

StatusBar::StatusBar(ShellModels& models)
    : models_(models),
      readout_(described(plain_label(), tr("Readout"),
                         tr("Time, frequency and level at the pointer, read from the samples"))),
      path_(described(note_label(), tr("Path"), tr("What made the picture, and how long it took"))),
      reading_hue_(models.activities, {}, Priority::interactive) {
  setSizeGripEnabled(false);
  setContentsMargins(gap_px, 0, gap_px, 0);
  setMinimumWidth(1);
  // Fixed sizes keep a new text from laying the whole window out again.
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  path_->setWordWrap(false);
  path_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  addWidget(readout_, 1);
  addPermanentWidget(path_);
  for (int count = 0; count < activity_bar_count; ++count) {
    auto* bar = activity_bars_.emplace_back(new ActivityBar(models.activities));
    insertPermanentWidget(2, bar);  // The first is the rightmost, so no bar moves when another appears.
    bar->clear();
  }
  auto* const controls = new QWidget;
  controls->setLayout(controls_);
  controls_->setContentsMargins(gap_px, 0, 0, 0);
  controls_->setSpacing(margin_px);
  addPermanentWidget(controls);

  TextSize::follow(this, [this](const QFontMetrics& text) {
    path_->setFixedSize(text.horizontalAdvance("cuda-interop  ·  8,888,888 frames in 888.8 ms"), text.height() + 4);
    setFixedHeight(text.height() + 13);  // The picture must not resize when work starts.
  });

  connect(&models.readings, &Readings::pointer_read, this, &StatusBar::read_hue);
  connect(&models.pictures, &PictureModel::pictures_changed, this, &StatusBar::read_hue);
  connect(&models.readings, &Readings::selection_measured, this, &StatusBar::show_readout);
  models.workspace.on_change(Aspect::input, this, [this] { show_readout(); });

  connect(&models.messages, &Messages::remarked, this,
          [this](const QString& sentence) { showMessage(sentence, remark_ms); });
  connect(&models.pictures, &PictureModel::pictures_changed, this, &StatusBar::show_path);
  connect(&models.gpu, &GpuStatus::changed, this, &StatusBar::show_path);
  connect(&models.activities, &Activities::changed, this, &StatusBar::show_activities);
}

void StatusBar::paintEvent(QPaintEvent* event) {
  QStatusBar::paintEvent(event);
  QPainter(this).fillRect(0, 0, width(), 1, palette().mid());
}

/// Work keeps its bar to the end, so that a click meant for one piece of work does not cancel another.
void StatusBar::show_activities() {
  const std::vector<Activities::Activity>& slow = models_.activities.slow();
  for (ActivityBar* bar : activity_bars_) {
    if (std::ranges::count(slow, bar->title(), &Activities::Activity::title) == 0) bar->clear();
  }
  path_->setVisible(slow.empty());

  for (const Activities::Activity& activity : slow) {
    auto bar = std::ranges::find(activity_bars_, activity.title, &ActivityBar::title);
    if (bar == activity_bars_.end()) bar = std::ranges::find(activity_bars_, QString(), &ActivityBar::title);
    if (bar != activity_bars_.end()) (*bar)->show_activity(activity);
  }
}

void StatusBar::read_hue() {
  const auto show = [this](const QString& text) {
    hue_at_pointer_ = text;
    show_readout();
  };
  const auto& spot = models_.readings.pointer();
  const std::vector<PlacedRow> rows = models_.pictures.layout().rows_of(Row::Kind::picture);
  for (std::size_t index = 0; spot && index < rows.size(); ++index) {
    const Picture* const picture = models_.pictures.picture_for(index);
    if (picture == nullptr || !picture->hues) continue;
    if (rows[index].pane != spot->pane || rows[index].channel != spot->signal.channel) continue;
    const auto read = [shown = *picture, seconds = spot->seconds, hz = spot->hz](const JobControl&) {
      return hue_text_at(shown, seconds, hz);
    };
    return reading_hue_.run(read, show);
  }
  reading_hue_.cancel();
  show({});
}

void StatusBar::show_readout() {
  QStringList parts;
  if (const auto& reading = models_.readings.at_pointer(); reading && models_.readings.pointer()) {
    const Spot& spot = reading->spot;
    const int decimals = std::clamp(static_cast<int>(3.5 - std::log10(models_.state().view.duration_s())), 3,
                                    decimals_of_seconds(spot.signal.rate_hz()));
    parts << (spot.seconds < 120 ? signed_number(spot.seconds, decimals) + " s"
                                 : QString::fromStdString(format_minutes(spot.seconds, decimals)))
          << (std::abs(spot.hz) >= 2e6 ? signed_number(spot.hz / 1e6, 7) + " MHz"
                                       : signed_number(spot.hz, decimals_of_hertz(spot.signal.rate_hz()) - 2) + " Hz");
    const auto* const side = std::ranges::find(models_.state().sides, spot.signal.recording, &Side::recording);
    if (side != models_.state().sides.end() && side->input->spec.timeline && side->input->info.start) {
      const StartTime moment = moment_of(*side->input, spot.seconds).value();
      parts.front() =
          QString::fromStdString(moment.text().substr(0, 10) + ' ' + format_clock(moment.seconds_of_day, decimals));
    }
    const QString unit = spot.minus ? tr("dB, B − A") : QString::fromStdString(spot.scale().label());
    if (reading->level_db) parts << signed_number(*reading->level_db, 1) + ' ' + unit;
    parts.back() += pointer_note_;
    if (!hue_at_pointer_.isEmpty()) parts << hue_at_pointer_;
    if (is_in_gap(*spot.signal.recording, spot.seconds)) parts << tr("no recording");
  }
  if (const auto& measured = models_.readings.of_selection()) {
    parts << tr("Selection: %1 × %2, peak %3")
                 .arg(QString::fromStdString(format_duration(measured->box.duration_s())),
                      QString::fromStdString(format_bandwidth(measured->box.high_hz - measured->box.low_hz)),
                      peak_text(measured->peak,
                                {models_.state().side().analysis.unit, measured->calibration, measured->sample_unit},
                                models_.state().appearance));
  }
  // A number that is cut short would read as another. The selection's stand beside its box too.
  const QString space = "      ";
  while (parts.size() > 1 && readout_->fontMetrics().horizontalAdvance(parts.join(space)) > readout_->width())
    parts.removeLast();
  readout_->setText(parts.join(space));
}

void StatusBar::show_path() {
  const PictureModel& pictures = models_.pictures;
  if (pictures.pictures().empty()) return path_->clear();
  if (pictures.pictures().front().request.preview) return;

  const StageTimes times = pictures.times();
  const QString work =
      times.frames > 0 ? tr("%L1 frames").arg(times.frames)
                       : (is_summarised(pictures.pictures().front().request) ? tr("from summaries") : tr("redrawn"));
  path_->setText(tr("%1  ·  %2 in %3 ms").arg(pictures.path(), work, signed_number(times.total_ms(), 1)));
  path_->setToolTip(QString::fromStdString(pictures.pictures().front().backend->facts().description) + ". " +
                    pictures.path_reason());
}

}  // namespace hopscope
