#pragma once

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QInputDialog>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <filesystem>

#include "engine/base/text.hpp"
#include "ui/widgets/text_size.hpp"

/// Small helpers that keep the panels alike.
namespace hopscope {

// All spacings are one of these.
constexpr int gap_px = 6;      ///< Between controls.
constexpr int margin_px = 12;  ///< Around them.

/// Gives a control its accessible name and its tooltip.
template <class Widget>
Widget* described(Widget* widget, const QString& name, const QString& tip) {
  widget->setAccessibleName(name);
  widget->setToolTip(tip);
  return widget;
}

/// Reports a typed value when it is finished, not at every key.
QDoubleSpinBox* number_box(const QString& name, const QString& tip, double low, double high, int decimals,
                           const QString& suffix);
QComboBox* choice_box(const QString& name, const QString& tip, const QStringList& choices);
/// A word of the command line as the window shows it: "Blackman-Harris" for "blackman-harris".
QString title_of_choice(std::string_view word);
QStringList titles_of_choices(std::span<const char* const> words);
template <class Enum>
QComboBox* enum_box(const QString& name, const QString& tip) {
  return choice_box(name, tip, titles_of_choices(EnumNames<Enum>::names));
}
QPushButton* button(const QString& text, const QString& tip, const std::function<void()>& on_click);
/// A button without a plate. A click on it leaves the keys where they are.
QToolButton* flat_button(const QString& text, const QString& tip);
QToolButton* icon_button(const char* icon, const QString& name, const QString& tip,
                         const std::function<void()>& on_click);
/// A flat button that shows whether it is the chosen one. Its owner checks it.
QToolButton* tab_button(const QString& text, const QString& tip, const std::function<void()>& on_click);
QWidget* dividing_line(Qt::Orientation orientation);
/// Never takes its text for HTML.
QLabel* plain_label(const QString& text = {});
QLabel* note_label(const QString& text = {});
/// Puts an ordinary note, or an error that stands out, into such a label.
void show_note(QLabel* label, const QString& text);
void show_error(QLabel* label, const QString& text);

/// Widgets side by side, sharing the width.
QWidget* side_by_side(std::initializer_list<QWidget*> widgets);
/// A line of controls above a panel's plot or table. What is left of the width goes to a null, or to a label that
/// ignores its own.
QWidget* control_row(std::initializer_list<QWidget*> widgets);
/// One above the other, without gaps. The last takes the height that is left.
QWidget* stacked(std::initializer_list<QWidget*> widgets);
QFormLayout* form_on(QWidget* widget);
/// A row of a form in the sidebar, whose names all take the same width.
void add_row(QFormLayout& form, const QString& name, QWidget* field);
/// The one way to hide a form's row. Qt 6.4.2 writes past an array where a form has both a hidden row and wrapped text,
/// so this takes the row's widgets out of the form instead, and leaves their place empty.
void show_row(QFormLayout& form, QWidget* field, bool is_shown);

/// Fixes the width to that of this text and some pixels more, at any size of text.
void keep_wide_enough(QWidget* widget, const QString& longest_text, int more_px);

/// Shows a value without reporting it as a change, and without disturbing one that is being typed.
void show_value(QDoubleSpinBox* box, double value);

/// It deletes itself when it closes.
QInputDialog* input_dialog(QWidget* parent, const QString& title, const QString& label);

using PathHandler = std::function<void(const std::filesystem::path& path, int filter)>;
void ask_open_path(QWidget* parent, const QString& title, const QString& filters, const PathHandler& chosen);
void ask_open_paths(QWidget* parent, const QString& title, const QString& filters, QFileDialog::FileMode mode,
                    const std::function<void(const std::vector<std::filesystem::path>& paths)>& chosen);
/// Each filter is a name and an extension. A name typed with any of the extensions keeps it and chooses that
/// filter; any other gets the chosen filter's.
using SaveFilters = std::vector<std::pair<QString, QString>>;
void ask_save_path(QWidget* parent, const QString& title, const QString& suggestion, const SaveFilters& filters,
                   const PathHandler& chosen);
/// The rule of ask_save_path: the full name, and its filter.
std::pair<QString, int> complete_name(const QString& typed, const SaveFilters& filters, int chosen_filter);

/// "1 row", "2,000 rows", for a noun that takes an s.
QString counted(std::int64_t count, const char* noun);

std::filesystem::path to_path(const QString& name);
QString to_text(const std::filesystem::path& path);

}  // namespace hopscope
