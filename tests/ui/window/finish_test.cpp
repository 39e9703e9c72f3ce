// Every panel and dialog on a small screen, in both themes.

#include <QAbstractButton>
#include <QAccessible>
#include <QCheckBox>
#include <QHeaderView>
#include <QScrollArea>
#include <QTextEdit>

#include "tests/ui/window_test.hpp"
#include "ui/figure/hit_marks.hpp"
#include "ui/figure/ink.hpp"
#include "ui/shell/input_dialogs.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/theme.hpp"

namespace hopscope::test {
namespace {

/// As WCAG 2 defines it.
double contrast_ratio(const QColor& a, const QColor& b) {
  const auto luminance = [](const QColor& colour) {
    const auto linear = [](double part) {
      return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF()) + 0.05;
  };
  return std::max(luminance(a), luminance(b)) / std::min(luminance(a), luminance(b));
}

/// Nothing for a widget without text of its own.
std::optional<QString> text_of(const QWidget& widget) {
  if (const auto* label = qobject_cast<const QLabel*>(&widget)) return label->text();
  if (const auto* field = qobject_cast<const QLineEdit*>(&widget)) return field->text();
  if (const auto* box = qobject_cast<const QComboBox*>(&widget)) return box->currentText();
  if (widget.inherits("QPushButton") || widget.inherits("QCheckBox"))
    return qobject_cast<const QAbstractButton*>(&widget)->text();
  return std::nullopt;
}

class Finish : public WindowTest, public testing::WithParamInterface<Theme> {
 protected:
  static void expect_whole(const QWidget& widget, const QString& text) {
    const auto* label = qobject_cast<const QLabel*>(&widget);
    if (label != nullptr && label->wordWrap()) {
      EXPECT_GE(widget.height(), label->heightForWidth(widget.width()));
    } else if (label != nullptr && label->textFormat() == Qt::RichText) {
      EXPECT_EQ(widget.size().expandedTo(label->minimumSizeHint()), widget.size());
    } else if (widget.parentWidget()->inherits("QAbstractSpinBox") || !widget.inherits("QLineEdit")) {
      const int arrow_px = widget.inherits("QComboBox") ? 22 : 0;
      EXPECT_GE(widget.width(), widget.fontMetrics().size(0, text).width() + arrow_px);
      EXPECT_GE(widget.height(), widget.fontMetrics().size(0, text).height());
    }

    // Only scrolling up and down may hide a part.
    for (const QWidget* around = widget.parentWidget(); around != nullptr && !around->inherits("QMainWindow");
         around = around->parentWidget()) {
      const QRect rect(widget.mapTo(around, QPoint()), widget.size());
      EXPECT_TRUE(rect.left() >= 0 && rect.right() < around->width());
      if (around->parentWidget() != nullptr && around->parentWidget()->inherits("QScrollArea")) break;
      EXPECT_TRUE(rect.top() >= 0 && rect.bottom() < around->height());
      if (around->isWindow()) break;
    }
  }

  static void expect_legible(const QWidget& widget) {
    const QPalette& palette = widget.palette();
    const bool is_button = widget.inherits("QPushButton") || widget.inherits("QComboBox");
    const QColor ground = palette.color(is_button ? QPalette::Button
                                                  : (widget.inherits("QLineEdit") ? QPalette::Base : QPalette::Window));
    EXPECT_GE(contrast_ratio(palette.color(widget.foregroundRole()), ground), 4.5);
  }

  int check(QWidget& top) {
    settle();
    EXPECT_TRUE(QSize(1366, 768).expandedTo(top.size()) == QSize(1366, 768)) << top.windowTitle().toStdString();
    int checked = 0;
    for (const QWidget* widget : top.findChildren<QWidget*>()) {
      const auto text = text_of(*widget);
      if (!text || text->isEmpty() || widget->window() != &top || widget->visibleRegion().isEmpty()) continue;
      SCOPED_TRACE(widget->accessibleName().toStdString() + ": " + text->toStdString());
      expect_whole(*widget, *text);
      if (widget->isEnabled()) expect_legible(*widget);
      ++checked;
    }
    for (const auto* text : top.findChildren<QTextEdit*>()) {
      if (text->isVisible()) {
        EXPECT_LE(text->document()->size().width(), text->viewport()->width()) << text->accessibleName().toStdString();
      }
    }
    return checked;
  }

  /// Goes round with Tab, which must come by every control.
  static void expect_named_and_reachable(QWidget& top) {
    std::set<const QWidget*> reached;
    for (int presses = 0; presses < 150; ++presses) {
      reached.insert(top.focusWidget());
      QTest::keyClick(top.focusWidget() != nullptr ? top.focusWidget() : &top, Qt::Key_Tab);
    }
    for (QWidget* widget : top.findChildren<QWidget*>()) {
      const auto is_a = [&](const char* kind) { return widget->inherits(kind); };
      const bool is_control = std::ranges::any_of(std::array{"QAbstractButton", "QAbstractSlider", "QAbstractSpinBox",
                                                             "QComboBox", "QLineEdit", "QTableView", "QTextEdit"},
                                                  is_a);
      const QWidget* parent = widget->parentWidget();
      const bool is_a_part = is_a("QScrollBar") || widget->objectName().startsWith("qt_") ||
                             parent->inherits("QComboBox") || parent->inherits("QTableView") ||
                             parent->inherits("QTabBar");
      if (!is_control || is_a_part || widget->window() != &top || !widget->isEnabled() ||
          widget->visibleRegion().isEmpty())
        continue;
      EXPECT_NE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name), QString())
          << widget->metaObject()->className();
      EXPECT_TRUE(reached.contains(widget)) << widget->accessibleName().toStdString();
    }
  }

  void TearDown() override {
    TextSize::set_zoom(1);
    WindowTest::TearDown();
  }
};

TEST_P(Finish, NoControlIsClippedAndNoTextIsFaint) {
  window().resize(1366, 768);
  apply_theme(GetParam(), pictures());
  EXPECT_GE(check(window()), 4);
  const QPalette palette = QApplication::palette();
  EXPECT_GE(contrast_ratio(palette.color(QPalette::HighlightedText), palette.color(QPalette::Highlight)), 4.5);
  for (const QColor& ink : {pictures().style().ink, pictures().style().faint_ink, pictures().style().accent})
    EXPECT_GE(contrast_ratio(ink, pictures().style().paper), 4.5);

  open({scratch.write("bats.wav", wav16(noise(800'000), 384000, 2))});
  workspace().change(set_analysis, Analysis{Window::of(WindowType::chebyshev), 65536});
  context().messages.warn(QString("A warning."));
  for (int panel = 3; panel <= 10; ++panel) {
    key(QKeySequence(QString("Ctrl+%1").arg(panel % 10)));
    EXPECT_GT(check(window()), 15) << panel;
    workspace().change(select_box,
                       panel % 2 == 0 ? std::optional(Selection{{0.1, 0.9, 20000, 120000}, {}}) : std::nullopt);
    check(window());
  }

  workspace().change(select_box, Selection{{0.1, 0.2, 20000, 120000}, {}});
  key(QKeySequence("Ctrl+F"));
  EXPECT_GT(check(window()), 20);
  context().tiers.add_tier("words", false);
  key(QKeySequence("Shift+P"));
  EXPECT_GT(check(window()), 20);

  for (const char* keys :
       {"Ctrl+E", "S", "Ctrl+P", "Shift+K", "F1", "Shift+T", "Shift+C", "Ctrl+Shift+F", "Ctrl+Shift+B", "Ctrl+G"}) {
    canvas().setFocus();
    press(QKeySequence(keys));
    ASSERT_TRUE(wait_until([&] { return dialog() != nullptr; })) << keys;
    check(*dialog());
    activate(*dialog());
    expect_named_and_reachable(*dialog());
    dialog()->reject();
    activate(window());
  }
  for (QDialog* other :
       {make_raw_dialog(&window(), {}), ask_question(&window(), "Really?", "It is a test.", {{"Yes", "Do it", {}}})}) {
    other->show();
    EXPECT_GE(check(*other), 3);
    other->reject();
    activate(window());
  }
  key(QKeySequence("Ctrl+D"));
  check(window());
}

TEST_P(Finish, LargeTextFitsAndEveryControlIsReachedByTab) {
  window().resize(1366, 768);
  apply_theme(GetParam(), pictures());
  open({tone_file()});
  const int usual_px = control<QLabel>("Position")->fontMetrics().height();
  key(QKeySequence("Ctrl+Shift+T"));
  EXPECT_GT(control<QLabel>("Position")->fontMetrics().height(), 1.25 * usual_px);
  EXPECT_GT(pictures().style().scale, 1.25 * canvas().devicePixelRatioF());

  workspace().change(set_analysis, Analysis{Window::of(WindowType::kaiser)});
  for (const int panel : {3, 5, 6, 7, 8, 9, 0, 2}) {
    key(QKeySequence(QString("Ctrl+%1").arg(panel)));
    check(window());
    expect_named_and_reachable(window());
  }
}

TEST(HitMarks, StandOutOnAnyGrey) {
  const Style style = Style::of(Theme::light, 1);
  for (int grey = 0; grey <= 255; grey += 15) {
    const QColor ground(grey, grey, grey);
    QImage image(8, 8, QImage::Format_RGB32);
    image.fill(ground);
    QPainter painter(&image);
    Ink(painter, style).fill_edged({QRect(2, 2, 4, 4)}, image.rect(), hit_colour);
    EXPECT_GE(contrast_ratio(image.pixelColor(2, 3), image.pixelColor(1, 3)), 3) << grey;
    EXPECT_EQ(image.pixelColor(0, 3), ground);
  }
}

INSTANTIATE_TEST_SUITE_P(Themes, Finish, testing::Values(Theme::dark, Theme::light));

}  // namespace
}  // namespace hopscope::test
