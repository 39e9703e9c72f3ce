#include "ui/widgets/flat_style.hpp"

#include <QAbstractSpinBox>
#include <QComboBox>

#include "ui/widgets/flat_marks.hpp"

namespace hopscope {
namespace {

int control_height_px(const QStyleOption& option) { return option.fontMetrics.height() + 10; }

bool is_default_button(const QStyleOption* option) {
  const auto* const button = qstyleoption_cast<const QStyleOptionButton*>(option);
  return button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton) &&
         button->state.testFlag(QStyle::State_Enabled);
}

QColor faint_ink(const QStyleOption& option) { return option.palette.color(QPalette::PlaceholderText); }

void draw_header_section(QPainter& painter, const QStyleOption& option) {
  const QRect& rect = option.rect;
  painter.fillRect(rect, option.palette.window());
  painter.fillRect(rect.right(), rect.top() + 4, 1, rect.height() - 8, option.palette.mid());
}

void draw_menu_title(QPainter& painter, const QStyleOptionMenuItem& item, int text_flags) {
  if (item.state.testFlag(QStyle::State_Selected))
    flat::plate(painter, item.rect, flat::with_alpha(item.palette.color(QPalette::WindowText), 28));
  painter.setPen(item.palette.color(QPalette::WindowText));
  painter.drawText(item.rect, Qt::AlignCenter | text_flags, item.text);
}

}  // namespace

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_SliderLength:
    case PM_SliderThickness:
    case PM_SliderControlThickness: return 12;
    case PM_ScrollBarExtent: return 10;
    case PM_SplitterWidth: return 1;
    case PM_HeaderMargin: return 6;
    case PM_MenuVMargin: return 4;
    case PM_MenuPanelWidth: return 1;
    case PM_MenuBarItemSpacing:
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical: return 0;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const {
  switch (hint) {
    case SH_Slider_AbsoluteSetButtons: return Qt::LeftButton;
    case SH_ComboBox_Popup:
    case SH_UnderlineShortcut:
    case SH_EtchDisabledText:
    case SH_DialogButtonBox_ButtonsHaveIcons: return 0;
    case SH_Table_GridLineColor:
      return option != nullptr ? static_cast<int>(option->palette.window().color().rgba()) : 0;
    default: return QProxyStyle::styleHint(hint, option, widget, data);
  }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
  const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
  if (option == nullptr) return usual;
  const int height = control_height_px(*option);
  switch (type) {
    case CT_PushButton: return {size.width() + 22, height};
    case CT_ToolButton: return {std::max(height, size.width() + 8), std::max(height - 2, size.height() + 8)};
    case CT_MenuBarItem: return {size.width() + 16, height};
    case CT_ComboBox:
    case CT_LineEdit:
    case CT_SpinBox: return {usual.width(), height};
    case CT_HeaderSection: {
      // A sorted column's arrow lies in its margin.
      const auto& header = *qstyleoption_cast<const QStyleOptionHeader*>(option);
      return {header.fontMetrics.horizontalAdvance(header.text) + (header.orientation == Qt::Horizontal ? 24 : 12),
              height - 2};
    }
    case CT_ItemViewItem: return {usual.width(), std::max(usual.height(), height - 2)};
    case CT_MenuItem: return usual.height() < option->fontMetrics.height() ? usual : QSize(usual.width() + 12, height);
    default: return usual;
  }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
  if (control == CC_ComboBox && part == SC_ComboBoxEditField) return option->rect.adjusted(6, 1, -20, -1);
  if (control != CC_ScrollBar) return QProxyStyle::subControlRect(control, option, part, widget);

  // A scroll bar has no buttons: its groove is all of it.
  const auto& bar = *qstyleoption_cast<const QStyleOptionSlider*>(option);
  const bool is_upright = bar.orientation == Qt::Vertical;
  const int length = is_upright ? bar.rect.height() : bar.rect.width();
  const double page_share = bar.pageStep / (1.0 * bar.maximum - bar.minimum + std::max(1, bar.pageStep));
  const int handle = std::min(length, std::max(24, qRound(page_share * length)));
  const int start =
      sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition, length - handle, bar.upsideDown);
  const auto stretch = [&](int from, int to) {
    return is_upright ? QRect(0, from, bar.rect.width(), to - from) : QRect(from, 0, to - from, bar.rect.height());
  };
  switch (part) {
    case SC_ScrollBarGroove: return stretch(0, length);
    case SC_ScrollBarSubPage: return stretch(0, start);
    case SC_ScrollBarSlider: return stretch(start, start + handle);
    case SC_ScrollBarAddPage: return stretch(start + handle, length);
    default: return {};
  }
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  const QPointF centre = QRectF(option->rect).center();
  switch (element) {
    case PE_PanelButtonCommand: return flat::button(*painter, *option, is_default_button(option));
    case PE_PanelButtonTool: return flat::tool_button(*painter, *option);
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck: return flat::check_box(*painter, *option);
    case PE_IndicatorArrowDown: return flat::chevron(*painter, centre, Qt::DownArrow, faint_ink(*option));
    case PE_IndicatorHeaderArrow: {
      const bool is_rising =
          qstyleoption_cast<const QStyleOptionHeader*>(option)->sortIndicator == QStyleOptionHeader::SortDown;
      return flat::chevron(*painter, centre, is_rising ? Qt::UpArrow : Qt::DownArrow,
                           option->palette.color(QPalette::Link));
    }
    case PE_IndicatorArrowRight: return flat::chevron(*painter, centre, Qt::RightArrow, faint_ink(*option));
    case PE_FrameLineEdit:
    case PE_FrameStatusBarItem:
    case PE_PanelStatusBar: return;
    case PE_PanelLineEdit: {
      const QWidget* const owner = widget != nullptr ? widget->parentWidget() : nullptr;
      const auto* const frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
      if (qobject_cast<const QComboBox*>(owner) != nullptr || qobject_cast<const QAbstractSpinBox*>(owner) != nullptr)
        return;
      if (frame != nullptr && frame->lineWidth > 0) return flat::field(*painter, *option);
      return painter->fillRect(option->rect, option->palette.base());
    }
    case PE_FrameFocusRect:
      // Buttons show the focus themselves.
      if (widget != nullptr && widget->inherits("QCheckBox") && option->state.testFlag(State_KeyboardFocusChange))
        flat::plate(*painter, option->rect, Qt::transparent, option->palette.color(QPalette::Link));
      return;
    case PE_Frame:
    case PE_FrameMenu:
    case PE_PanelMenu:
      if (element == PE_PanelMenu) painter->fillRect(option->rect, option->palette.window());
      painter->setPen(option->palette.color(QPalette::Mid));
      return painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    default: return QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  if (const auto* const item = qstyleoption_cast<const QStyleOptionMenuItem*>(option)) {
    if (element == CE_MenuBarItem) return draw_menu_title(*painter, *item, Qt::TextHideMnemonic);
    if (element == CE_MenuItem && item->menuItemType == QStyleOptionMenuItem::Separator)
      return painter->fillRect(8, item->rect.center().y(), item->rect.width() - 16, 1, item->palette.mid());
  }
  if (element == CE_PushButtonLabel && is_default_button(option)) {
    QStyleOptionButton on_accent = *qstyleoption_cast<const QStyleOptionButton*>(option);
    on_accent.palette.setBrush(QPalette::ButtonText, option->palette.base());
    return QProxyStyle::drawControl(element, &on_accent, painter, widget);
  }
  switch (element) {
    case CE_MenuBarEmptyArea: return;
    case CE_HeaderEmptyArea: return painter->fillRect(option->rect, option->palette.window());
    case CE_HeaderSection: return draw_header_section(*painter, *option);
    case CE_HeaderLabel: {
      // The margin is for the sides. Above and below it would cut the tails off letters.
      QStyleOptionHeader header = *qstyleoption_cast<const QStyleOptionHeader*>(option);
      const int margin = pixelMetric(PM_HeaderMargin, option, widget);
      header.rect.adjust(0, -margin, 0, margin);
      return QProxyStyle::drawControl(element, &header, painter, widget);
    }
    case CE_Splitter: return painter->fillRect(option->rect, option->palette.mid());
    case CE_ProgressBarGroove: return flat::plate(*painter, option->rect, option->palette.color(QPalette::Button));
    case CE_ProgressBarContents: {
      const auto& bar = *qstyleoption_cast<const QStyleOptionProgressBar*>(option);
      QRectF done = bar.rect;
      done.setWidth(done.width() * std::max(0, bar.progress) / std::max(1, bar.maximum));
      return flat::plate(*painter, done, bar.palette.color(QPalette::Highlight));
    }
    default: return QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
  if (const auto* const box = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
    if (box->editable) {
      flat::field(*painter, *box);
    } else {
      flat::button(*painter, *box, false);
    }
    return flat::chevron(*painter, {box->rect.right() - 10.0, QRectF(box->rect).center().y()}, Qt::DownArrow,
                         faint_ink(*box));
  }
  const auto* const slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
  if (control == CC_Slider)
    return flat::slider(*painter, *slider, subControlRect(control, option, SC_SliderHandle, widget));
  if (control == CC_ScrollBar) {
    painter->fillRect(option->rect, option->palette.window());
    if (slider->maximum == slider->minimum) return;
    const QRect handle = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
    return flat::plate(*painter, handle,
                       flat::with_alpha(faint_ink(*option), option->state.testFlag(State_MouseOver) ? 170 : 100));
  }
  if (const auto* const button = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
    QStyleOptionToolButton without_arrow = *button;
    without_arrow.features.setFlag(QStyleOptionToolButton::HasMenu, false);
    QProxyStyle::drawComplexControl(control, &without_arrow, painter, widget);
    if (without_arrow.features == button->features) return;
    return flat::chevron(*painter, {button->rect.right() - 8.0, QRectF(button->rect).center().y()}, Qt::DownArrow,
                         faint_ink(*button));
  }
  const auto* const spin_box = qstyleoption_cast<const QStyleOptionSpinBox*>(option);
  if (spin_box != nullptr && spin_box->buttonSymbols == QAbstractSpinBox::NoButtons)
    return flat::field(*painter, *option);
  QProxyStyle::drawComplexControl(control, option, painter, widget);
}

}  // namespace hopscope
