#include "ui/features/labels/label_columns.hpp"

#include "engine/base/limits.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/measure/figure_fields.hpp"
#include "engine/platform/encoding.hpp"
#include "engine/timeline/places.hpp"
#include "engine/tracks/label_tracks.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/translate.hpp"

namespace hopscope {
namespace {

const TrackField& track_field_named(const std::string& name) {
  return *std::ranges::find_if(track_fields(), [&](const TrackField& field) { return field.name == name; });
}

LabelColumn::Prefix prefix_for(const LabelColumn& column, const ColumnChoice& choice) {
  using Kind = LabelColumn::Kind;
  if (column.kind == Kind::own) return LabelColumn::Prefix::none;
  const bool is_length =
      column.kind == Kind::interval ||
      (column.kind == Kind::measured && find_figure_field(column.name)->kind == FigureField::Kind::seconds);
  if (is_length && choice.in_milliseconds) return LabelColumn::Prefix::milli;
  return column.name.ends_with("_hz") && choice.in_kilohertz ? LabelColumn::Prefix::kilo : LabelColumn::Prefix::none;
}

}  // namespace

std::vector<std::pair<QString, ColumnChoice>> ColumnChoice::ready_sets() {
  return {{tr("Plain"), {}},
          {tr("Birds"), {{"duration_90_s", "peak_hz", "freq_5_hz", "freq_95_hz", "snr_db"}, true, true}},
          {tr("Bats"), {{"duration_90_s", "start_hz", "end_hz", "peak_hz", "interval_s"}, true, true}},
          {tr("Speech"), {{"duration_s", "f0_median_hz", "f1_hz", "f2_hz", "f3_hz"}, false, true}}};
}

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
  for (const TrackField& field : track_fields()) columns.push_back({Kind::tracked, field.name});
  return columns;
}

std::vector<LabelColumn> LabelColumn::all(const LabelColumns& own, const ColumnChoice& choice) {
  std::vector<LabelColumn> columns{{Kind::text, "label"}, {Kind::start, "start_s"}, {Kind::end, "end_s"},
                                   {Kind::low, "low_hz"}, {Kind::high, "high_hz"},  {Kind::channel, "channel"}};
  for (const std::string& name : own.extra) columns.push_back({Kind::own, name});
  const std::vector<LabelColumn> known = derivable();
  for (const std::string& name : choice.derived) {
    const auto found = std::ranges::find(known, name, &LabelColumn::name);
    if (found != known.end() && std::ranges::count(columns, *found) == 0) columns.push_back(*found);
  }
  for (LabelColumn& column : columns) column.prefix = prefix_for(column, choice);
  return columns;
}

QString LabelColumn::title(const std::shared_ptr<const Input>& input) const {
  const QString unit_start = prefix == Prefix::kilo ? "k" : (prefix == Prefix::milli ? "m" : "");
  const auto with_unit = [&](const QString& words, const char* unit) {
    return QString("%1 (%2%3)").arg(words, unit_start, unit);
  };
  switch (kind) {
    case Kind::text: return tr("Label");
    case Kind::start: return with_unit(tr("Start"), "s");
    case Kind::end: return with_unit(tr("End"), "s");
    case Kind::low: return with_unit(tr("Low"), "Hz");
    case Kind::high: return with_unit(tr("High"), "Hz");
    case Kind::channel: return tr("Channel");
    case Kind::own: return display_text(name);
    case Kind::file: return tr("File");
    case Kind::clock: return tr("Clock time");
    case Kind::interval: return with_unit(tr("Interval"), "s");
    case Kind::verdict: return tr("Verdict");
    case Kind::tracked: return with_unit(track_field_named(name).title, "Hz");
    case Kind::measured: break;
  }
  const FigureField& field = *find_figure_field(name);
  if (field.is_count()) return field.title;
  const std::string level_unit = input ? level_unit_of(*input) : level_unit_of(nullptr, "");
  const std::string amplitude_unit =
      input ? amplitude_unit_of(input->calibrations().at(0), input->recording->unit_of(Channel::mix())) : "FS";
  const std::string unit = field.unit_under(level_unit, amplitude_unit);
  return unit.empty() ? field.title : with_unit(field.title, unit.c_str());
}

std::string LabelColumn::csv_name() const {
  if (prefix == Prefix::none) return name;
  return std::string(name).insert(name.rfind('_') + 1, prefix == Prefix::kilo ? "k" : "m");
}

QVariant LabelColumn::value(const Label& label, const Facts& facts) const {
  const auto number = [this](std::optional<double> value) {
    return value && !std::isnan(*value) ? *value * factor() : QVariant();
  };
  const Input& input = facts.input;
  switch (kind) {
    case Kind::text: return QString::fromStdString(label.text);
    case Kind::start: return label.start_s;
    case Kind::end: return label.end_s;
    case Kind::low: return number(label.low_hz);
    case Kind::high: return number(label.high_hz);
    case Kind::channel: return static_cast<double>(label.channel);
    case Kind::own: return label.extra.contains(name) ? QString::fromStdString(label.extra.at(name)) : QString();
    case Kind::file: {
      const Timeline* timeline = timeline_of(input);
      return display_text(timeline != nullptr ? to_utf8(timeline->segments()[segment_of(label, *timeline)].file.name())
                                              : input.spec.name());
    }
    case Kind::clock: return QString::fromStdString(moment_text(input, label.start_s)).replace('T', ' ');
    case Kind::interval: return number(facts.interval_s);
    case Kind::verdict: return QString(name_of(label.verdict));
    case Kind::measured:
    case Kind::tracked: break;
  }
  if (facts.measured == nullptr || !facts.measured->problem.empty()) return {};
  return number(kind == Kind::tracked ? facts.measured->further(name)
                                      : find_figure_field(name)->of(facts.measured->figures));
}

int LabelColumn::decimals() const {
  if (prefix != Prefix::none) return prefix == Prefix::kilo ? 2 : 1;
  if (kind == Kind::channel) return 0;
  if (name.ends_with("_hz")) return 1;
  if (kind == Kind::measured && find_figure_field(name)->kind == FigureField::Kind::amplitude) return 6;
  return kind == Kind::measured ? find_figure_field(name)->decimals() * 2 / 3 : 6;
}

QString LabelColumn::text_of(const QVariant& value) const {
  return is_number() && value.isValid() ? QString::number(value.toDouble(), 'f', decimals()) : value.toString();
}

bool LabelColumn::set(Label& label, const QString& value, bool is_of_iq) const {
  const std::string text = value.toStdString();
  // What is not a number counts as one that no cell may hold.
  const double number = to_number(QString(value).replace(',', '.').toStdString()).value_or(-1e30);
  const std::optional<double> frequency_hz = trim(text).empty() ? std::nullopt : std::optional(number / factor());

  const auto any_frequency = is_of_iq ? FrequencyAxis::of_complex(2 * limits::max_frequency_hz)
                                      : FrequencyAxis::of_real(2 * limits::max_frequency_hz);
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
  return box.start_s >= 0 && box.end_s >= box.start_s && box.low_hz >= any_frequency.lowest_hz &&
         box.high_hz >= box.low_hz;
}

}  // namespace hopscope
