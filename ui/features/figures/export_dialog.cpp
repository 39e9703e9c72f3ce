#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>

#include "ui/features/figures/figure_feature.hpp"
#include "ui/features/figures/page_fields.hpp"
#include "ui/features/figures/panel_list.hpp"
#include "ui/widgets/text_size.hpp"

namespace hopscope {
namespace {

constexpr QSize preview_size(640, 400);

/// The same page at a lower resolution. Throws what the export would.
QImage preview_of(const FigureCommand& command, double pixel_ratio, const api::Call& call) {
  const Scene scene = command.scene();
  const Figure full(scene, command.page);
  Page page = command.page;
  const QSize fitted = page.pixels.scaled(preview_size * pixel_ratio, Qt::KeepAspectRatio).expandedTo({1, 1});
  const double shrink = std::min(1.0, std::max(2.0 * fitted.width() / page.pixels.width(), 48 / page.dpi));
  page.pixels = (page.pixels * shrink).expandedTo({1, 1});
  page.dpi *= shrink;

  Figure figure(scene, page);
  figure.render(call);
  QImage image = figure.image().scaled(fitted, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  image.setDevicePixelRatio(pixel_ratio);
  return image;
}

class ExportDialog final : public QDialog {
 public:
  ExportDialog(const std::vector<PanelCommand>& on_show, FigureModels& models, QWidget* parent, SaveFigure save)
      : QDialog(parent), models_(models), on_save_(std::move(save)) {
    setWindowTitle(tr("Export a figure"));
    setAttribute(Qt::WA_DeleteOnClose);
    const FigureDraft::Figure first = models.draft.with(on_show);
    panels_ = new PanelList(first.command.panels);
    preview_->setFixedSize(preview_size);
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setBackgroundRole(QPalette::Button);
    preview_->setAutoFillBackground(true);

    auto* layout = new QGridLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(preview_, 0, 0);
    layout->addWidget(panels_, 1, 0);
    layout->addWidget(make_panel_buttons(on_show), 2, 0);
    layout->addWidget(make_form(first), 0, 1, 2, 1);
    layout->addWidget(make_last_buttons(), 2, 1);
    save_->setDefault(true);
    save_->setFocus();

    connect(panels_, &PanelList::changed, this, &ExportDialog::follow);
    connect(page_, &PageFields::changed, this, &ExportDialog::follow);
    for (const QCheckBox* box : {has_title_, has_caption_, colour_bar_})
      connect(box, &QCheckBox::toggled, this, &ExportDialog::follow);
    for (const QLineEdit* field : {title_, caption_})
      connect(field, &QLineEdit::textChanged, this, &ExportDialog::follow);
    follow();
  }

 private:
  QWidget* make_form(const FigureDraft::Figure& first) {
    const FigureCommand& command = first.command;
    auto* fields = new QWidget;
    fields->setFixedWidth(TextSize::px(380));
    QFormLayout& form = *form_on(fields);
    page_ = new PageFields(form, command.page, first.unit);
    colour_bar_->setChecked(command.colour_bar);
    add_row(form, {}, colour_bar_);

    const auto add_words = [&](QCheckBox* is_shown, QLineEdit* field, const std::optional<std::string>& words,
                               const QString& usual) {
      is_shown->setChecked(words != "");
      field->setText(QString::fromStdString(words.value_or("")));
      field->setPlaceholderText(usual);
      form.addRow(is_shown, field);
    };
    add_words(has_title_, title_, command.title, tr("The recording's name"));
    add_words(has_caption_, caption_, command.caption, tr("The settings"));
    form.addRow(note_);
    arrangement_ = command.arrangement;
    return fields;
  }

  QWidget* make_panel_buttons(const std::vector<PanelCommand>& on_show) {
    QPushButton* const add = button(tr("Add a panel…"), tr("Keep these, and go back for another view or file"), [this] {
      models_.draft.collect(current());
      accept();
      models_.messages.remark(tr("Go to the next view or file, and press Export again."));
    });
    const auto arranging = [this](const QString& text, Arrangement arrangement) {
      return tab_button(text, tr("How the panels stand"), [this, arrangement] {
        arrangement_ = arrangement;
        follow();
      });
    };
    in_row_ = arranging(tr("In a row"), Arrangement::row);
    in_column_ = arranging(tr("In a column"), Arrangement::column);
    anew_ = button(tr("Start anew"), tr("Drop the panels that are not on the screen"), [this, on_show] {
      models_.draft.drop_panels();
      panels_->set_panels(on_show);
    });
    copy_ = button(tr("Copy as command"), tr("Copy the line that makes this figure"), [this] {
      QGuiApplication::clipboard()->setText(QString::fromStdString(current().command.line("figure.png")));
      show_note(note_, tr("The command is on the clipboard."));
    });
    QWidget* const row = control_row({add, in_row_, in_column_, anew_, nullptr, copy_});
    row->layout()->setContentsMargins({});
    return row;
  }

  QWidget* make_last_buttons() {
    save_ = button(tr("Save…"), tr("Choose a name, and PNG, SVG or PDF"), [this] {
      const FigureDraft::Figure chosen = current();
      models_.draft.finish(chosen);
      accept();
      on_save_(chosen.command);
    });
    QWidget* const row = side_by_side({button(tr("Cancel"), tr("Export nothing"), [this] { reject(); }), save_});
    row->layout()->setContentsMargins(margin_px, 0, margin_px, 0);
    return row;
  }

  FigureDraft::Figure current() const {
    const auto words_of = [](const QCheckBox* is_shown, const QLineEdit* field) -> std::optional<std::string> {
      if (!is_shown->isChecked()) return "";
      return field->text().isEmpty() ? std::nullopt : std::optional(field->text().toStdString());
    };
    return {.command = {.panels = panels_->panels(),
                        .page = page_->page(),
                        .arrangement = arrangement_,
                        .title = words_of(has_title_, title_),
                        .caption = words_of(has_caption_, caption_),
                        .colour_bar = colour_bar_->isChecked()},
            .unit = page_->unit()};
  }

  void follow() {
    const FigureCommand command = current().command;
    for (QWidget* const control : std::initializer_list<QWidget*>{in_row_, in_column_, anew_})
      control->setVisible(command.panels.size() > 1);
    in_row_->setChecked(arrangement_ == Arrangement::row);
    in_column_->setChecked(arrangement_ == Arrangement::column);
    title_->setEnabled(has_title_->isChecked());
    caption_->setEnabled(has_caption_->isChecked());
    copy_->setEnabled(command.has_line());

    const auto report = [this](const QString& text, bool can_save) {
      (can_save ? show_note : show_error)(note_, text);
      save_->setEnabled(can_save);
    };
    task_.run([command, ratio = devicePixelRatioF(),
               &engine = models_.engine](const JobControl& job) { return preview_of(command, ratio, job.on(engine)); },
              [this, pixels = command.page.pixels, report](const QImage& image) {
                preview_->setPixmap(QPixmap::fromImage(image));
                report(tr("%1 × %2 pixels").arg(pixels.width()).arg(pixels.height()), true);
              },
              [report](const std::exception_ptr& error) { report(sentence_for(error), is_cancellation(error)); });
  }

  FigureModels& models_;
  SaveFigure on_save_;
  Arrangement arrangement_ = Arrangement::row;
  PanelList* panels_ = nullptr;
  PageFields* page_ = nullptr;
  QCheckBox* has_title_ = described(new QCheckBox(tr("Title")), tr("Show a title"), tr("Above the picture"));
  QLineEdit* title_ = described(new QLineEdit, tr("Title"), tr("Your own words in place of the name"));
  QCheckBox* has_caption_ =
      described(new QCheckBox(tr("Caption")), tr("Show a caption"), tr("A line under or beside the title"));
  QLineEdit* caption_ = described(new QLineEdit, tr("Caption"), tr("Your own words in place of the settings"));
  QCheckBox* colour_bar_ = described(new QCheckBox(tr("Colour bar")), tr("Colour bar"), tr("Show the scale of levels"));
  QLabel* note_ = note_label();
  QLabel* preview_ = described(new QLabel, tr("Preview"), tr("The figure, scaled to fit"));
  QToolButton* in_row_ = nullptr;
  QToolButton* in_column_ = nullptr;
  QPushButton* anew_ = nullptr;
  QPushButton* copy_ = nullptr;
  QPushButton* save_ = nullptr;
  Task task_{models_.activities, tr("Previewing"), Priority::ordinary};
};

}  // namespace

QDialog* make_export_dialog(const std::vector<PanelCommand>& on_show, FigureModels& models, QWidget* parent,
                            const SaveFigure& save) {
  return new ExportDialog(on_show, models, parent, save);
}

}  // namespace hopscope
