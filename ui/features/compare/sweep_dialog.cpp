#include <QLineEdit>
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/settings/sweep.hpp"
#include "ui/features/compare/compare_feature.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/translate.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

QString usual_values(const QString& name, int size) {
  const auto list = [&](std::initializer_list<double> factors, int least) {
    QStringList values;
    for (const double factor : factors)
      values << QString::number(std::clamp(qRound(size * factor), least, limits::max_size));
    values.removeDuplicates();
    return values.join(", ");
  };
  if (name == "size") return list({0.125, 0.5, 1, 4}, limits::min_size);
  if (name == "hop") return list({1, 0.5, 0.25, 0.125}, 1);
  if (name == "overlap") return "0%, 50%, 75%, 87.5%";
  return name == "window" ? "rectangular, hann, blackman-harris" : "";
}

}  // namespace

QDialog* make_sweep_dialog(const Workspace& workspace, QWidget* parent,
                           const std::function<void(const std::vector<SweepAxis>&)>& chosen) {
  QDialog* dialog = make_dialog(tr("Grid of settings"), parent);
  auto* form = static_cast<QFormLayout*>(dialog->layout());
  std::vector<std::pair<QComboBox*, QLineEdit*>> rows;
  for (const QString& direction : {tr("Across"), tr("Down")}) {
    QComboBox* name = choice_box(direction, tr("The setting that varies"), {"size", "hop", "overlap", "window"});
    if (!rows.empty()) name->insertItem(0, tr("nothing"));
    name->setCurrentIndex(0);
    auto* values = described(new QLineEdit, direction + tr(" values"), tr("Its values, between commas"));
    values->setMinimumWidth(260);
    const auto suggest = [values, size = workspace.state().side().analysis.size](const QString& text) {
      values->setText(usual_values(text, size));
    };
    QObject::connect(name, &QComboBox::currentTextChanged, values, suggest);
    suggest(name->currentText());
    form->addRow(direction, side_by_side({name, values}));
    rows.emplace_back(name, values);
  }
  QLabel* note = note_label(tr("Click a cell to adopt its settings. Esc leaves the grid."));
  form->addRow(note);
  for (const auto& row : rows)
    QObject::connect(row.second, &QLineEdit::textChanged, note, [note, hint = note->text()] { show_note(note, hint); });
  add_buttons(dialog, tr("Show"), tr("Show the grid"), [=, &workspace] {
    try {
      std::vector<SweepAxis> axes;
      for (const auto& [name, values] : rows) {
        if (name->currentText() != tr("nothing"))
          axes.push_back(SweepAxis::parse((name->currentText() + '=' + values->text()).toStdString()));
      }
      Sweep::of(axes, workspace.state().side().analysis, workspace.state().rate_hz());
      dialog->accept();
      chosen(axes);
    } catch (const UsageError&) {
      show_error(note, sentence_for(std::current_exception()));
    }
  });
  return dialog;
}

}  // namespace hopscope
