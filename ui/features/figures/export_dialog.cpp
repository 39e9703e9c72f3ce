#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>

#include "engine/base/limits.hpp"
#include "engine/picture/layers.hpp"
#include "ui/features/figures/figure_feature.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr QSize preview_size(640, 400);

class ExportDialog final : public QDialog {
 public:
  ExportDialog(const ExportPlan& plan, FigureModels& models, QWidget* parent,
               const std::function<void(const ExportPlan&)>& save)
      : QDialog(parent), plan_(plan), models_(models) {
    setWindowTitle(tr("Export a figure"));
    setAttribute(Qt::WA_DeleteOnClose);
    const Page& page = plan.command.page;
    width_->setValue(page.pixels.width());
    height_->setValue(page.pixels.height());
    dpi_->setValue(page.dpi);
    theme_->setCurrentIndex(static_cast<int>(page.theme));
    bare_->setChecked(page.bare);
    title_->setText(display_text(plan.scene.title));
    caption_->setPlaceholderText(tr("The settings"));
    has_caption_->setChecked(true);
    colour_bar_->setChecked(true);
    font_->setSpecialValueText(tr("automatic"));
    font_->setValue(page.font_pt.value_or(0));
    save_ = button(tr("Save…"), tr("Choose a name, and PNG, SVG or PDF"), [this, save] {
      const ExportPlan chosen = current();
      accept();
      save(chosen);
    });
    lay_out();
    for (QDoubleSpinBox* box : {width_, height_, dpi_, font_})
      connect(box, &QDoubleSpinBox::valueChanged, this, [this] { preview(); });
    connect(unit_, &QComboBox::currentIndexChanged, this, [this](int unit) { convert_to(unit); });
    connect(theme_, &QComboBox::currentIndexChanged, this, [this] { preview(); });
    for (QCheckBox* box : {bare_, has_caption_, colour_bar_})
      connect(box, &QCheckBox::toggled, this, [this] { preview(); });
    connect(has_caption_, &QCheckBox::toggled, caption_, &QWidget::setEnabled);
    for (QLineEdit* field : {title_, caption_}) connect(field, &QLineEdit::textChanged, this, [this] { preview(); });
    preview();
  }

 private:
  void lay_out() {
    auto* fields = new QWidget;
    fields->setFixedWidth(TextSize::px(340));
    QFormLayout* form = form_on(fields);
    form->addRow(tr("Size"), side_by_side({width_, height_, unit_}));
    form->addRow(tr("Resolution"), dpi_);
    form->addRow(tr("Theme"), theme_);
    form->addRow(tr("Title"), title_);
    form->addRow(has_caption_, caption_);
    add_pane_captions(*form);
    form->addRow(tr("Font size"), font_);
    form->addRow(QString(), colour_bar_);
    form->addRow(QString(), bare_);
    form->addRow(note_);
    QPushButton* copy =
        button(tr("Copy as command"), tr("Copy the 'hopscope render' line that makes this figure"), [this] {
          QGuiApplication::clipboard()->setText(QString::fromStdString(current().command.line("figure.png")));
          show_note(note_, tr("The command is on the clipboard."));
        });
    copy->setEnabled(plan_.has_command());
    form->addRow(copy);
    form->addRow(side_by_side({button(tr("Cancel"), tr("Export nothing"), [this] { reject(); }), save_}));
    save_->setDefault(true);
    preview_->setFixedSize(preview_size);
    preview_->setAlignment(Qt::AlignCenter);
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(preview_);
    layout->addWidget(fields);
  }

  void add_pane_captions(QFormLayout& form) {
    if (!plan_.scene.panes.front().caption_has_settings) return;
    for (const Pane& pane : plan_.scene.panes) {
      const QString name = tr("Over %1").arg(display_text(pane.caption).section("   ", 0, 0));
      auto* field = described(new QLineEdit, name, tr("Your own words over this panel"));
      field->setPlaceholderText(tr("Its settings"));
      connect(field, &QLineEdit::textChanged, this, [this] { preview(); });
      form.addRow(name, pane_captions_.emplace_back(field));
    }
  }

  double pixels_per(int unit) const { return std::array{1.0, dpi_->value() / 2.54, dpi_->value()}.at(unit); }

  void convert_to(int unit) {
    for (QDoubleSpinBox* box : {width_, height_}) {
      const QSignalBlocker blocker(box);
      const double pixels = box->value() * pixels_per(shown_unit_);
      box->setDecimals(unit == 0 ? 0 : 2);
      box->setValue(pixels / pixels_per(unit));
    }
    shown_unit_ = unit;
    preview();
  }

  ExportPlan current() const {
    ExportPlan plan = plan_;
    const auto pixels = [&](const QDoubleSpinBox* box) { return qRound(box->value() * pixels_per(shown_unit_)); };
    plan.command.page = {{pixels(width_), pixels(height_)},
                         dpi_->value(),
                         static_cast<Theme>(theme_->currentIndex()),
                         bare_->isChecked()};
    if (title_->text() != display_text(plan_.scene.title))
      plan.command.title = plan.scene.title = title_->text().toStdString();
    if (!has_caption_->isChecked() || !caption_->text().isEmpty())
      plan.command.caption = plan.scene.caption = has_caption_->isChecked() ? caption_->text().toStdString() : "";
    for (std::size_t index = 0; index < pane_captions_.size(); ++index) {
      plan.scene.panes[index].own_caption = pane_captions_[index]->text().toStdString();
    }
    plan.command.colour_bar = plan.scene.has_colour_bar = colour_bar_->isChecked();
    if (font_->value() > 0) plan.command.page.font_pt = std::max(Page::min_font_pt, font_->value());
    return plan;
  }

  /// The same page at a lower resolution.
  void preview() {
    const ExportPlan plan = current();
    const QSize pixels = plan.command.page.pixels;
    const double ratio = devicePixelRatioF();
    const auto work = [&engine = models_.engine, plan, pixels, ratio](const JobControl& job) {
      const Figure full(plan.scene, plan.command.page);  // Refuses what the export would.
      Page page = plan.command.page;
      const QSize fitted = pixels.scaled(preview_size * ratio, Qt::KeepAspectRatio).expandedTo({1, 1});
      const double shrink = std::min(1.0, std::max(2.0 * fitted.width() / pixels.width(), 48 / page.dpi));
      page.pixels = (pixels * shrink).expandedTo({1, 1});
      page.dpi *= shrink;
      Figure figure(plan.scene, page);
      figure.render(job.on(engine));
      QImage image = figure.image().scaled(fitted, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
      image.setDevicePixelRatio(ratio);
      return image;
    };
    const auto report = [this](const QString& text, bool can_save) {
      (can_save ? show_note : show_error)(note_, text);
      save_->setEnabled(can_save);
    };
    task_.run(
        work,
        [this, pixels, report](const QImage& image) {
          preview_->setPixmap(QPixmap::fromImage(image));
          report(tr("%1 × %2 pixels").arg(pixels.width()).arg(pixels.height()), true);
        },
        [report](const std::exception_ptr& error) { report(sentence_for(error), is_cancellation(error)); });
  }

  ExportPlan plan_;
  FigureModels& models_;
  int shown_unit_ = 0;
  QDoubleSpinBox* width_ = number_box(tr("Width"), tr("Of the whole image"), 0, limits::max_image_side_px, 0, "");
  QDoubleSpinBox* height_ = number_box(tr("Height"), tr("Of the whole image"), 0, limits::max_image_side_px, 0, "");
  QComboBox* unit_ = choice_box(tr("Unit of length"), tr("Pixels, or a size on paper"), {"px", "cm", "in"});
  QDoubleSpinBox* dpi_ = number_box(tr("Resolution"), tr("Text keeps its size on paper, so it grows with this"),
                                    Page::min_dpi, Page::max_dpi, 0, " dpi");
  QComboBox* theme_ = enum_box<Theme>(tr("Theme"), tr("The colour of the paper"));
  QLineEdit* title_ = described(new QLineEdit, tr("Title"), tr("Shown above the picture; may be empty"));
  QCheckBox* bare_ = described(new QCheckBox(tr("Picture only")), tr("Picture only"), tr("Leave out axes and margins"));
  QCheckBox* has_caption_ =
      described(new QCheckBox(tr("Caption")), tr("Show a caption"), tr("A line under or beside the title"));
  QLineEdit* caption_ = described(new QLineEdit, tr("Caption"), tr("Your own words in place of the settings"));
  QDoubleSpinBox* font_ =
      number_box(tr("Font size"), tr("Of all text; 0 lets the page's width decide"), 0, Page::max_font_pt, 1, " pt");
  QCheckBox* colour_bar_ = described(new QCheckBox(tr("Colour bar")), tr("Colour bar"), tr("Show the scale of levels"));
  std::vector<QLineEdit*> pane_captions_;
  QLabel* note_ = note_label();
  QLabel* preview_ = described(new QLabel, tr("Preview"), tr("The figure, scaled to fit"));
  QPushButton* save_ = nullptr;
  Task task_{models_.activities, tr("Previewing"), Priority::ordinary};
};

}  // namespace

QDialog* make_export_dialog(const ExportPlan& plan, FigureModels& models, QWidget* parent,
                            const std::function<void(const ExportPlan&)>& save) {
  return new ExportDialog(plan, models, parent, save);
}

}  // namespace hopscope
