#include "ui/features/labels/shown_table.hpp"

#include "engine/api/measuring.hpp"
#include "engine/measure/figure_fields.hpp"
#include "engine/tables/csv.hpp"

namespace hopscope {
namespace {

/// In the other tables a time counts from the start of its file, so one that does not says so.
bool is_moment(const LabelColumn& column) {
  using Kind = LabelColumn::Kind;
  return column.kind == Kind::start || column.kind == Kind::end ||
         (column.kind == Kind::measured && find_figure_field(column.name)->kind == FigureField::Kind::moment);
}

}  // namespace

std::string ShownTable::csv(const api::Call& call) const {
  std::vector<MeasuredLabel> measured;
  if (std::ranges::any_of(columns, &LabelColumn::needs_measuring))
    measured = api::measure_labels(measuring, rows, tracks, call);

  CsvText text;
  for (const LabelColumn& column : columns)
    text.text((input->spec.timeline && is_moment(column) ? "timeline_" : "") + column.csv_name());
  text.end_row();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const LabelColumn::Facts facts{*input, measured.empty() ? nullptr : &measured[row], intervals_s[row]};
    for (const LabelColumn& column : columns) {
      const QVariant value = column.value(*rows[row].label, facts);
      if (column.is_number()) {
        // A prefix takes no precision away.
        const int decimals = column.prefix == LabelColumn::Prefix::none ? column.decimals() : column.decimals() + 2;
        text.number(value.isValid() ? value.toDouble() : NAN, decimals);
      } else {
        text.text(value.toString().toStdString());
      }
    }
    text.end_row();
  }
  return text.take();
}

}  // namespace hopscope
