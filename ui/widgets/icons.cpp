#include "ui/widgets/icons.hpp"

#include <QFile>
#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace hopscope {
namespace {

class ThemedIconEngine final : public QIconEngine {
 public:
  explicit ThemedIconEngine(QByteArray svg) : svg_(std::move(svg)) {}

  QIconEngine* clone() const override { return new ThemedIconEngine(svg_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const QColor colour = QGuiApplication::palette().color(
        mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
        state == QIcon::On && mode != QIcon::Disabled ? QPalette::Link : QPalette::ButtonText);
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap drawn(size);
    drawn.fill(Qt::transparent);
    QPainter painter(&drawn);
    paint(&painter, drawn.rect(), mode, state);
    painter.end();
    return drawn;
  }

 private:
  QByteArray svg_;
};

}  // namespace

QIcon themed_icon(const char* name) {
  QFile file(QString(":/icons/%1.svg").arg(name));
  return QIcon(new ThemedIconEngine(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()));
}

}  // namespace hopscope
