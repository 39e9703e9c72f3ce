#include "ui/features/levels/levels_panel.hpp"

#include <QEvent>
#include <cmath>

#include "engine/api/levels.hpp"
#include "engine/base/decades.hpp"
#include "engine/base/quantity.hpp"
#include "engine/levels/levels_table.hpp"

namespace hopscope {
namespace {

/// Longer work waits for a click, since every move of the view would start it anew.
constexpr double longest_unasked_ms = 3000;

/// Octaves and thirds go by IEC 61260's round names, such as 63 Hz for 63.096.
QString name_of_band(const LevelBand& band, BandSet set) {
  if (set == BandSet::millidecade) return QString("%1 Hz").arg(band.center_hz, 0, 'f', 0);
  constexpr std::array nominal{1.0, 1.25, 1.6, 2.0, 2.5, 3.15, 4.0, 5.0, 6.3, 8.0};
  const double tenths = std::round(10 * std::log10(band.center_hz));
  const double decade = std::floor(tenths / 10);
  const double hz = nominal.at(static_cast<std::size_t>(tenths - 10 * decade)) * power_of_ten(decade);
  return hz < 1000 ? QString("%1 Hz").arg(hz) : QString("%1 kHz").arg(hz / 1000);
}

}  // namespace

LevelsPanel::LevelsPanel(LevelsModels& models) : Panel(200), models_(models) {
  view_->setAccessibleName(tr("Levels"));

  view_->setMinimumSize(300, 100);
  view_->installEventFilter(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_choices());
  layout->addWidget(view_, 1);

  models.workspace.on_change(scene_aspects | Aspect::selection, this, [this] { postpone(); });
  connect(&models.pictures, &PictureModel::restyled, view_, qOverload<>(&QWidget::update));
}

QWidget* LevelsPanel::make_choices() {
  kind_ = choice_box(tr("Plot"), tr("The density shows how often each frequency has each level"),
                     {tr("Over time"), tr("In bands"), tr("Density")});
  bands_ = enum_box<BandSet>(tr("Bands"), tr("How the frequencies in view are divided"));
  band_ = choice_box(tr("Band over time"), tr("The band whose level is shown over time"), {});
  band_->setMinimumContentsLength(8);
  band_->hide();
  weighting_ = choice_box(tr("Weighting"), tr("By IEC 61672"), {tr("Unweighted"), tr("A-weighted"), tr("C-weighted")});

  every_ = choice_box(tr("Interval"), tr("The time that each level is the mean of"),
                      {tr("auto"), "125 ms", "1 s", "1 min", "1 h"});
  every_->setEditable(true);
  every_->setInsertPolicy(QComboBox::NoInsert);
  percents_ = described(new QLineEdit(usual_percents(kind())), tr("Percentiles"),
                        tr("Levels that so many per cent of the frames stay under. The 10th is also called L90"));
  keep_wide_enough(percents_, usual_percents(LevelPlotKind::density), 14);
  welch_ = described(new QCheckBox(tr("Welch")), tr("Welch's method"),
                     tr("For comparing with other tools: the mean of frames with the picture's window, size and hop. "
                        "It misjudges short sounds"));
  compute_ = button(tr("Compute"), tr("Go through all that is in view"), [this] { compute(); });
  compute_->hide();
  QPushButton* save =
      button(tr("Export…"), tr("The table of all intervals and bands, or the plot as a figure"), [this] {
        try {
          if (models_.state().has_input()) Q_EMIT export_requested(wanted());
        } catch (const UsageError&) {
          models_.messages.report(std::current_exception());
        }
      });

  constexpr int arrow_and_margins_px = 34;
  bands_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (QComboBox* box : {kind_, weighting_}) keep_wide_enough(box, box->itemText(0), arrow_and_margins_px);
  keep_wide_enough(every_, every_->itemText(1), arrow_and_margins_px);
  for (const QComboBox* box : {bands_, weighting_, every_})
    connect(box, &QComboBox::currentTextChanged, this, &Panel::postpone);
  connect(percents_, &QLineEdit::textChanged, this, &Panel::postpone);
  connect(welch_, &QCheckBox::toggled, this, &Panel::postpone);
  connect(band_, &QComboBox::activated, this, &Panel::postpone);
  connect(kind_, &QComboBox::currentIndexChanged, this, &LevelsPanel::suit_choices_to_kind);
  return control_row({kind_, bands_, band_, weighting_, plain_label(tr("every")), every_, plain_label(tr("at")),
                      percents_, plain_label("%"), welch_, nullptr, compute_, save});
}

void LevelsPanel::suit_choices_to_kind() {
  constexpr std::array usual_bands{BandSet::broadband, BandSet::third_octave, BandSet::millidecade};
  bands_->setCurrentIndex(static_cast<int>(usual_bands.at(kind_->currentIndex())));
  if (!percents_->isModified()) percents_->setText(usual_percents(kind()));
  postpone();
}

LevelsRequest LevelsPanel::wanted_table() const {
  const ViewState& state = models_.state();
  const std::string every = every_->currentText().toStdString();
  const MeasuredBox measured = MeasuredBox::of(state);
  LevelsRequest request{.signal = measured.signal,
                        .analysis = {.unit = state.side().analysis.unit},
                        .box = measured.box,
                        .band_set = static_cast<BandSet>(bands_->currentIndex()),
                        .weighting = static_cast<Weighting>(weighting_->currentIndex()),
                        .every_s = every_->currentText() == tr("auto")
                                       ? 0
                                       : parse_quantity(every, Quantity::time, "The interval", 1e-6, 1e9),
                        .percents = parse_percents(percents_->text().toStdString()),
                        .calibrations = state.side().input->calibrations()};
  if (request.signal.is_complex()) {
    request.band_set = BandSet::broadband;
    request.weighting = {};
  }
  if (welch_->isChecked()) {
    request.method = LevelMethod::welch;
    request.analysis = state.side().analysis.plain();
    request.analysis.hop = request.analysis.nominal_hop();
  }
  request = for_plot(request, kind());
  if (request.method == LevelMethod::energy) request.use_usual_frames();
  return request;
}

LevelsPanel::Wish LevelsPanel::wanted() {
  const LevelsRequest table = wanted_table();
  Wish wish{kind(), table, table};
  const bool picks_one = wish.kind == LevelPlotKind::time && table.band_set != BandSet::broadband;
  band_->setVisible(picks_one);
  if (picks_one)
    wish.plot.box.low_hz = wish.plot.box.high_hz =
        table.signal.frequencies().clamp(choose_among(table.bands()).center_hz);
  return wish;
}

/// It keeps to the band nearest to the one before.
const LevelBand& LevelsPanel::choose_among(const std::vector<LevelBand>& bands) {
  constexpr double first_hz = 1000;
  const double before_hz = band_->currentData().isValid() ? band_->currentData().toDouble() : first_hz;
  band_->clear();
  for (const LevelBand& band : bands) {
    band_->addItem(name_of_band(band, static_cast<BandSet>(bands_->currentIndex())), band.center_hz);
    if (band.low_hz <= before_hz) band_->setCurrentIndex(band_->count() - 1);
  }
  return bands.at(band_->currentIndex());
}

void LevelsPanel::say(const QString& text) {
  note_ = text;
  plot_.reset();
  view_->update();
}

void LevelsPanel::refresh() {
  if (!models_.state().has_input()) {
    requested_.reset();
    plot_.reset();
    return task_.cancel();
  }
  const bool is_iq = models_.state().frequencies().is_complex;
  if (is_iq) kind_->setCurrentIndex(static_cast<int>(LevelPlotKind::time));
  for (QComboBox* for_sound : {kind_, bands_, weighting_}) for_sound->setVisible(!is_iq);
  try {
    const Wish wish = wanted();
    if (std::exchange(requested_, wish) == wish) {
      if (plot_) show_report(plot_->report);
      return;
    }
    task_.cancel();
    compute_->hide();
    if (wish.plot.estimate_ms(*models_.engine.cpu()) < longest_unasked_ms) return compute();
    compute_->show();
    say(tr("This is long. Click Compute to go through it."));
  } catch (const UsageError&) {
    task_.cancel();
    requested_.reset();
    say(sentence_for(std::current_exception()));
  }
}

void LevelsPanel::compute() {
  if (!requested_) return;
  compute_->hide();
  const auto work = [wish = *requested_, &engine = models_.engine](const JobControl& job) {
    return api::plot_levels(wish.plot, wish.kind, job.on(engine));
  };
  task_.run(
      work, [this](LevelReport report) { show_report(std::move(report)); },
      [this](const std::exception_ptr& error) {
        compute_->show();
        say(sentence_for(error));
      });
}

void LevelsPanel::show_report(LevelReport report) {
  const ViewState& state = models_.state();
  if (!state.has_input()) return;
  plot_ = LevelPlot::of(std::move(report), state.side().input, state.appearance.clock_axis);
  view_->update();
}

bool LevelsPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Paint) return false;
  const Style& style = models_.pictures.style();
  QPainter painter(view_);
  painter.fillRect(view_->rect(), style.paper);
  painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
  const QSize size = view_->size() * devicePixelRatioF();
  if (plot_) {
    plot_->paint(painter, size, style);
  } else {
    Ink(painter, style).text(note_, QRect({}, size), Qt::AlignHCenter, style.faint_ink);
  }
  return true;
}

}  // namespace hopscope
