#include "ui/shell/application.hpp"

#include "ui/figure/style.hpp"

namespace hopscope {

Application::Application(int& argc, char** argv) : QApplication(argc, argv) { add_bundled_fonts(); }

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
