#include "ui/features/labels/label_columns.hpp"

#include "engine/labels/recording_rows.hpp"
#include "engine/timeline/places.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/translate.hpp"

namespace hopscope {
namespace {

QVariant number_or_nothing(std::optional<double> value) { return value && !std::isnan(*value) ? *value : QVariant(); }

}  // namespace

std::vector<LabelColumn> LabelColumn::derivable() {
  std::vector<LabelColumn> columns{{Kind::file, "file"},
                                   {Kind::clock, "start_time"},
                                   {Kind::interval, "interval_s"},
                                   {Kind::verdict, verdict_column}};
  constexpr std::array shown_anyway{"start_s", "end_s", "low_hz", "high_hz"};
  for (const FigureField& field : figure_fields()) {
    if (std::ranges::count(shown_anyway, std::string_view(field.name)) == 0)
      columns.push_back({Kind::measured, field.name});
  }
  return columns;
}

std::vector<LabelColumn> LabelColumn::all(const LabelColumns& own, const std::vector<std::string>& derived) {
  std::vector<LabelColumn> columns{{Kind::text}, {Kind::start}, {Kind::end},
                                   {Kind::low},  {Kind::high},  {Kind::channel}};
  for (const std::string& name : own.extra) columns.push_back({Kind::own, name});
  std::ranges::copy_if(derivable(), std::back_inserter(columns),
                       [&](const LabelColumn& column) { return std::ranges::count(derived, column.name) > 0; });
  return columns;
}

QString LabelColumn::title(const std::shared_ptr<const Input>& input) const {
  if (kind == Kind::own) return display_text(name);
  if (kind != Kind::measured) {
    return QStringList{
        tr("Label"), tr("Start (s)"), tr("End (s)"),    tr("Low (Hz)"),     tr("High (Hz)"), tr("Channel"),
        {},          tr("File"),      tr("Clock time"), tr("Interval (s)"), tr("Verdict")}
        .value(static_cast<int>(kind));
  }
  const FigureField& field = *find_figure_field(name);
  return field.is_count()
             ? QString(field.title)
             : QString("%1 (%2)").arg(
                   field.title, field.unit_under(input ? level_unit_of(*input) : level_unit_of(SharedCalibration())));
}

QVariant LabelColumn::value(const LabelEntry& entry, const LabelModels& models) const {
  const Label& label = *entry.label;
  const auto& input = models.state().side().input;
  if (!input) return {};
  switch (kind) {
    case Kind::text: return QString::fromStdString(label.text);
    case Kind::start: return label.start_s;
    case Kind::end: return label.end_s;
    case Kind::low: return number_or_nothing(label.low_hz);
    case Kind::high: return number_or_nothing(label.high_hz);
    case Kind::channel: return static_cast<double>(label.channel);
    case Kind::own: return label.extra.contains(name) ? QString::fromStdString(label.extra.at(name)) : QString();
    case Kind::file: {
      const Timeline* timeline = timeline_of(*input);
      return display_text(timeline != nullptr ? to_utf8(timeline->segments()[segment_of(label, *timeline)].file.name())
                                              : input->spec.name());
    }
    case Kind::clock: return QString::fromStdString(moment_text(*input, label.start_s)).replace('T', ' ');
    case Kind::interval: return {};
    case Kind::verdict: return QString(name_of(label.verdict));
    case Kind::measured: break;
  }
  const SoundFigures* figures = models.label_figures.of(entry);
  if (figures == nullptr) return {};
  return number_or_nothing(find_figure_field(name)->of(*figures));
}

QString LabelColumn::text_of(const QVariant& value) const {
  if (!is_number() || !value.isValid()) return value.toString();
  int decimals = kind == Kind::channel ? 0 : (kind == Kind::low || kind == Kind::high ? 1 : 6);
  if (kind == Kind::measured) {
    const FigureField& field = *find_figure_field(name);
    decimals = field.kind == FigureField::Kind::hertz ? 1 : field.decimals() * 2 / 3;
  }
  return QString::number(value.toDouble(), 'f', decimals);
}

bool LabelColumn::set(Label& label, const QString& value) const {
  const std::string text = value.toStdString();
  // What is not a number counts as -1, which no cell may hold.
  const double number = to_number(QString(value).replace(',', '.').toStdString()).value_or(-1);
  const std::optional<double> frequency_hz = trim(text).empty() ? std::nullopt : std::optional(number);

  const auto any_frequency = FrequencyAxis::of_real(std::numeric_limits<double>::max());
  Box box = label.box(any_frequency);
  switch (kind) {
    case Kind::text: label.text = text; return true;
    case Kind::own: label.extra[name] = text; return true;
    case Kind::channel: label.channel = static_cast<int>(std::clamp(number, 0.0, 1e6)); return label.channel >= 1;
    case Kind::start:
      box.start_s = number;
      label.move_to(box, any_frequency);
      break;
    case Kind::end: label.end_s = number; break;
    case Kind::low: label.low_hz = frequency_hz; break;
    case Kind::high: label.high_hz = frequency_hz; break;
    default: return false;
  }
  box = label.box(any_frequency);
  return box.start_s >= 0 && box.end_s >= box.start_s && box.low_hz >= 0 && box.high_hz >= box.low_hz;
}

}  // namespace hopscope
