#include <fmt/core.h>

#include <QLineEdit>

#include "engine/base/quantity.hpp"
#include "engine/settings/calibration_words.hpp"
#include "engine/tables/response_table.hpp"
#include "ui/features/calibration/calibration_feature.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

class CalibrationForm final : public QObject {
 public:
  CalibrationForm(CalibrationModels& models, QDialog* dialog)
      : QObject(dialog), models_(models), dialog_(dialog), form_(static_cast<QFormLayout*>(dialog->layout())) {
    add_saved_ones();
    add_figures();
    add_response();
    add_keeping();
    result_->setMinimumHeight(3 * result_->fontMetrics().height());
    form_->addRow(result_);
    show_words(to_words(models.state().side().input->spec.calibration));
    connect(&models.readings, &Readings::selection_measured, this, &CalibrationForm::follow);
  }

  /// Nothing where the form is at fault, which it then says.
  std::optional<CalibrationChoice> choice() {
    try {
      return CalibrationChoice{.calibration = parse_calibration(words()),
                               .is_for_folder = place_->currentData().toBool(),
                               .name = name_->text().trimmed().toStdString()};
    } catch (const UsageError&) {
      show_error(result_, sentence_for(std::current_exception()));
      return std::nullopt;
    }
  }

 private:
  enum Way { sensitivity_way, end_to_end_way, tone_way, no_way };

  void add_saved_ones() {
    QComboBox* saved = choice_box(tr("Saved calibrations"), tr("Fill the form in from one that has a name"), {});
    saved->setPlaceholderText(tr("Choose one"));
    for (const auto& [name, stored] : models_.preferences.get().calibrations)
      saved->addItem(display_text(name), QString::fromStdString(name));
    const auto chosen = [saved] { return saved->currentData().toString().toStdString(); };
    connect(saved, &QComboBox::activated, this, [this, chosen] {
      const auto& all = models_.preferences.get().calibrations;
      if (all.contains(chosen())) show_words(all.at(chosen()));
    });
    QPushButton* forget = button(tr("Forget"), tr("Delete this saved calibration"), [this, saved, chosen] {
      models_.preferences.update([name = chosen()](Preferences& stored) { stored.calibrations.erase(name); });
      saved->removeItem(saved->currentIndex());
      saved->setCurrentIndex(-1);
    });
    QWidget* both = side_by_side({saved, forget});
    form_->addRow(tr("Saved"), both);
    show_row(*form_, both, saved->count() > 0);
  }

  void add_field(const char* option, Way way, const QString& title, const QString& tip, const QString& example) {
    auto* field = described(new QLineEdit, title, tip);
    field->setPlaceholderText(example);
    connect(field, &QLineEdit::textChanged, this, &CalibrationForm::follow);
    form_->addRow(title, field);
    fields_.push_back({option, way, field});
  }

  void add_figures() {
    way_ = choice_box(tr("Known"), tr("What you know about the recorder"),
                      {tr("Sensitivity and gain"), tr("One end-to-end figure"), tr("A calibrator's tone, selected"),
                       tr("Nothing: levels in dBFS")});
    reference_ =
        choice_box(tr("Medium"), tr("The pressure that reads 0 dB"), {tr("Air, re 20 µPa"), tr("Water, re 1 µPa")});
    way_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    form_->addRow(tr("Known"), way_);
    form_->addRow(tr("Medium"), reference_);
    add_field("sensitivity", sensitivity_way, tr("Sensitivity (dB)"), tr("re 1 V/Pa in air, and re 1 V/µPa in water"),
              tr("such as −36, or −170"));
    add_field("gain", sensitivity_way, tr("Gain (dB)"), tr("Of all amplifiers together"), "0");
    add_field("full-scale-volts", sensitivity_way, tr("Full scale (V)"), tr("The converter's peak voltage"), "1");
    add_field("calibration", end_to_end_way, tr("End to end (dB)"), tr("The level of a mean square of 1"),
              tr("such as 172.8"));
    add_field("tone", tone_way, tr("The tone's level (dB)"), tr("As printed on the calibrator"),
              tr("such as 94, or 114"));
    for (const QComboBox* box : {way_, reference_})
      connect(box, &QComboBox::currentIndexChanged, this, &CalibrationForm::follow);
  }

  void add_response() {
    response_button_ =
        button({}, tr("A CSV of Hz, and of the dB by which the recorder is more sensitive there"), [this] {
          if (!std::exchange(response_, {}).empty()) return follow();
          ask_open_path(dialog_, tr("Frequency response"), tr("Tables (*.csv *.txt *.tsv);;All files (*)"),
                        [this](const std::filesystem::path& path, int) { read_response_from(path); });
        });
    response_button_->setAccessibleName(tr("Frequency response"));
    form_->addRow(tr("Response"), response_button_);
  }

  void read_response_from(const std::filesystem::path& path) {
    reading_.run([path](const JobControl&) { return read_response(path); },
                 [this](const ResponseCurve& curve) {
                   response_ = response_text(curve.response);
                   if (curve.sensitivity_db && way_->currentIndex() == sensitivity_way) {
                     std::ranges::find(fields_, std::string_view("sensitivity"), &Field::option)
                         ->edit->setText(QString::number(*curve.sensitivity_db, 'g', 6));
                     reference_->setCurrentIndex(static_cast<int>(curve.reference));
                   }
                   follow();
                 },
                 [this](const std::exception_ptr& error) { show_error(result_, sentence_for(error)); });
  }

  void add_keeping() {
    const InputSpec& spec = models_.state().side().input->spec;
    place_ =
        choice_box(tr("Keep with"),
                   tr("A recording without a calibration of its own takes that of the nearest folder above it"), {});
    if (spec.is_file()) place_->addItem(tr("This recording"), false);
    if (spec.is_file() || spec.timeline) place_->addItem(tr("The whole folder"), true);
    name_ =
        described(new QLineEdit, tr("Calibration's name"), tr("To use it for other recordings, and for --calibration"));
    name_->setPlaceholderText(tr("a name, if you like"));
    form_->addRow(tr("Keep with"), place_);
    show_row(*form_, place_, place_->count() > 0);
    form_->addRow(tr("Also save as"), name_);
  }

  void show_words(SettingWords stored) {
    for (const auto& [option, way, field] : fields_) field->setText(QString::fromStdString(stored[option]));
    way_->setCurrentIndex(stored["calibration"].empty() ? sensitivity_way : end_to_end_way);
    response_ = stored["response"];
    try {
      if (const auto parsed = parse_calibration(stored))
        reference_->setCurrentIndex(static_cast<int>(parsed->reference));
    } catch (const UsageError&) {
      reference_->setCurrentIndex(0);  // The form says what is wrong.
    }
    follow();
  }

  /// Throws UsageError.
  SettingWords words() const {
    if (way_->currentIndex() == no_way) return {};
    SettingWords typed{{"reference", name_of(static_cast<Reference>(reference_->currentIndex()))},
                       {"response", response_}};
    for (const auto& [option, way, field] : fields_) {
      if (way == way_->currentIndex()) typed[option] = field->text().trimmed().toStdString();
    }
    if ((typed["sensitivity"] + typed["calibration"] + typed["tone"]).empty())
      throw UsageError("Enter the figure above to see what full scale is.");
    if (way_->currentIndex() != tone_way) return typed;

    const auto& measured = models_.readings.of_selection();
    if (!measured || measured->band_dbfs <= floor_db)
      throw UsageError("First drag a box around the calibrator's tone.");
    typed["calibration"] = "0";
    const double tone_db = parse_quantity(typed["tone"], Quantity::level, "The tone's level", 0, 250);
    const double offset_db = LevelScale{Unit::dbfs, parse_calibration(typed)}.offset_db(measured->peak.hz);
    typed["calibration"] = fmt::format("{:.2f}", tone_db - measured->band_dbfs - offset_db);
    return typed;
  }

  void follow() {
    for (const auto& [option, way, field] : fields_) show_row(*form_, field, way == way_->currentIndex());
    for (QWidget* widget : std::initializer_list<QWidget*>{reference_, response_button_, name_})
      widget->setEnabled(way_->currentIndex() != no_way);
    response_button_->setText(response_.empty() ? tr("Flat; add a CSV…")
                                                : tr("%1 points; remove them").arg(std::ranges::count(response_, ':')));
    try {
      const SharedCalibration calibration = parse_calibration(words());
      show_note(result_, calibration ? tr("Full scale is %1 %2 at its peak. A full-scale sine reads %3 dB.")
                                           .arg(signed_number(calibration->offset_db, 1), calibration->unit(),
                                                signed_number(calibration->offset_db - sine_crest_db, 1))
                                     : tr("Levels are relative to full scale."));
    } catch (const UsageError&) {
      show_note(result_, sentence_for(std::current_exception()));
    }
  }

  struct Field {
    const char* option;
    Way way;
    QLineEdit* edit;
  };

  CalibrationModels& models_;
  QDialog* dialog_;
  QFormLayout* form_;
  QComboBox* way_ = nullptr;
  QComboBox* reference_ = nullptr;
  std::vector<Field> fields_;
  QPushButton* response_button_ = nullptr;
  QComboBox* place_ = nullptr;
  QLineEdit* name_ = nullptr;
  QLabel* result_ = note_label();
  std::string response_;
  Task reading_{models_.activities, tr("Reading"), Priority::interactive};
};

}  // namespace

QDialog* make_calibration_dialog(CalibrationModels& models, QWidget* parent,
                                 const std::function<void(const CalibrationChoice&)>& chosen) {
  QDialog* dialog = make_dialog(QObject::tr("Calibration"), parent);
  dialog->layout()->setSizeConstraint(QLayout::SetFixedSize);
  auto* form = new CalibrationForm(models, dialog);
  add_buttons(dialog, QObject::tr("Apply"), QObject::tr("Show all levels this way"), [dialog, form, chosen] {
    const auto choice = form->choice();
    if (!choice) return;
    dialog->accept();
    chosen(*choice);
  });
  return dialog;
}

}  // namespace hopscope
