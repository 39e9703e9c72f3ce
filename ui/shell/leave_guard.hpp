#pragma once

#include <QDialog>
#include <QPointer>

#include "ui/shell/live_input.hpp"
#include "ui/shell/saver.hpp"
#include "ui/shell/shell_models.hpp"

namespace hopscope {

/// Stands before everything that would drop a live capture, or labels or notes that could not be saved, and asks: save,
/// discard or cancel. It first lets a save that is under way finish. Nothing here blocks, and a new request replaces
/// one that is still waiting. Where nothing would be lost, `proceed` runs before the call returns.
class LeaveGuard : public QObject {
  Q_OBJECT
 public:
  using Proceed = std::function<void()>;

  LeaveGuard(ShellModels& models, Saver& saver, LiveInput& live, QWidget& window);

  /// Before the active side's input gives way to another.
  void before_replacing(const Proceed& proceed);
  /// Makes a change that may drop a side.
  void change(const std::function<void(ViewState&)>& edit);
  /// This also waits for exports, and stays if one of them fails.
  void before_quitting(const Proceed& proceed);
  /// Whether before_quitting would have anything to wait for or to ask.
  bool holds_up_quitting();
  /// Whether something will go on by itself, once a save has ended.
  bool is_waiting() const { return request_ && request_->is_waiting; }

 Q_SIGNALS:
  /// Before it looks for what would be lost. Whoever holds back changes for a while should hand them in now.
  void about_to_check();

 private:
  struct Request {
    std::function<void(ViewState&)> outcome;  ///< What `proceed` will come to, as far as the inputs go.
    Proceed proceed;
    bool is_quitting = false;
    std::vector<std::weak_ptr<const Recording>> discarded = {};
    bool is_waiting = false;  ///< For the labels or the saver, as opposed to the user.
  };

  void start(Request request);
  /// Deals with the next thing that stands in the way, or proceeds.
  void go_on();
  void finish_typing();

  ViewState outcome_of(const Request& request) const;
  OpenDocument* unsaved_document(const Request& request) const;
  std::shared_ptr<const Recording> unsaved_capture(const Request& request) const;
  void ask_about_notes();
  void ask_about_labels(OpenDocument* document);
  void ask_about_capture(const std::shared_ptr<const Recording>& capture);
  /// Wraps a later step, so that it does nothing once another request has taken over.
  Proceed while_current(const Proceed& step);

  ShellModels& models_;
  Saver& saver_;
  LiveInput& live_;
  QWidget& window_;
  std::shared_ptr<Request> request_;
  QPointer<QDialog> question_;
};

}  // namespace hopscope
