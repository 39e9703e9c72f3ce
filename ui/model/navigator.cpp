#include "ui/model/navigator.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_history = 200;
constexpr qint64 step_pause_ms = 500;

/// Past a few samples, or a few of the finest bins, there is nothing more to see. Widening is always allowed.
bool is_too_narrow(const Viewport& view, const Viewport& before, double rate_hz) {
  constexpr double least_samples = 8;
  constexpr double least_share_of_rate = 1e-6;
  const auto span_hz = [](const Viewport& one) { return one.high_hz - one.bottom_hz(); };
  return view.duration_s() < std::min(least_samples / rate_hz, before.duration_s()) ||
         span_hz(view) < std::min(least_share_of_rate * rate_hz, span_hz(before));
}

}  // namespace

Navigator::Navigator(Workspace& workspace, const PictureModel& pictures) : workspace_(workspace), pictures_(pictures) {
  workspace.on_change(Aspect::recording, this, [this] {
    if (workspace_.state().comparison == Comparison::off) history_.clear();
  });
  workspace.on_change(Aspect::arrangement, this, [this] {
    if (workspace_.state().other_ranges) history_.clear();  // It may be the other side's.
  });
}

void Navigator::record(const Box& view) {
  history_.push_back(view);
  if (history_.size() > most_history) history_.pop_front();
}

void Navigator::set_view(const Viewport& view, Move move) {
  const Viewport before = workspace_.state().view;
  if (view == before || is_too_narrow(view, before, workspace_.state().rate_hz())) return;
  if (!workspace_.change([&](ViewState& state) { state.view = view; })) return;

  const bool goes_on = move == Move::step && since_step_.isValid() && !since_step_.hasExpired(step_pause_ms);
  if (move != Move::unrecorded && !goes_on) record(before);
  if (move == Move::step) {
    since_step_.start();
  } else {
    since_step_.invalidate();
  }
  if (move != Move::unrecorded && view.start_s != before.start_s) Q_EMIT navigated();
}

void Navigator::jump(const std::function<void(ViewState&)>& edit) {
  const Viewport before = workspace_.state().view;
  if (!workspace_.change(edit) || workspace_.state().view == before) return;
  record(before);
  since_step_.invalidate();
}

void Navigator::fit() { set_view({workspace_.state().limits(), workspace_.state().view.scale}, Move::jump); }

void Navigator::go_back() {
  if (history_.empty()) return;
  const Box earlier = history_.back();
  history_.pop_back();
  since_step_.invalidate();
  workspace_.change([&](ViewState& state) {
    state.view = Viewport{earlier, state.view.scale}.slid_inside(state.limits());
  });
  Q_EMIT navigated();
}

void Navigator::reveal(const Box& box) {
  const Viewport& view = workspace_.state().view;
  if (box.start_s >= view.start_s && box.end_s <= view.end_s) return;

  constexpr double room_for_box = 1.2;
  const double middle = view.fraction_of_time((box.start_s + box.end_s) / 2);
  const double half = std::max(1.0, room_for_box * box.duration_s() / view.duration_s()) / 2;
  set_view(view.time_part(middle - half, middle + half, workspace_.state().limits()), Move::jump);
}

void Navigator::zoom(Qt::Orientation axis, double at, double factor) {
  const ViewState& state = workspace_.state();
  const double from = at - at * factor;
  const double to = at + (1 - at) * factor;
  set_view(axis == Qt::Horizontal ? state.view.time_part(from, to, state.limits())
                                  : state.view.frequency_part(from, to, state.limits()));
}

void Navigator::pan_pixels(double right, double up) {
  const QSize picture = pictures_.picture_size();
  if (picture.isEmpty()) return;
  const double time = std::round(right) / picture.width();
  const double frequency = std::round(up) / picture.height();

  const Box limits = workspace_.state().limits();
  Viewport view = workspace_.state().view;
  if (time != 0) view = view.time_part(time, 1 + time, limits);
  if (frequency != 0) view = view.frequency_part(frequency, 1 + frequency, limits);
  set_view(view);
}

void Navigator::scroll_to(double seconds, double fraction) {
  const double width = pictures_.picture_size().width();
  if (width <= 0) return;
  const Viewport& view = workspace_.state().view;
  const double shift = std::ceil((view.fraction_of_time(seconds) - fraction) * width) / width;
  const Box endless{.end_s = std::numeric_limits<double>::max()};
  set_view(view.time_part(shift, 1 + shift, endless), Move::unrecorded);
}

}  // namespace hopscope
