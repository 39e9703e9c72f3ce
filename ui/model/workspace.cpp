#include "ui/model/workspace.hpp"

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_history = 200;
constexpr qint64 step_pause_ms = 500;

}  // namespace

Box Workspace::limits() const {
  Box box{1e300, 0, 0, 0};
  for (const Side& side : sides_) {
    if (!side.input) continue;
    const Recording& recording = *side.input->recording;
    box.start_s = std::min(box.start_s, static_cast<double>(recording.oldest()) / recording.rate_hz());
    box.end_s = std::max(box.end_s, side.expected_s > 0 ? side.expected_s : recording.duration_s());
    box.high_hz = std::max(box.high_hz, recording.rate_hz() / 2.0);
  }
  return has_input() ? box : Box{0, 1, 0, 24000};
}

void Workspace::attempt(const std::function<void()>& change) {
  try {
    change();
  } catch (const UsageError& error) {
    Q_EMIT notice(QString::fromUtf8(error.what()));
  }
  Q_EMIT changed();  // After a refusal too, so that the controls go back.
}

void Workspace::keeping_view(const std::function<void()>& change) {
  const Box before = limits();
  change();
  const Box after = limits();
  if (view_.start_s == before.start_s && view_.end_s == before.end_s)
    std::tie(view_.start_s, view_.end_s) = std::tie(after.start_s, after.end_s);
  if (view_.high_hz == before.high_hz && view_.low_hz < after.high_hz) view_.high_hz = after.high_hz;
  if (view_.end_s > after.end_s) view_ = view_.time_part(0, 1, after);
  if (view_.high_hz > after.high_hz) view_ = view_.frequency_part(0, 1, after);
}

void Workspace::show(const Input& input, const std::optional<SettingsChoice>& choice, double expected_s) {
  std::optional<Settings> chosen;
  if (choice) {
    chosen = choice->resolve(*input.recording);
    for (const Channel lane : chosen->lanes(input.recording->channels())) Signal::of(input.recording, lane);
  }
  keeping_view([&] {
    active() = {std::make_shared<Input>(input), side().analysis, std::nullopt, side().keeps_overlap, expected_s};
  });
  if (comparison_ == Comparison::off) {
    view_ = {limits(), view_.scale};
    history_.clear();
    cursor_s_ = 0;
    cursor_hz_.reset();
  }
  if (chosen) {
    active().analysis = chosen->analysis;
    active().channel = chosen->channel;
    active().keeps_overlap = choice->words.contains("overlap");
    appearance_ = chosen->appearance;
    view_ = chosen->view;
    if (!choice->words.contains("time")) view_.end_s = limits().end_s;
  }
  select(std::nullopt);
  if (active_ == 0) Q_EMIT input_replaced();
  Q_EMIT changed();
}

void Workspace::substitute(const std::shared_ptr<const Recording>& recording, const Input& input, double expected_s) {
  const auto change = [&] {
    const auto shared = std::make_shared<Input>(input);
    for (Side& side : sides_) {
      if (!side.input || side.input->recording != recording) continue;
      side.input = shared;
      side.expected_s = expected_s;
    }
  };
  // A live view scrolls by itself, and must not widen with the history.
  input.spec.is_live() && input.recording->is_growing() ? change() : keeping_view(change);
  if (input.recording != recording) select(std::nullopt);
  Q_EMIT changed();
}

void Workspace::replace(const Input& input) {
  if (!has_input()) return show(input, std::nullopt);
  keeping_view([&] {
    const bool same_channels = input.recording->channels() == side().input->recording->channels();
    active() = {std::make_shared<Input>(input), side().analysis, same_channels ? side().channel : std::nullopt,
                side().keeps_overlap};
  });
  select(std::nullopt);
  if (active_ == 0) Q_EMIT input_replaced();
  Q_EMIT changed();
}

void Workspace::close() {
  sides_ = {Side{nullptr, side().analysis}, Side{}};
  active_ = 0;
  comparison_ = Comparison::off;
  sweep_.clear();
  select(std::nullopt);
  Q_EMIT input_replaced();
  Q_EMIT changed();
}

void Workspace::set_analysis(const Analysis& analysis) {
  attempt([&] {
    validate(analysis);
    Sweep::of(sweep_, analysis, rate_hz());
    active().analysis = analysis;
  });
}

void Workspace::set_size(int size) {
  Analysis analysis = side().analysis.resized(size);
  if (!side().keeps_overlap) analysis.hop = side().analysis.hop;
  set_analysis(analysis);
}

void Workspace::set_hop(std::int64_t hop, bool keeps_overlap) {
  Analysis analysis = side().analysis;
  analysis.hop = std::min(hop, limits::max_hop);
  active().keeps_overlap = keeps_overlap;
  set_analysis(analysis);
}

void Workspace::apply(const Preset& preset) {
  if (!has_input()) return;
  attempt([&] {
    const Settings settings = SettingsChoice{preset, {}}.resolve(*side().input->recording);
    Sweep::of(sweep_, settings.analysis, rate_hz());
    active().analysis = settings.analysis;
    active().keeps_overlap = true;
    if (!preset.built_in) appearance_ = settings.appearance;
    view_.scale = settings.view.scale;
    set_view({{view_.start_s, view_.end_s, settings.view.low_hz, settings.view.high_hz}, view_.scale}, Move::jump);
  });
}

void Workspace::set_channel(Channel channel) {
  active().channel = channel;
  select(std::nullopt);
  Q_EMIT changed();
}

void Workspace::edit_appearance(const std::function<void(Appearance&)>& change) {
  const bool subtracted = appearance_.subtract_background;
  change(appearance_);
  if (appearance_.subtract_background != subtracted) appearance_.db.reset();  // The range was in the other unit.
  Q_EMIT changed();
}

void Workspace::set_view(const Viewport& view, Move move) {
  // Past a few samples, or a few of the finest bins, there is nothing more to see.
  const bool too_narrow =
      (view.duration_s() < view_.duration_s() && view.duration_s() * rate_hz() < 8) ||
      view.high_hz - view.bottom_hz() < std::min(1e-6 * rate_hz(), view_.high_hz - view_.bottom_hz());
  if (view == view_ || too_narrow) return;
  if (move == Move::jump || (move == Move::step && (!since_step_.isValid() || since_step_.hasExpired(step_pause_ms)))) {
    history_.push_back(view_);
    if (history_.size() > most_history) history_.erase(history_.begin());
  }
  move == Move::step ? since_step_.start() : since_step_.invalidate();
  const bool panned = move != Move::unrecorded && view.start_s != view_.start_s;
  view_ = view;
  if (panned) Q_EMIT navigated();
  Q_EMIT changed();
}

void Workspace::set_scale(Scale scale) {
  view_.scale = scale;
  Q_EMIT changed();
}

void Workspace::fit() { set_view({limits(), view_.scale}, Move::jump); }

void Workspace::go_back() {
  if (history_.empty()) return;
  view_ = {history_.back(), view_.scale};
  history_.pop_back();
  since_step_.invalidate();
  keeping_view([] {});
  Q_EMIT navigated();
  Q_EMIT changed();
}

void Workspace::reveal(const Box& box) {
  if (box.start_s >= view_.start_s && box.end_s <= view_.end_s) return;
  const double middle = view_.fraction_of_time((box.start_s + box.end_s) / 2);
  const double half = std::max(0.5, 0.6 * box.duration_s() / view_.duration_s());
  set_view(view_.time_part(middle - half, middle + half, limits()), Move::jump);
}

void Workspace::toggle_comparison() {
  if (!has_input()) return;
  sweep_.clear();
  if (comparison_ == Comparison::off) {
    sides_[1] = sides_[0];
    active_ = 1;
    comparison_ = Comparison::beside;
  } else if (comparison_ == Comparison::flipped) {
    comparison_ = Comparison::beside;
  } else {
    const bool other_recording = side().input->recording != sides_[0].input->recording;
    keeping_view([&] {
      sides_ = {side(), Side{}};
      active_ = 0;
    });
    comparison_ = Comparison::off;
    if (other_recording) Q_EMIT input_replaced();
  }
  Q_EMIT changed();  // NOLINT(readability-misleading-indentation): it miscounts after the empty macro.
}

void Workspace::flip() {
  if (comparison_ == Comparison::off) {
    Q_EMIT remark(tr("There is nothing to flip to yet. Press C to pin these settings as A."));
    return;
  }
  comparison_ = Comparison::flipped;
  activate(1 - active_);
}

void Workspace::activate(int side) {
  if (side == active_) return;
  active_ = side;
  Q_EMIT changed();
}

void Workspace::set_sweep(std::vector<SweepAxis> axes) {
  while (!axes.empty() && comparison_ != Comparison::off) toggle_comparison();
  attempt([&] {
    Sweep::of(axes, side().analysis, rate_hz());
    sweep_ = std::move(axes);
  });
}

void Workspace::select(const std::optional<Selection>& selection) {
  if (selection == selection_) return;
  selection_ = selection;
  Q_EMIT selection_changed();
}

Signal Workspace::signal() const {
  const auto& recording = side().input->recording;
  const auto lanes = settings().lanes(recording->channels());
  const bool on_a_lane = selection_ && std::find(lanes.begin(), lanes.end(), selection_->channel) != lanes.end();
  return Signal::of(recording, on_a_lane ? selection_->channel : lanes.front());
}

void Workspace::set_cursor(double seconds, std::optional<double> hz) {
  cursor_s_ = seconds;
  cursor_hz_ = hz;
  Q_EMIT cursor_moved();
}

}  // namespace hopscope
