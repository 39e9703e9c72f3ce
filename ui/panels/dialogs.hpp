#pragma once

#include <QDialog>
#include <QLineEdit>

#include "engine/labels/exchange.hpp"
#include "ui/figure/render_command.hpp"
#include "ui/model/context.hpp"

/// Each dialog deletes itself when it closes, and none blocks.
namespace hopscope {

/// Every change shows at once, and cancelling brings back what was there before.
QDialog* make_generator_dialog(Context& context, QWidget* parent);
/// `chosen` gets axes that suit the present settings.
QDialog* make_sweep_dialog(const Workspace& workspace, QWidget* parent,
                           const std::function<void(const std::vector<SweepAxis>&)>& chosen);
QDialog* make_raw_dialog(QWidget* parent, const std::function<void(const PcmFormat&)>& chosen);
QDialog* make_overrides_dialog(const Input& input, QWidget* parent,
                               const std::function<void(const Overrides&)>& chosen);
/// `chosen` gets LabelReading's column names.
QDialog* make_columns_dialog(const UnknownColumns& table, QWidget* parent,
                             const std::function<void(const std::vector<std::string>&)>& chosen);

struct CalibrationChoice {
  SharedCalibration calibration;
  bool is_for_folder = false;
  std::string name;  ///< To save it under, if any.
};
/// For the active side, which needs an input.
QDialog* make_calibration_dialog(Context& context, QWidget* parent,
                                 const std::function<void(const CalibrationChoice&)>& chosen);

/// It previews on the picture, and so should not be modal. The active side needs an input.
QDialog* make_detect_dialog(Context& context, QWidget* parent, const std::function<void(const Detector&)>& chosen);

/// Offers the names of the active side's labels, and those that have keys.
void complete_names(QLineEdit* field, const Context& context);
QDialog* make_name_keys_dialog(Context& context, QWidget* parent);
/// Asks for one value, for a column of so many rows.
QDialog* make_rows_dialog(const QStringList& columns, int rows, QWidget* parent,
                          const std::function<void(int column, const QString& value)>& chosen);

/// What an export needs.
struct ExportPlan {
  RenderCommand command;
  Scene scene;

  /// No command line describes a comparison other than the difference from a file, or sound that is not in a file.
  bool has_command() const {
    const Pane& pane = scene.panes.front();
    if (pane.minus &&
        (!pane.minus->input->spec.is_file() || pane.minus->input->spec.raw || pane.minus->channel != ChannelChoice()))
      return false;
    return !pane.caption_has_settings && !command.input->spec.is_live();
  }
};
QDialog* make_export_dialog(const ExportPlan& plan, Context& context, QWidget* parent,
                            const std::function<void(const ExportPlan&)>& save);

struct Answer {
  QString text;
  QString tip;
  std::function<void()> act;  ///< Runs once the dialog has closed.
};
/// A question with a button for each answer, and Cancel, which does nothing. Enter gives the first answer if
/// there are several, so that must be one that loses nothing; a lone answer must be clicked.
QDialog* ask_question(QWidget* parent, const QString& question, const QString& detail,
                      const std::vector<Answer>& answers);

/// A titled dialog with a form in it.
QDialog* make_dialog(const QString& title, QWidget* parent);
/// Ends such a dialog with Cancel and a default button.
void add_buttons(QDialog* dialog, const QString& text, const QString& tip, const std::function<void()>& on_accept);

}  // namespace hopscope
