#include "ui/features/figures/page_fields.hpp"

#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

struct UsualPage {
  const char* name;
  const char* tip;
  QSizeF size;
  LengthUnit unit;
  double dpi;
};
constexpr auto usual_pages = std::to_array<UsualPage>({
    {"Screen", "1600 × 900 pixels", {1600, 900}, LengthUnit::px, 96},
    {"Slide", "1920 × 1080 pixels, with large text", {1920, 1080}, LengthUnit::px, 192},
    {"Column", "One column of a journal: 8.5 cm at 300 dpi", {8.5, 6}, LengthUnit::cm, 300},
    {"Page", "The width of a journal's page: 18 cm at 300 dpi", {18, 8}, LengthUnit::cm, 300},
});

}  // namespace

PageFields::PageFields(QFormLayout& form, const Page& page, LengthUnit unit)
    : QObject(&form),
      unit_(unit),
      width_(number_box(tr("Width"), tr("Of the whole image"), 0, limits::max_image_side_px, 0, "")),
      height_(number_box(tr("Height"), tr("Of the whole image"), 0, limits::max_image_side_px, 0, "")),
      unit_box_(choice_box(tr("Unit of length"), tr("Pixels, or a size on paper"), {"px", "cm", "in"})),
      dpi_(number_box(tr("Resolution"), tr("Text keeps its size on paper, so it grows with this"), Page::min_dpi,
                      Page::max_dpi, 0, " dpi")),
      font_(number_box(tr("Font size"), tr("Of all text; 0 lets the page's width decide"), 0, Page::max_font_pt, 1,
                       " pt")),
      theme_(enum_box<Theme>(tr("Theme"), tr("The colour of the paper"))),
      bare_(described(new QCheckBox(tr("Picture only")), tr("Picture only"), tr("Leave out axes and margins"))) {
  dpi_->setValue(page.dpi);
  show_size(QSizeF(page.pixels) / pixels_per(unit), unit);
  font_->setSpecialValueText(tr("automatic"));
  font_->setValue(page.font_pt.value_or(0));
  theme_->setCurrentIndex(static_cast<int>(page.theme));
  bare_->setChecked(page.bare);

  add_row(form, tr("Made for"), make_usual_pages());
  add_row(form, tr("Size"), side_by_side({width_, height_, unit_box_}));
  add_row(form, tr("Resolution"), dpi_);
  add_row(form, tr("Font size"), font_);
  add_row(form, tr("Paper"), theme_);
  add_row(form, {}, bare_);

  for (const QDoubleSpinBox* box : {width_, height_, dpi_, font_})
    connect(box, &QDoubleSpinBox::valueChanged, this, &PageFields::tell_of_change);
  connect(theme_, &QComboBox::currentIndexChanged, this, &PageFields::changed);
  connect(bare_, &QCheckBox::toggled, this, &PageFields::changed);
  connect(unit_box_, &QComboBox::currentIndexChanged, this, [this](int index) {
    const auto chosen = static_cast<LengthUnit>(index);
    show_size(QSizeF(this->page().pixels) / pixels_per(chosen), chosen);
    tell_of_change();
  });
  tell_of_change();
}

QWidget* PageFields::make_usual_pages() {
  QWidget* const row = side_by_side({});
  row->layout()->setSpacing(2);
  for (const UsualPage& usual : usual_pages) {
    row->layout()->addWidget(usual_.emplace_back(tab_button(tr(usual.name), tr(usual.tip), [this, usual] {
      show_value(dpi_, usual.dpi);
      show_size(usual.size, usual.unit);
      tell_of_change();
    })));
  }
  return row;
}

void PageFields::show_size(QSizeF size, LengthUnit unit) {
  unit_ = unit;
  const QSignalBlocker quiet(unit_box_);
  unit_box_->setCurrentIndex(static_cast<int>(unit));
  for (const auto& [box, length] : {std::pair{width_, size.width()}, {height_, size.height()}}) {
    const QSignalBlocker blocker(box);
    box->setDecimals(unit == LengthUnit::px ? 0 : 2);
    box->setValue(length);
  }
}

double PageFields::pixels_per(LengthUnit unit) const {
  return std::array{1.0, dpi_->value() / 2.54, dpi_->value()}.at(static_cast<std::size_t>(unit));
}

void PageFields::tell_of_change() {
  for (std::size_t index = 0; index < usual_.size(); ++index) {
    const UsualPage& usual = usual_pages.at(index);
    usual_[index]->setChecked(usual.unit == unit_ && usual.size.width() == width_->value() &&
                              usual.dpi == dpi_->value());
  }
  Q_EMIT changed();
}

Page PageFields::page() const {
  Page page{.pixels = (QSizeF(width_->value(), height_->value()) * pixels_per(unit_)).toSize(),
            .dpi = dpi_->value(),
            .theme = static_cast<Theme>(theme_->currentIndex()),
            .bare = bare_->isChecked()};
  if (font_->value() > 0) page.font_pt = std::max(Page::min_font_pt, font_->value());
  return page;
}

}  // namespace hopscope
