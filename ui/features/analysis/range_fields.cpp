#include "ui/features/analysis/range_fields.hpp"

#include "engine/base/limits.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

struct Ends {
  double Box::*low;
  double Box::*high;
};

/// An end that is typed past the other takes that along, so that either can be typed first.
Viewport with_end(Viewport view, Ends ends, double Box::*typed, double value, const Box& limits) {
  const double span = view.*ends.high - view.*ends.low;
  view.*typed = std::clamp(value, limits.*ends.low, limits.*ends.high);
  if (view.*ends.high > view.*ends.low) return view;

  if (typed == ends.low) {
    view.*ends.high = std::min(view.*ends.low + span, limits.*ends.high);
  } else {
    view.*ends.low = std::max(view.*ends.high - span, limits.*ends.low);
  }
  return view;
}

QDoubleSpinBox* end_field(AnalysisModels& models, const QString& name, const QString& tip, Ends ends,
                          double Box::*end) {
  const bool is_time = ends.low == &Box::start_s;
  QDoubleSpinBox* field = is_time
                              ? number_box(name, tip, 0, 1e9, 3, " s")
                              : number_box(name, tip, -limits::max_frequency_hz, limits::max_frequency_hz, 0, " Hz");
  const auto unit = [field] { return field->suffix() == " MHz" ? 1e6 : 1.0; };
  const auto show = [&models, field, ends, end, is_time, unit] {
    const Viewport& view = models.state().view;
    const QSignalBlocker blocker(field);
    if (!is_time) field->setSuffix(models.state().limits().high_hz >= 2e6 ? " MHz" : " Hz");
    // Enough digits to tell the ends apart at any zoom.
    const double span = (view.*ends.high - view.*ends.low) / unit();
    const int decimals = std::clamp(static_cast<int>(3.5 - std::log10(span)), 0, 8);
    if (field->decimals() != decimals && !field->hasFocus()) field->setDecimals(decimals);
    show_value(field, view.*end / unit());
  };
  models.workspace.on_change(Aspect::view | Aspect::refusal, field, show);
  QObject::connect(field, &QDoubleSpinBox::valueChanged, field, [&models, ends, end, show, unit](double value) {
    const ViewState& state = models.state();
    models.navigator.set_view(with_end(state.view, ends, end, value * unit(), state.limits()), Navigator::Move::jump);
    show();
  });
  show();
  return field;
}

}  // namespace

void add_range_fields(QFormLayout& form, AnalysisModels& models) {
  const auto tr = [](const char* text) { return QObject::tr(text); };
  constexpr Ends time{&Box::start_s, &Box::end_s};
  const QString time_tip = tr("In seconds, or such as 250ms or 2min");
  add_row(form, tr("Time"),
          side_by_side({end_field(models, tr("Start of the view"), time_tip, time, time.low),
                        end_field(models, tr("End of the view"), time_tip, time, time.high)}));

  constexpr Ends band{&Box::low_hz, &Box::high_hz};
  const QString band_tip = tr("In the unit shown, or such as 8k");
  add_row(form, tr("Band"),
          side_by_side({end_field(models, tr("Lowest frequency"), band_tip, band, band.low),
                        end_field(models, tr("Highest frequency"), band_tip, band, band.high)}));
}

}  // namespace hopscope
