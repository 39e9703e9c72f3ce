#include "ui/features/levels/levels_panel.hpp"

#include <QEvent>

#include "engine/api/levels.hpp"
#include "engine/base/quantity.hpp"
#include "engine/dsp/format.hpp"
#include "engine/levels/levels_table.hpp"
#include "ui/figure/time_axis.hpp"

namespace hopscope {
namespace {

/// Longer work waits for a click, since every move of the view would start it anew.
constexpr double longest_unasked_ms = 3000;
constexpr double most_plotted_levels = 4e6;

/// A round length that gives the view a few hundred points.
double usual_interval_s(double view_s) {
  constexpr double most_intervals = 400;
  for (const double seconds : {0.01, 0.05, 0.125, 0.5, 1.0, 5.0, 10.0, 30.0, 60.0, 300.0, 900.0, 3600.0, 21600.0}) {
    if (view_s <= most_intervals * seconds) return seconds;
  }
  return StartTime::seconds_per_day;
}

}  // namespace

LevelsPanel::LevelsPanel(LevelsModels& models) : Panel(200), models_(models) {
  view_->setAccessibleName(tr("Levels"));
  view_->setToolTip(tr("The mean level in colour, and its percentiles in grey"));
  view_->setMinimumSize(300, 100);
  view_->installEventFilter(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_choices());
  layout->addWidget(view_, 1);

  models.workspace.on_change(scene_aspects, this, [this] { postpone(); });
  connect(&models.pictures, &PictureModel::restyled, view_, qOverload<>(&QWidget::update));
}

QWidget* LevelsPanel::make_choices() {
  bands_ = enum_box<BandSet>(tr("Bands"), tr("How the frequencies in view are divided"));
  band_ = choice_box(tr("Band over time"), tr("The band whose level is shown over time"), {});
  band_->setMinimumContentsLength(8);
  weighting_ = choice_box(tr("Weighting"), tr("By IEC 61672"), {tr("Unweighted"), tr("A-weighted"), tr("C-weighted")});
  weighting_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  every_ = choice_box(tr("Interval"), tr("The time that each level is the mean of"),
                      {tr("auto"), "125 ms", "1 s", "1 min", "1 h"});
  every_->setEditable(true);
  every_->setInsertPolicy(QComboBox::NoInsert);
  percents_ = described(new QLineEdit("10, 90"), tr("Percentiles"),
                        tr("Levels that so many per cent of the frames stay under. The 10th is also called L90"));
  keep_wide_enough(percents_, "10, 50, 90", 14);
  welch_ = described(new QCheckBox(tr("Welch")), tr("Welch's method"),
                     tr("For comparing with other tools: the mean of frames with the picture's window, size and hop. "
                        "It misjudges short sounds"));
  compute_ = button(tr("Compute"), tr("Go through all that is in view"), [this] { compute(); });
  compute_->hide();
  QPushButton* save = button(tr("Export…"), tr("The table of all intervals and bands in view"), [this] {
    try {
      if (models_.state().has_input()) Q_EMIT export_requested(wanted());
    } catch (const UsageError&) {
      models_.messages.report(std::current_exception());
    }
  });

  for (QComboBox* box : {bands_, weighting_}) box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (const QComboBox* box : {bands_, weighting_, every_})
    connect(box, &QComboBox::currentTextChanged, this, &Panel::postpone);
  connect(percents_, &QLineEdit::textChanged, this, &Panel::postpone);
  connect(welch_, &QCheckBox::toggled, this, &Panel::postpone);
  connect(band_, &QComboBox::activated, this, &LevelsPanel::make_plots);
  return control_row({bands_, band_, weighting_, plain_label(tr("every")), every_, plain_label(tr("percentiles")),
                      percents_, welch_, nullptr, compute_, save});
}

LevelsRequest LevelsPanel::wanted() const {
  const ViewState& state = models_.state();
  const std::string every = every_->currentText().toStdString();
  LevelsRequest request{.signal = state.signal(),
                        .analysis = {.unit = state.side().analysis.unit},
                        .box = state.view,
                        .band_set = static_cast<BandSet>(bands_->currentIndex()),
                        .weighting = static_cast<Weighting>(weighting_->currentIndex()),
                        .every_s = every_->currentText() == tr("auto")
                                       ? usual_interval_s(state.view.duration_s())
                                       : parse_quantity(every, Quantity::time, "The interval", 1e-6, 1e9),
                        .percents = parse_percents(percents_->text().toStdString()),
                        .calibrations = state.side().input->calibrations(),
                        .wants_overall = true};
  if (request.signal.is_complex()) {
    request.band_set = BandSet::broadband;
    request.weighting = {};
  }
  if (welch_->isChecked()) {
    request.method = LevelMethod::welch;
    request.analysis = state.side().analysis.plain();
    request.analysis.hop = request.analysis.nominal_hop();
  } else {
    request.use_usual_frames();
  }
  return request;
}

void LevelsPanel::say(const QString& text) {
  note_ = text;
  view_->update();
}

void LevelsPanel::refresh() {
  if (!models_.state().has_input()) {
    requested_.reset();
    result_.reset();
    return task_.cancel();
  }
  const bool is_iq = models_.state().frequencies().is_complex;
  for (QComboBox* for_sound : {bands_, band_, weighting_}) for_sound->setVisible(!is_iq);
  try {
    const LevelsRequest request = wanted();
    if (std::exchange(requested_, request) == request) return make_plots();
    task_.cancel();
    result_.reset();
    compute_->hide();
    if (request.box.duration_s() / request.every_s * static_cast<double>(request.bands().size()) > most_plotted_levels)
      return say(tr("These are too many levels to plot. Choose a longer interval, or export them."));
    if (request.estimate_ms(*models_.engine.cpu()) < longest_unasked_ms) return compute();
    compute_->show();
    say(tr("The view is long. Click Compute to go through it."));
  } catch (const UsageError&) {
    task_.cancel();
    requested_.reset();
    result_.reset();
    say(sentence_for(std::current_exception()));
  }
}

void LevelsPanel::compute() {
  if (!requested_) return;
  compute_->hide();
  const auto work = [request = *requested_, &engine = models_.engine](const JobControl& job) {
    auto [intervals, overall] = api::measure_levels(request, job.on(engine));
    return Result{.request = request, .intervals = std::move(intervals), .overall = std::move(overall)};
  };
  const auto done = [this](Result result) {
    result_ = std::move(result);
    list_bands();
    make_plots();
  };
  task_.run(work, done, [this](const std::exception_ptr& error) {
    compute_->show();
    say(sentence_for(error));
  });
}

/// It keeps to the band nearest to the one before.
void LevelsPanel::list_bands() {
  constexpr double first_hz = 1000;
  const double before_hz = band_->currentData().isValid() ? band_->currentData().toDouble() : first_hz;
  band_->clear();
  band_->setEnabled(result_->request.band_set != BandSet::broadband);
  if (!band_->isEnabled()) return band_->addItem(tr("all in view"));
  for (const LevelBand& band : result_->request.bands()) {
    band_->addItem(QString::fromStdString(format_frequency(band.center_hz, (band.high_hz - band.low_hz) / 3)),
                   band.center_hz);
    if (band.low_hz <= before_hz) band_->setCurrentIndex(band_->count() - 1);
  }
}

void LevelsPanel::make_plots() {
  const auto input = models_.state().side().input;
  if (!result_ || !input) return;
  if (result_->intervals.empty()) return say(tr("Nothing was recorded here."));
  if (!result_->overall) return say(tr("The files in view have levels in different units. Zoom in, or export them."));
  const LevelsRequest& request = result_->request;

  const auto level = [&](const IntervalLevels& levels, std::size_t line, std::size_t band) {
    const float db = (line == 0 ? levels.mean_db : levels.percentile_db[line - 1])[band];
    return db > floor_db ? db + offset_db_of(levels.calibration) : floor_db;
  };

  const Viewport view{request.box};
  const std::vector<LevelBand> bands = request.bands();
  const Viewport band_axis{{0, 1, std::max(1.0, bands.front().low_hz), std::max(2.0, bands.back().high_hz)},
                           Scale::log};
  const std::string unit = level_unit_of(*result_->overall, request);
  over_time_ = {.across =
                    [weak = std::weak_ptr(input), view, clock = models_.state().appearance.clock_axis](double room) {
                      const auto shown = weak.lock();
                      return shown ? time_axis_for(*shown, view, clock, room) : Axis();
                    },
                .unit = unit};
  over_bands_ = {.across = [band_axis](double room) { return frequency_axis(band_axis, room / 6); }, .unit = unit};

  for (std::size_t line = 0; line <= request.percents.size(); ++line) {
    std::vector<QPointF>& points = over_time_.lines.emplace_back().points;
    double reached_s = view.start_s;
    for (const IntervalLevels& levels : result_->intervals) {
      if (std::exchange(reached_s, levels.end_s) != levels.start_s) points.emplace_back(0, NAN);
      points.emplace_back(view.fraction_of_time((levels.start_s + levels.end_s) / 2),
                          level(levels, line, band_->currentIndex()));
    }
    if (request.band_set == BandSet::broadband) continue;

    std::vector<QPointF>& steps = over_bands_.lines.emplace_back().points;
    for (std::size_t band = 0; band < bands.size(); ++band) {
      for (const double hz : {bands[band].low_hz, bands[band].high_hz}) {
        if (hz >= band_axis.low_hz)
          steps.emplace_back(band_axis.fraction_of_frequency(hz), level(*result_->overall, line, band));
      }
    }
  }
  say({});
}

bool LevelsPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Paint) return false;
  const Style& style = models_.pictures.style();
  QPainter painter(view_);
  painter.fillRect(view_->rect(), style.paper);
  painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
  Ink ink(painter, style);
  const QRect all({}, view_->size() * devicePixelRatioF());
  if (!note_.isEmpty()) {
    ink.text(note_, all, Qt::AlignHCenter, style.faint_ink);
    return true;
  }
  const int bands_px = over_bands_.lines.empty() ? 0 : 2 * all.width() / 5;
  over_time_.paint(ink, all.adjusted(0, 0, -bands_px, 0));
  over_bands_.paint(ink, all.adjusted(all.width() - bands_px, 0, 0, 0));
  return true;
}

}  // namespace hopscope
