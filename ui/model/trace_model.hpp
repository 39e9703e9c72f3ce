#pragma once

#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Keeps the waveforms up to date: those of the panes' rows, and the overview of the whole recording.
class TraceModel : public QObject {
  Q_OBJECT
 public:
  TraceModel(const Workspace& workspace, const PictureModel& pictures, Activities& activities);

  /// While it is hidden, the recording is not read for it.
  void show_overview(bool shown);
  bool shows_overview() const { return shows_overview_; }

  /// The latest ones, perhaps for an earlier view, but never of a signal that is no longer shown.
  const std::vector<Trace>& of_rows() const { return of_rows_; }
  /// As wide as the panes together.
  const std::optional<Trace>& overview() const { return overview_; }

 Q_SIGNALS:
  void rows_changed();
  void overview_changed();

 private:
  void refresh();
  void receive_rows(std::vector<Trace> traces);
  void receive_overview(std::optional<Trace> trace);

  const Workspace& workspace_;
  const PictureModel& pictures_;
  bool shows_overview_ = true;
  std::vector<TraceRequest> row_requests_;
  std::optional<TraceRequest> overview_request_;
  std::vector<Trace> of_rows_;
  std::optional<Trace> overview_;
  std::shared_ptr<Tracer> tracer_ = std::make_shared<Tracer>();  ///< Only the task's work uses it.
  Task task_;
};

}  // namespace hopscope
