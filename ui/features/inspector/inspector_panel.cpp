#include "ui/features/inspector/inspector_panel.hpp"

#include <QSlider>

#include "engine/dsp/format.hpp"
#include "engine/dsp/methods.hpp"
#include "ui/figure/axis_painter.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/theme.hpp"

namespace hopscope {
namespace {

constexpr int parameter_steps = 200;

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
  const auto axis_of = [](const char* title, Span own, double room) {
    return with_numbers(
        2,
        [&](double enough) {
          return Axis{title, linear_ticks(own.low, own.high, enough)};
        },
        room);
  };
  chart.set_curves(curves, axis_of(across, span, 1.0 * chart.width() / TextSize::px(75)),
                   axis_of(up, up_span, (chart.height() - 50.0) / TextSize::px(22)));
}

}  // namespace

InspectorPanel::InspectorPanel(InspectorModels& models) : models_(models) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(1);
  layout->addWidget(controls_ = make_controls());
  for (Chart* const chart : {shape_, response_, overlap_}) layout->addWidget(chart, 1);
  layout->addWidget(make_figures());

  connect(&models.pictures, &PictureModel::laid_out, this, &Panel::invalidate);
}

QWidget* InspectorPanel::make_controls() {
  parameter_ = described(new QSlider(Qt::Horizontal), tr("Window parameter slider"),
                         tr("The number that shapes a kaiser, gaussian, tukey or chebyshev window"));
  parameter_->setRange(0, parameter_steps);
  parameter_name_->setWordWrap(false);
  connect(parameter_, &QSlider::valueChanged, this, [this](int step) {
    models_.workspace.change([step](ViewState& state) {
      Window& window = state.side().analysis.window;
      if (const auto range = parameter_of(window.type))
        window.parameter = std::round(100 * std::lerp(range->low, range->high, 1.0 * step / parameter_steps)) / 100;
    });
  });

  return control_row({parameter_name_, parameter_});
}

/// A column of names, and one for each side.
QWidget* InspectorPanel::make_figures() {
  auto* const figures = new QWidget;
  table_ = new QGridLayout(figures);
  table_->setContentsMargins(margin_px, gap_px, margin_px, gap_px);
  table_->setVerticalSpacing(gap_px / 2);
  int row = 0;
  for (const QString& name : {tr("Main lobe"), tr("Highest side lobe"), tr("Noise bandwidth"), tr("Scalloping loss")}) {
    for (const int column : {0, 1, 2}) {
      QLabel* const cell = plain_label(column == 0 ? name : "");
      if (column == 0) cell->setForegroundRole(QPalette::PlaceholderText);
      table_->addWidget(cell, row, column, column == 0 ? Qt::AlignLeft : Qt::AlignRight);
    }
    ++row;
  }
  coverage_->setAlignment(Qt::AlignTop);
  table_->addWidget(coverage_, row, 0, 1, 3);
  return figures;
}

void InspectorPanel::show_parameter() {
  const Analysis& analysis = models_.state().side().analysis;
  const auto range = method_info(analysis.method).uses_window ? parameter_of(analysis.window.type) : std::nullopt;
  controls_->setVisible(range.has_value());
  if (!range || parameter_->isSliderDown()) return;
  parameter_name_->setText(range->name);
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
      cell(row, column)->setText(values[row]);
      cell(row, column)->setForegroundRole(inspected.size() > 1 ? side_role(column - 1) : QPalette::WindowText);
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
