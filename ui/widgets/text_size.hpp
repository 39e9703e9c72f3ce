#pragma once

#include <QFontMetrics>
#include <QObject>
#include <functional>

namespace hopscope {

/// How large the interface's text is. Layouts follow it by themselves; fixed sizes and fonts use `follow`.
class TextSize : public QObject {
  Q_OBJECT
 public:
  /// Times the desktop's size, for a projector.
  static constexpr double large_zoom = 1.35;

  static void set_zoom(double zoom);
  static double zoom() { return instance().zoom_; }
  /// A length that was chosen for the desktop's text.
  static int px(double usual_px) { return qRound(usual_px * zoom()); }
  /// Calls `fit` now, and after each change for as long as `receiver` lives.
  static void follow(const QObject* receiver, const std::function<void(const QFontMetrics& metrics)>& fit);

 Q_SIGNALS:
  void changed();

 private:
  static TextSize& instance();

  double zoom_ = 1;
};

/// The interface's font, this many times as large.
QFont scaled_font(double factor);

}  // namespace hopscope
