#include "ui/window/transport.hpp"

#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {
constexpr int normal_speed_index = 5;
}

Excerpt excerpt_of(const ViewState& state, double from_s) {
  const auto& recording = state.side().input->recording;
  Excerpt excerpt;
  for (const Channel channel : state.side().channels()) excerpt.channels.push_back(Signal::of(recording, channel));

  const double rate_hz = recording->rate_hz();
  excerpt.samples = {std::llround(from_s * rate_hz), recording->length()};
  if (const auto& selection = state.selection) {
    const Box& box = selection->box;
    excerpt.samples.begin = std::llround(box.start_s * rate_hz);
    if (box.duration_s() > 0) excerpt.samples.end = std::llround(box.end_s * rate_hz);
    if (box.high_hz > box.low_hz && box.low_hz < rate_hz / 2 && (box.low_hz > 0 || box.high_hz < rate_hz / 2)) {
      excerpt.band = {box.low_hz, std::min(box.high_hz, rate_hz / 2)};
    }
  }
  excerpt.samples = excerpt.samples.within({recording->oldest(), excerpt.channels.front().length});
  return excerpt;
}

Transport::Transport(Context& context)
    : QToolBar(tr("Listening")),
      context_(context),
      play_(addAction(tr("Play"))),
      loop_(addAction(tr("Loop"))),
      speed_(choice_box(tr("Speed"), tr("Slower playing lowers the pitch, as on a tape"),
                        {"1/32 ×", "1/16 ×", "1/8 ×", "1/4 ×", "1/2 ×", "1 ×", "2 ×", "4 ×"})),
      tuning_khz_(number_box(tr("Heterodyne frequency"), tr("A sound this far from here is heard at that pitch"), 0.1,
                             50000, 1, " kHz")) {
  addWidget(speed_);
  heterodyne_ = addAction(tr("Heterodyne"));
  tuning_slot_ = addWidget(tuning_khz_);
  tuning_slot_->setVisible(false);
  tuning_khz_->setFixedWidth(84);
  speed_->setCurrentIndex(normal_speed_index);
  speed_->setFocusPolicy(Qt::TabFocus);
  play_->setToolTip(tr("Play the selection, or from the cursor (Space)"));
  loop_->setToolTip(tr("Repeat until stopped (L)"));
  heterodyne_->setToolTip(tr("Shift a band of ultrasound down, as a bat detector does (Shift+H)"));
  for (QAction* action : {play_, loop_, heterodyne_}) {
    action->setCheckable(true);
    widgetForAction(action)->setAccessibleName(action->text());
  }
  connect(play_, &QAction::triggered, this, [this](bool on) {
    if (!on) return player_.stop();
    play(context_.state().cursor.seconds);
  });
  connect(loop_, &QAction::triggered, this, &Transport::replay);
  connect(speed_, &QComboBox::currentIndexChanged, this, &Transport::replay);
  connect(tuning_khz_, &QDoubleSpinBox::valueChanged, this, &Transport::replay);
  connect(heterodyne_, &QAction::triggered, this, [this](bool on) {
    const Box box = context_.state().selection ? context_.state().selection->box : context_.state().view;
    // A little below the middle of the band, since a tone right on the tuning would be silent.
    if (on)
      show_value(tuning_khz_,
                 std::round(context_.state().cursor.hz.value_or((box.low_hz + box.high_hz) / 2) / 1000) - 3);
    tuning_slot_->setVisible(on);
    replay();
  });
  connect(&player_, &Player::advanced, this, &Transport::follow);
  connect(&player_, &Player::failed, &context.messages, qOverload<const QString&>(&Messages::warn));
  connect(&player_, &Player::stopped, this, [this] {
    play_->setChecked(false);
    context_.marks.set(&Marks::playhead_s, std::nullopt);
  });
  setEnabled(context.state().has_input());
  context.workspace.on_change(Aspect::recording, this, [this] {
    setEnabled(context_.state().has_input());
    if (!context_.state().shows(playing_.lock())) player_.stop();
  });
  connect(&context.navigator, &Navigator::navigated, this, [this] { following_ = false; });
}

void Transport::change_speed(int steps) {
  speed_->setCurrentIndex(std::clamp(speed_->currentIndex() + steps, 0, speed_->count() - 1));
}

void Transport::play(double from_s) {
  if (context_.state().has_input()) {
    Excerpt excerpt = excerpt_of(context_.state(), from_s);
    if (excerpt.channels.size() > 2) {
      excerpt.channels = {context_.state().selection ? context_.state().signal()
                                                     : Signal::of(excerpt.channels[0].recording, Channel::mix())};
    }
    playing_ = context_.state().side().recording();
    following_ = true;
    position_s_ = from_s;
    player_.play(excerpt, {std::ldexp(1, speed_->currentIndex() - normal_speed_index),
                           heterodyne_->isChecked() ? std::optional(1000 * tuning_khz_->value()) : std::nullopt,
                           loop_->isChecked()});
  }
  play_->setChecked(player_.is_playing());
}

void Transport::replay() {
  if (player_.is_playing()) play(loop_->isChecked() ? context_.state().cursor.seconds : position_s_);
}

/// Turns the page as the playhead leaves it. A user who moves away is left alone until the playhead comes by.
void Transport::follow(double seconds) {
  position_s_ = seconds;
  context_.marks.set(&Marks::playhead_s, seconds);
  const Viewport& view = context_.state().view;
  const bool in_view = seconds >= view.start_s - 1e-6 && seconds <= view.end_s + 1e-6;
  following_ = following_ || in_view;
  if (following_ && !in_view)
    context_.navigator.scroll_to(std::min(seconds, context_.state().limits().end_s - view.duration_s()), 0.001);
}

}  // namespace hopscope
