#pragma once

#include <QObject>
#include <exception>

#include "engine/base/errors.hpp"

namespace hopscope {

/// What the window has to tell the user. Anything on the GUI thread may speak; the banner and the status bar listen.
class Messages : public QObject {
  Q_OBJECT
 public:
  /// Something that went wrong, or was left out. It stays until it is dismissed.
  void warn(const QString& sentence) { Q_EMIT warned(sentence); }
  void warn(const Warnings& sentences);
  void report(const std::exception_ptr& error);
  /// News that needs no answer, and passes by itself.
  void remark(const QString& sentence) { Q_EMIT remarked(sentence); }
  /// Takes back a warning that no longer holds.
  void retract(const QString& sentence) { Q_EMIT retracted(sentence); }
  /// Takes back the warnings so far.
  void clear() { Q_EMIT cleared(); }

 Q_SIGNALS:
  void warned(const QString& sentence);
  void remarked(const QString& sentence);
  void retracted(const QString& sentence);
  void cleared();
};

/// Any error as a sentence in the window's words, which name settings as its controls do and not by their flags.
QString sentence_for(const std::exception_ptr& error);

bool is_cancellation(const std::exception_ptr& error);

}  // namespace hopscope
