#pragma once

#include <QApplication>
#include <exception>

namespace hopscope {

/// Lets no exception leave an event handler. Qt would end the program, and with it any live capture or unsaved edit.
class Application : public QApplication {
  Q_OBJECT
 public:
  Application(int& argc, char** argv);

  bool notify(QObject* receiver, QEvent* event) override;

 Q_SIGNALS:
  /// On the GUI thread. Each one is a fault in the program, since handlers are meant to report their own errors.
  void exception_caught(const std::exception_ptr& error);
};

}  // namespace hopscope
