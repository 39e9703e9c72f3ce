#include "ui/widgets/widgets.hpp"

#include <QFileDialog>

#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/number_box.hpp"
#include "ui/widgets/text_size.hpp"

namespace hopscope {
namespace {

QFileDialog* file_dialog(QWidget* parent, const QString& title) {
  auto* dialog = new QFileDialog(parent, title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

}  // namespace

QDoubleSpinBox* number_box(const QString& name, const QString& tip, double low, double high, int decimals,
                           const QString& suffix) {
  auto* box = described(new NumberBox, name, tip);
  box->setDecimals(decimals);
  box->setRange(low, high);
  box->setSuffix(suffix);
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setAlignment(Qt::AlignRight);
  box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  TextSize::follow(box, [box](const QFontMetrics&) { box->setMinimumWidth(TextSize::px(64)); });
  return box;
}

QComboBox* choice_box(const QString& name, const QString& tip, const QStringList& choices) {
  auto* box = described(new QComboBox, name, tip);
  box->addItems(choices);
  box->setMaxVisibleItems(20);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(5);
  return box;
}

QPushButton* button(const QString& text, const QString& tip, const std::function<void()>& on_click) {
  auto* widget = described(new QPushButton(text), QString(text).remove("…"), tip);
  widget->setAutoDefault(false);
  QObject::connect(widget, &QPushButton::clicked, widget, on_click);
  return widget;
}

QString title_of_choice(std::string_view word) {
  static const std::map<std::string_view, const char*> own_titles{{"stft", "Plain STFT"},
                                                                  {"multires", "Multi-resolution"},
                                                                  {"blackman-harris", "Blackman-Harris"},
                                                                  {"flattop", "Flat top"},
                                                                  {"log", "Logarithmic"},
                                                                  {"erb", "ERB"},
                                                                  {"phase-difference", "Phase difference"},
                                                                  {"max", "Peaks"},
                                                                  {"mean", "Average"},
                                                                  {"dbfs", "Level, dBFS"},
                                                                  {"psd", "Density, PSD"},
                                                                  {"gray", "Grey on black"},
                                                                  {"gray_r", "Grey on white"},
                                                                  {"speech-wideband", "Speech, wideband"},
                                                                  {"speech-narrowband", "Speech, narrowband"}};
  if (own_titles.contains(word)) return QObject::tr(own_titles.at(word));
  const QString text = QString::fromUtf8(QByteArrayView(word)).replace('-', ' ');
  return text.left(1).toUpper() + text.mid(1);
}

QStringList titles_of_choices(std::span<const char* const> words) {
  QStringList titles;
  for (const char* const word : words) titles << title_of_choice(word);
  return titles;
}

QToolButton* flat_button(const QString& text, const QString& tip) {
  auto* widget = described(new QToolButton, text, tip);
  widget->setText(text);
  widget->setAutoRaise(true);
  widget->setFocusPolicy(Qt::TabFocus);
  widget->setToolButtonStyle(Qt::ToolButtonTextOnly);
  TextSize::follow(widget, [widget](const QFontMetrics&) { widget->setIconSize(QSize(1, 1) * TextSize::px(18)); });
  return widget;
}

QToolButton* icon_button(const char* icon, const QString& name, const QString& tip,
                         const std::function<void()>& on_click) {
  QToolButton* const widget = flat_button(name, tip);
  widget->setIcon(themed_icon(icon));
  widget->setToolButtonStyle(Qt::ToolButtonIconOnly);
  QObject::connect(widget, &QToolButton::clicked, widget, on_click);
  return widget;
}

QToolButton* tab_button(const QString& text, const QString& tip, const std::function<void()>& on_click) {
  QToolButton* const widget = flat_button(text, tip);
  widget->setCheckable(true);
  QObject::connect(widget, &QToolButton::clicked, widget, [widget, on_click](bool is_checked) {
    widget->setChecked(!is_checked);
    on_click();
  });
  return widget;
}

QWidget* dividing_line(Qt::Orientation orientation) {
  auto* line = new QWidget;
  line->setBackgroundRole(QPalette::Mid);
  line->setAutoFillBackground(true);
  if (orientation == Qt::Horizontal) {
    line->setFixedHeight(1);
  } else {
    line->setFixedSize(1, 18);
  }
  return line;
}

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  return label;
}

QLabel* note_label(const QString& text) {
  QLabel* label = plain_label(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setWordWrap(true);
  return label;
}

void show_note(QLabel* label, const QString& text) {
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setText(text);
}

void show_error(QLabel* label, const QString& text) {
  label->setForegroundRole(QPalette::BrightText);
  label->setText(text);
}

QWidget* side_by_side(std::initializer_list<QWidget*> widgets) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  layout->setSpacing(gap_px);
  for (QWidget* widget : widgets) layout->addWidget(widget, 1);
  return row;
}

QWidget* control_row(std::initializer_list<QWidget*> widgets) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(margin_px, gap_px / 2, margin_px, gap_px / 2);
  layout->setSpacing(gap_px);
  for (QWidget* widget : widgets) {
    if (widget == nullptr) {
      layout->addStretch(1);
    } else {
      layout->addWidget(widget, widget->sizePolicy().horizontalPolicy() == QSizePolicy::Ignored ? 1 : 0);
    }
  }
  return row;
}

QWidget* stacked(std::initializer_list<QWidget*> widgets) {
  auto* all = new QWidget;
  auto* layout = new QVBoxLayout(all);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == *std::rbegin(widgets) ? 1 : 0);
  return all;
}

void add_row(QFormLayout& form, const QString& name, QWidget* field) {
  QLabel* const label = note_label(name);
  TextSize::follow(label, [label](const QFontMetrics&) { label->setFixedWidth(TextSize::px(84)); });
  form.addRow(label, field);
}

void show_row(QFormLayout& form, QWidget* field, bool is_shown) {
  if ((form.indexOf(field) >= 0) == is_shown) return;
  if (is_shown) {
    const int row = field->property("row").toInt();
    form.setWidget(row, field->property("role").value<QFormLayout::ItemRole>(), field);
    if (auto* const label = field->property("label").value<QWidget*>())
      form.setWidget(row, QFormLayout::LabelRole, label);
  } else {
    int row = 0;
    QFormLayout::ItemRole role{};
    form.getWidgetPosition(field, &row, &role);
    field->setProperty("row", row);
    field->setProperty("role", role);
    field->setProperty("label", QVariant::fromValue(form.labelForField(field)));
  }

  for (QWidget* const widget : {field, field->property("label").value<QWidget*>()}) {
    if (widget == nullptr) continue;
    if (!is_shown) form.removeWidget(widget);
    widget->setVisible(is_shown);
  }
}

QFormLayout* form_on(QWidget* widget) {
  auto* form = new QFormLayout(widget);
  form->setContentsMargins(margin_px, gap_px, margin_px, margin_px);
  form->setSpacing(gap_px);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  return form;
}

void keep_wide_enough(QWidget* widget, const QString& longest_text, int more_px) {
  TextSize::follow(widget, [=](const QFontMetrics& metrics) {
    widget->setFixedWidth(metrics.horizontalAdvance(longest_text) + more_px);
  });
}

void show_value(QDoubleSpinBox* box, double value) {
  const QSignalBlocker blocker(box);
  if (box->textFromValue(value) != box->textFromValue(box->value())) box->setValue(value);
}

QInputDialog* input_dialog(QWidget* parent, const QString& title, const QString& label) {
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(label);
  return dialog;
}

std::filesystem::path to_path(const QString& name) { return name.toStdString(); }

QString counted(std::int64_t count, const char* noun) {
  return QString("%L1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

QString to_text(const std::filesystem::path& path) { return QString::fromStdString(path.string()); }

void ask_open_path(QWidget* parent, const QString& title, const QString& filters, const PathHandler& chosen) {
  ask_open_paths(parent, title, filters, QFileDialog::ExistingFile,
                 [chosen](const auto& paths) { chosen(paths.front(), 0); });
}

void ask_open_paths(QWidget* parent, const QString& title, const QString& filters, QFileDialog::FileMode mode,
                    const std::function<void(const std::vector<std::filesystem::path>&)>& chosen) {
  QFileDialog* dialog = file_dialog(parent, title);
  constexpr int longest_shown_filters = 100;
  dialog->setOption(QFileDialog::HideNameFilterDetails, filters.size() > longest_shown_filters);
  dialog->setNameFilter(filters);
  dialog->setFileMode(mode);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, [chosen](const QStringList& names) {
    std::vector<std::filesystem::path> paths;
    std::ranges::transform(names, std::back_inserter(paths), to_path);
    if (!paths.empty()) chosen(paths);
  });
  dialog->open();
}

std::pair<QString, int> complete_name(const QString& typed, const SaveFilters& filters, int chosen_filter) {
  const int count = static_cast<int>(filters.size());
  for (int offset = 0; offset < count; ++offset) {
    const int index = (chosen_filter + offset) % count;
    if (typed.endsWith('.' + filters[index].second, Qt::CaseInsensitive)) return {typed, index};
  }
  return {typed + '.' + filters[chosen_filter].second, chosen_filter};
}

void ask_save_path(QWidget* parent, const QString& title, const QString& suggestion, const SaveFilters& filters,
                   const PathHandler& chosen) {
  QFileDialog* dialog = file_dialog(parent, title);
  QStringList names;
  for (const auto& [name, extension] : filters) names << QString("%1 (*.%2)").arg(name, extension);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(names);
  dialog->selectFile(suggestion + '.' + filters.front().second);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](const QString& typed) {
    const auto completed =
        complete_name(typed, filters, std::max(0, static_cast<int>(names.indexOf(dialog->selectedNameFilter()))));
    const auto proceed = [chosen, completed] { chosen(to_path(completed.first), completed.second); };
    if (completed.first == typed || !QFileInfo::exists(completed.first)) return proceed();
    // The dialog has only asked about the name as it was typed.
    ask_question(parent, QObject::tr("Replace the file?"), QObject::tr("'%1' exists.").arg(completed.first),
                 {{.text = QObject::tr("Replace"), .tip = QObject::tr("Write over that file"), .act = proceed}});
  });
  dialog->open();
}

}  // namespace hopscope
