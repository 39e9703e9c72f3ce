#include "ui/widgets/folding_section.hpp"

#include "ui/widgets/flat_marks.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

class Heading final : public QAbstractButton {
 public:
  explicit Heading(const QString& title) {
    described(this, tr("%1 section").arg(title), {});
    setText(title);
    setCheckable(true);
    setChecked(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    TextSize::follow(this, [this](const QFontMetrics& text) { setFixedHeight(text.height() + 16); });
  }

 private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const QColor ink = palette().color(hasFocus() || underMouse() ? QPalette::Link : QPalette::WindowText);
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(ink);
    painter.drawText(rect().adjusted(margin_px, 0, 0, 0), Qt::AlignVCenter, text());
    flat::chevron(painter, {width() - margin_px - 6.0, height() / 2.0}, isChecked() ? Qt::DownArrow : Qt::RightArrow,
                  palette().color(QPalette::PlaceholderText));
  }
};

}  // namespace

FoldingSection::FoldingSection(const QString& title, QWidget* panel) : heading_(new Heading(title)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading_);
  layout->addWidget(panel);
  layout->addWidget(dividing_line(Qt::Horizontal));
  connect(heading_, &QAbstractButton::toggled, panel, &QWidget::setVisible);
}

}  // namespace hopscope
