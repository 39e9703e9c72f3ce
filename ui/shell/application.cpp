#include "ui/shell/application.hpp"

namespace hopscope {

bool Application::notify(QObject* receiver, QEvent* event) {
  try {
    return QApplication::notify(receiver, event);
  } catch (...) {
    const auto report = [this, error = std::current_exception()] { Q_EMIT exception_caught(error); };
    QMetaObject::invokeMethod(this, report, Qt::QueuedConnection);
    return true;
  }
}

}  // namespace hopscope
