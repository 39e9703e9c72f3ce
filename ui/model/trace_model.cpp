#include "ui/model/trace_model.hpp"

namespace hopscope {

TraceModel::TraceModel(const Workspace& workspace, const PictureModel& pictures, Activities& activities)
    : workspace_(workspace), pictures_(pictures), task_(activities, tr("Waveform"), Priority::ordinary) {
  connect(&pictures, &PictureModel::laid_out, this, &TraceModel::refresh);
}

void TraceModel::show_overview(bool shown) {
  shows_overview_ = shown;
  refresh();
  Q_EMIT overview_changed();
}

void TraceModel::refresh() {
  const FigureLayout& layout = pictures_.layout();
  const auto row_requests = layout.trace_requests(pictures_.scene());
  std::optional<TraceRequest> overview_request;
  // A timeline's overview shows where there are recordings, and needs no samples.
  if (shows_overview_ && !layout.empty() && !workspace_.state().side().recording()->has_many_files()) {
    const Box limits = workspace_.state().limits();
    overview_request = {.signal = workspace_.state().signal(),
                        .start_s = limits.start_s,
                        .end_s = limits.end_s,
                        .width_px = layout.span().width()};
  }
  if (row_requests == row_requests_ && overview_request == overview_request_) return;
  row_requests_ = row_requests;
  overview_request_ = overview_request;
  receive_rows(std::move(of_rows_));
  const bool has_overview = overview_ && overview_->request == overview_request;
  if (!has_overview) receive_overview(std::move(overview_));

  // The rows come first, since the overview may have to read all of a long recording.
  const auto work = [this, row_requests, overview_request, has_overview, tracer = tracer_](const JobControl& job) {
    std::vector<TraceRequest> all = row_requests;
    if (overview_request) all.push_back(*overview_request);
    tracer->keep_only(all);

    std::vector<Trace> rows;
    rows.reserve(row_requests.size());
    for (const TraceRequest& request : row_requests) {
      rows.push_back(tracer->trace(request, job.stop, job.progress.step(rows.size(), row_requests.size())));
    }
    job.post([this, rows] { receive_rows(rows); });
    if (has_overview || !overview_request) return std::optional<Trace>();
    return std::optional(tracer->trace(*overview_request, job.stop, job.progress));
  };
  task_.run(work, [this](std::optional<Trace> overview) {
    const bool is_up_to_date = overview_ && overview_->request == overview_request_;
    if (overview && !is_up_to_date) receive_overview(std::move(overview));
  });
}

void TraceModel::receive_rows(std::vector<Trace> traces) {
  std::erase_if(traces, [&](const Trace& trace) {
    const auto wants_it = [&](const TraceRequest& request) { return request.signal.same_source(trace.request.signal); };
    return std::ranges::none_of(row_requests_, wants_it);
  });
  of_rows_ = std::move(traces);
  if (!row_requests_.empty()) Q_EMIT rows_changed();
}

void TraceModel::receive_overview(std::optional<Trace> trace) {
  const bool is_wanted = trace && overview_request_ && trace->request.signal.same_source(overview_request_->signal);
  overview_ = is_wanted ? std::move(trace) : std::nullopt;
  Q_EMIT overview_changed();
}

}  // namespace hopscope
