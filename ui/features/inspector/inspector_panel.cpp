#include "ui/features/inspector/inspector_panel.hpp"

#include <QSlider>

#include "engine/dsp/format.hpp"
#include "engine/dsp/methods.hpp"
#include "ui/widgets/text_size.hpp"

namespace hopscope {
namespace {

constexpr int parameter_steps = 200;
constexpr int figures_width_px = 350;
constexpr int least_width_for_all_px = 960;

/// From a window's own unit, samples or bins, to that of a chart.
struct Stretch {
  double factor = 1;
  double shift = 0;
};

struct Line {
  QString name;
  const std::vector<CurvePoint>& points;
  Stretch across;
  double up_factor = 1;
};

struct Span {
  double low;
  double high;
};

void plot(Chart& chart, const std::vector<Line>& lines, const char* across, const char* up, Span up_span) {
  Span span{0, 0};
  for (const Line& line : lines) {
    span.low = std::min(span.low, line.across.shift);
    span.high = std::max(span.high, std::max(1.0, line.points.back().x) * line.across.factor + line.across.shift);
  }

  std::vector<Chart::Curve> curves;
  for (const Line& line : lines) {
    curves.push_back({.name = line.name});
    for (const CurvePoint point : line.points) {
      curves.back().points << QPointF(
          (point.x * line.across.factor + line.across.shift - span.low) / (span.high - span.low),
          (point.y * line.up_factor - up_span.low) / (up_span.high - up_span.low));
    }
  }
  chart.set_curves(curves,
                   {across, linear_ticks(span.low, span.high, std::max(3.0, 1.0 * chart.width() / TextSize::px(75)))},
                   {up, linear_ticks(up_span.low, up_span.high, (chart.height() - 50.0) / TextSize::px(20))});
}

}  // namespace

InspectorPanel::InspectorPanel(InspectorModels& models) : models_(models) {
  auto* parts = new QHBoxLayout;
  parts->setSpacing(1);
  for (QWidget* part : std::initializer_list<QWidget*>{shape_, response_, overlap_, make_figures()})
    parts->addWidget(part, part == figures_ ? 0 : 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_controls());
  layout->addLayout(parts, 1);

  TextSize::follow(this, [this](const QFontMetrics&) {
    setMinimumWidth(TextSize::px(figures_width_px));
    show_parts();
  });
  connect(&models.pictures, &PictureModel::laid_out, this, &Panel::invalidate);
}

QWidget* InspectorPanel::make_controls() {
  part_ = choice_box(tr("Inspector's part"), tr("What to show, where there is no room for all"),
                     {tr("Shape"), tr("Response"), tr("Overlap"), tr("Figures")});
  part_->setCurrentIndex(1);
  part_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  parameter_ = described(new QSlider(Qt::Horizontal), tr("Window parameter slider"),
                         tr("The number that shapes a kaiser, gaussian, tukey or chebyshev window"));
  parameter_->setRange(0, parameter_steps);
  parameter_->setMaximumWidth(260);
  beside_spectrum_ = described(new QCheckBox(tr("Beside spectrum")), tr("Beside the spectrum"),
                               tr("Show the inspector and the spectrum together"));

  connect(part_, &QComboBox::currentIndexChanged, this, &InspectorPanel::show_parts);
  connect(parameter_, &QSlider::valueChanged, this, [this](int step) {
    models_.workspace.change([step](ViewState& state) {
      Window& window = state.side().analysis.window;
      if (const auto range = parameter_of(window.type))
        window.parameter = std::round(100 * std::lerp(range->low, range->high, 1.0 * step / parameter_steps)) / 100;
    });
  });

  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(12, 2, 8, 3);
  layout->addWidget(part_);
  layout->addWidget(parameter_name_);
  layout->addWidget(parameter_, 3);
  layout->addStretch(1);
  layout->addWidget(beside_spectrum_);
  return row;
}

/// A column of names, and one for each side.
QWidget* InspectorPanel::make_figures() {
  figures_ = new QWidget;
  table_ = new QGridLayout(figures_);
  table_->setContentsMargins(12, 2, 8, 2);
  table_->setVerticalSpacing(3);
  table_->setHorizontalSpacing(12);
  int row = 0;
  for (const QString& name : {tr("Main lobe"), tr("Highest side lobe"), tr("Noise bandwidth"), tr("Scalloping loss")}) {
    for (const int column : {0, 1, 2}) table_->addWidget(plain_label(column == 0 ? name : ""), row, column);
    ++row;
  }
  coverage_->setAlignment(Qt::AlignTop);
  table_->addWidget(coverage_, row, 0, 1, 3);
  table_->setRowStretch(row, 1);
  table_->setColumnStretch(2, 1);
  return figures_;
}

void InspectorPanel::resizeEvent(QResizeEvent* event) {
  show_parts();
  Panel::resizeEvent(event);
}

void InspectorPanel::show_parts() {
  const bool shows_all = width() >= TextSize::px(least_width_for_all_px);
  part_->setVisible(!shows_all);
  int index = 0;
  for (QWidget* part : std::initializer_list<QWidget*>{shape_, response_, overlap_, figures_})
    part->setVisible(index++ == part_->currentIndex() || shows_all);
  figures_->setMinimumWidth(TextSize::px(figures_width_px));
  figures_->setMaximumWidth(shows_all ? figures_->minimumWidth() : QWIDGETSIZE_MAX);
  shown_ = {};  // The charts' ticks suit their size.
  invalidate();
}

void InspectorPanel::show_parameter() {
  const Analysis& analysis = models_.state().side().analysis;
  const auto range = method_info(analysis.method).uses_window ? parameter_of(analysis.window.type) : std::nullopt;
  parameter_->setVisible(range.has_value());
  parameter_name_->setText(range ? QString("%1, %2").arg(name_of(analysis.window.type), QString(range->name))
                                 : name_of(analysis.window.type));
  if (!range || parameter_->isSliderDown()) return;
  const QSignalBlocker blocker(parameter_);
  parameter_->setValue(qRound(parameter_steps * (analysis.window.parameter - range->low) / (range->high - range->low)));
}

std::vector<InspectorPanel::Subject> InspectorPanel::subjects() const {
  const ViewState& state = models_.state();
  std::vector<Subject> subjects;
  for (int index = 0; index < (state.comparison == Comparison::off ? 1 : 2); ++index) {
    const Side& side = state.sides.at(index);
    subjects.push_back({.name = state.comparison == Comparison::off ? QString() : QChar('A' + index),
                        .analysis = side.analysis,
                        .rate_hz = side.input ? side.recording()->rate_hz() : state.rate_hz()});
    subjects.back().analysis.hop = models_.pictures.shown_hop(index);
  }
  return subjects;
}

void InspectorPanel::refresh() {
  show_parameter();
  const std::pair wanted{subjects(), size()};
  if (std::exchange(shown_, wanted) == wanted) return;
  const auto work = [subjects = wanted.first](const JobControl&) {
    Inspected inspected;
    for (const Subject& subject : subjects) {
      const Analysis& analysis = subject.analysis;
      inspected.emplace_back(subject, inspect_window(analysis.window, analysis.size, analysis.hop));
    }
    return inspected;
  };
  task_.run(work, [this](const Inspected& inspected) {
    show_figures(inspected);
    show_curves(inspected);
  });
}

void InspectorPanel::show_figures(const Inspected& inspected) {
  const auto cell = [this](int row, int column) {
    return static_cast<QLabel*>(table_->itemAtPosition(row, column)->widget());
  };
  int column = 0;
  for (const auto& one : inspected) {
    const Subject& subject = one.first;
    const WindowFigures& figures = one.second;
    const auto width = [&](double bins) {
      const auto hz = QString::fromStdString(format_bandwidth(bins * subject.rate_hz / subject.analysis.size));
      return inspected.size() > 1 ? hz : tr("%1 bins, %2").arg(signed_number(bins, 2), hz);
    };
    const QStringList values{width(figures.main_lobe_bins),
                             figures.side_lobe_db ? signed_number(*figures.side_lobe_db, 1) + " dB" : tr("none"),
                             width(figures.noise_bandwidth_bins), signed_number(figures.scalloping_db, 2) + " dB"};
    ++column;
    for (int row = 0; row < values.size(); ++row) {
      cell(row, column)->setText((subject.name + "  " + values[row]).trimmed());
      if (inspected.size() == 1) cell(row, 2)->clear();
    }
    cell(0, column)->setToolTip(tr("From null to null. At half power: %1").arg(width(figures.half_power_bins)));
  }

  const auto& [subject, figures] = inspected.size() > 1 ? inspected.at(models_.state().active) : inspected.front();
  const Method method = subject.analysis.method;
  coverage_->setText((subject.name.isEmpty() ? QString() : subject.name + ": ") +
                     (method_info(method).uses_window
                          ? QString::fromStdString(figures.coverage())
                          : tr("The %1 method uses its own tapers, not this window.").arg(name_of(method))));
}

/// Sides may differ in size and rate, so they are compared in milliseconds and hertz.
void InspectorPanel::show_curves(const Inspected& inspected) {
  const bool compares = inspected.size() > 1;
  std::vector<Line> shapes;
  std::vector<Line> responses;
  std::vector<Line> overlaps;
  for (const auto& [subject, figures] : inspected) {
    const double per_sample = compares ? 1000 / subject.rate_hz : 1;
    const double size = subject.analysis.size;
    const double greatest_sum = std::max(1e-9, std::ranges::max(figures.overlap, {}, &CurvePoint::y).y);
    shapes.push_back({subject.name, figures.shape, {per_sample, compares ? -per_sample * size / 2 : 0}});
    responses.push_back({subject.name, figures.response, {compares ? subject.rate_hz / size : 1}});
    overlaps.push_back({subject.name, figures.overlap, {per_sample}, 1 / greatest_sum});
  }
  plot(*shape_, shapes, compares ? "Shape: ms" : "Shape: samples", "Weight", {-0.1, 1.05});
  plot(*response_, responses, compares ? "Response: Hz" : "Response: bins", "dB", {-150, 3});
  plot(*overlap_, overlaps, compares ? "Overlapped sum: ms" : "Overlapped sum: samples", "Of its top", {-0.25, 1.1});
}

}  // namespace hopscope
