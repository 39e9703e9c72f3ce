#include "ui/features/sound/transport.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <QSlider>

#include "engine/dsp/format.hpp"
#include "ui/figure/time_axis.hpp"
#include "ui/model/excerpt.hpp"
#include "ui/model/hearing.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr std::array usual_speeds{1.0 / 32, 1.0 / 20, 1.0 / 16, 1.0 / 10, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1.0, 2.0, 4.0};
/// The slider's lowest step is silence.
constexpr int quietest_db = -41;
constexpr auto playing_group = ToolBar::Group::playing;

QString speed_text(double speed) {
  const bool is_unit_fraction = speed < 1 && std::abs(1 / speed - std::round(1 / speed)) < 1e-9;
  return (is_unit_fraction ? QString("1/%1").arg(qRound(1 / speed)) : QString::number(speed, 'g', 3)) + " ×";
}

}  // namespace

Transport::Transport(const SoundParts& parts) : QObject(&parts.window), models_(parts.models) {
  SoundModels& models = parts.models;
  play_ = add_switch(parts, &parts.menus.play, tr("Play"), Qt::Key_Space);
  loop_ = add_switch(parts, &parts.menus.play, tr("Loop"), Qt::Key_L);
  parts.tools.add_button(playing_group, play_, "play", tr("Play"),
                         tr("Play the selection, or from the cursor; or stop"), ToolBar::Text::never);
  parts.tools.add_button(playing_group, loop_, "loop", tr("Loop"), tr("Repeat until stopped"), ToolBar::Text::never);
  parts.picture_menu.addAction(play_);
  parts.box_actions.addAction(play_);
  add_clock(parts.tools);
  add_speed(parts.tools);
  add_volume(parts);
  add_heterodyne(parts);
  add_demodulation(parts.tools);

  connect(play_, &QAction::triggered, this, [this](bool on) {
    if (!on) return player_.stop();
    play(models_.state().cursor.seconds);
  });
  for (QAction* action : {loop_, normalise_}) connect(action, &QAction::triggered, this, &Transport::replay);
  connect(&player_, &Player::advanced, this, &Transport::follow);
  connect(&player_, &Player::failed, &models.messages, qOverload<const QString&>(&Messages::warn));
  connect(&player_, &Player::stopped, this, [this] {
    show_playing();
    models_.marks.set(&Marks::playhead_s, std::nullopt);
    if (!player_.is_playing()) turn_pages_back();
  });
  models.workspace.on_change(Aspect::recording, this, [this] {
    first_page_.reset();
    if (!models_.state().shows(playing_.lock())) player_.stop();
  });
  // So a new hop, or a new box to leave out, is heard at once.
  connect(&models.workspace, &Workspace::changed, this, [this](Aspects aspects) {
    const bool hears_box = models_.state().hearing >= Hearing::without_box || models_.state().shows_iq();
    const bool follows_box = hears_box && aspects.testFlag(Aspect::selection);
    const bool matters =
        follows_box || aspects.testAnyFlags(Aspect::analysis | Aspect::appearance | Aspect::arrangement);
    if (matters && (was_changed_ || is_heard_changed(models_.state()))) replay();
  });
  connect(&models.navigator, &Navigator::navigated, this, [this] {
    following_ = false;
    first_page_.reset();
  });
}

QAction* Transport::add_switch(const SoundParts& parts, QMenu* menu, const QString& text, const QKeySequence& key) {
  QAction* const action = parts.actions.add(menu, text, key, [] {});
  action->setCheckable(true);
  return action;
}

void Transport::add_clock(ToolBar& tools) {
  clock_ = described(plain_label(), tr("Position"), tr("Of the playhead, or else of the cursor"));
  clock_->setAlignment(Qt::AlignCenter);
  // A fixed size keeps a new text from laying the window out again.
  TextSize::follow(clock_, [this](const QFontMetrics& text) {
    clock_->setFixedSize(text.horizontalAdvance(" 00:00:00.00 "), text.height());
  });
  tools.add_widget(playing_group, clock_);
  models_.workspace.on_change(Aspect::cursor | Aspect::recording, this, [this] { show_time(); });
  show_time();
}

void Transport::add_speed(ToolBar& tools) {
  QStringList texts;
  for (const double speed : usual_speeds) texts << speed_text(speed);
  speed_box_ =
      choice_box(tr("Speed"), tr("Any from 1/100 to 8. Slower playing lowers the pitch (Ctrl+Down, Ctrl+Up)"), texts);
  speed_box_->setEditable(true);
  speed_box_->setInsertPolicy(QComboBox::NoInsert);
  speed_box_->setCompleter(nullptr);
  keep_wide_enough(speed_box_, "1/100 ×", 34);
  tools.add_widget(playing_group, speed_box_);
  set_speed(1);

  const auto take_text = [this] { set_speed(parse_speed(speed_box_->currentText().toStdString()).value_or(speed_)); };
  connect(speed_box_, &QComboBox::currentIndexChanged, this, take_text);
  connect(speed_box_->lineEdit(), &QLineEdit::editingFinished, this, take_text);
}

void Transport::add_volume(const SoundParts& parts) {
  auto* slider = described(new QSlider(Qt::Horizontal), tr("Volume"), tr("The volume of playback"));
  slider->setRange(quietest_db, 0);
  auto* const normalises =
      described(new QCheckBox(tr("Normalise")), tr("Normalise"), tr("Play a faint recording at full level (Shift+L)"));
  auto* const section = new QWidget;
  QFormLayout& form = *form_on(section);
  add_row(form, tr("Volume"), slider);
  add_row(form, {}, normalises);
  parts.panels.add_section({"listening", tr("Listening")}, Sidebar::Page::display, 5, section, Panels::Fold::folded);

  QAction* const mute = add_switch(parts, &parts.menus.play, tr("Mute"), Qt::Key_M);
  QToolButton* const muted = parts.tools.add_button(playing_group, mute, "muted", tr("Mute"),
                                                    tr("The sound is off. Turn it on again"), ToolBar::Text::never);
  muted->hide();
  connect(slider, &QSlider::valueChanged, this, [this, mute, muted](int db) {
    player_.set_gain(db == quietest_db ? 0 : std::pow(10.0F, static_cast<float>(db) / 20));
    mute->setChecked(db == quietest_db);
    muted->setVisible(db == quietest_db);
  });
  connect(mute, &QAction::triggered, slider, [slider, before_db = 0]() mutable {
    if (slider->value() > quietest_db) before_db = slider->value();
    slider->setValue(slider->value() > quietest_db ? quietest_db : before_db);
  });

  normalise_ = add_switch(parts, &parts.menus.play, tr("Normalise"), tr("Shift+L"));
  connect(normalises, &QCheckBox::clicked, normalise_, &QAction::trigger);
  connect(normalise_, &QAction::toggled, normalises, &QCheckBox::setChecked);
}

void Transport::add_heterodyne(const SoundParts& parts) {
  QMenu* const steps = parts.menus.unlisted.addMenu(tr("Listening"));
  parts.actions.add(steps, tr("Play slower"), tr("Ctrl+Down"), [this] { change_speed(-1); });
  parts.actions.add(steps, tr("Play faster"), tr("Ctrl+Up"), [this] { change_speed(1); });
  heterodyne_ = add_switch(parts, steps, tr("Heterodyne"), tr("Shift+H"));
  QToolButton* const button = parts.tools.add_button(playing_group, heterodyne_, nullptr, tr("Heterodyne"),
                                                     tr("Shift a band of ultrasound down, as a bat detector does"));

  const QString tip = tr("A sound this far from here is heard at that pitch");
  tuning_khz_ = number_box(tr("Heterodyne frequency"), tip, 0.1, 50000, 1, " kHz");
  tuning_khz_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  keep_wide_enough(tuning_khz_, "000.0 kHz", 16);
  auto* const tuner = described(new QSlider(Qt::Horizontal), tr("Heterodyne slider"), tip);
  tuner->setFixedWidth(80);
  tuner->setFocusPolicy(Qt::TabFocus);
  parts.tools.add_widget(playing_group, tuner);
  parts.tools.add_widget(playing_group, tuning_khz_);

  const auto show_what_applies = [this, button, tuner] {
    constexpr double highest_audible_hz = 24000;
    const FrequencyAxis axis = models_.state().frequencies();
    if (axis.is_complex) heterodyne_->setChecked(false);
    heterodyne_->setVisible(!axis.is_complex);
    button->setVisible(heterodyne_->isChecked() || (axis.highest_hz > highest_audible_hz && !axis.is_complex));
    tuner->setVisible(heterodyne_->isChecked());
    tuning_khz_->setVisible(heterodyne_->isChecked());
  };
  models_.workspace.on_change(Aspect::recording | Aspect::arrangement, this, show_what_applies);
  show_what_applies();

  connect(tuner, &QSlider::valueChanged, tuning_khz_, [this](int khz) { tuning_khz_->setValue(khz); });
  const auto retune = [this, tuner] {
    const QSignalBlocker blocker(tuner);
    tuner->setRange(1, std::max(2, qRound(models_.state().rate_hz() / 2000)));
    tuner->setValue(qRound(tuning_khz_->value()));
    replay();
  };
  connect(tuning_khz_, &QDoubleSpinBox::valueChanged, this, retune);
  connect(heterodyne_, &QAction::triggered, this, [this, show_what_applies, retune](bool on) {
    const ViewState& state = models_.state();
    const Box box = state.selection ? state.selection->box : state.view;
    // A little below the middle of the band, since a tone right on the tuning would be silent.
    if (on) show_value(tuning_khz_, std::round(state.cursor.hz.value_or((box.low_hz + box.high_hz) / 2) / 1000) - 3);
    show_what_applies();
    retune();
  });
}

void Transport::add_demodulation(ToolBar& tools) {
  QComboBox* const box = choice_box(tr("Demodulation"), tr("How the selected band, or the one in view, is heard"),
                                    {"AM", "FM", "USB", "LSB"});
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  tools.add_widget(playing_group, box);
  box->hide();
  connect(box, &QComboBox::activated, this, [this](int index) {
    models_.workspace.change([index](ViewState& state) { state.demodulation = static_cast<Demodulation>(index); });
  });
  models_.workspace.on_change(Aspect::recording | Aspect::arrangement | Aspect::appearance, box, [this, box] {
    box->setCurrentIndex(static_cast<int>(models_.state().demodulation));
    box->setVisible(models_.state().frequencies().is_complex);
  });
}

void Transport::set_speed(double speed) {
  const QSignalBlocker blocker(speed_box_);
  speed_box_->setCurrentIndex(speed_box_->findText(speed_text(speed)));
  speed_box_->setEditText(speed_text(speed));
  if (std::exchange(speed_, speed) != speed) replay();
}

void Transport::change_speed(int direction) {
  const auto* const next =
      direction > 0 ? std::ranges::upper_bound(usual_speeds, speed_) : std::ranges::lower_bound(usual_speeds, speed_);
  if (direction > 0 && next != usual_speeds.end()) set_speed(*next);
  if (direction < 0 && next != usual_speeds.begin()) set_speed(*(next - 1));
}

void Transport::show_playing() {
  play_->setChecked(player_.is_playing());
  play_->setIcon(themed_icon(player_.is_playing() ? "stop" : "play"));
  play_->setIconText(player_.is_playing() ? tr("Stop") : tr("Play"));
  show_time();
}

void Transport::show_time() {
  const double seconds = player_.is_playing() ? position_s_ : models_.state().cursor.seconds;
  const auto& input = models_.state().side().input;
  const auto moment = input && input->spec.timeline ? moment_of(*input, seconds) : std::nullopt;
  clock_->setText(QString::fromStdString(moment ? format_clock(moment->seconds_of_day, 2)
                                                : format_minutes(std::max(0.0, seconds), 2)));
}

/// Nobody wants to listen to minutes of nothing. A loop keeps its length.
std::optional<double> Transport::end_of_long_gap(double seconds) const {
  constexpr double longest_pause_s = 1;
  const auto recording = playing_.lock();
  if (!recording || loop_->isChecked()) return std::nullopt;
  const auto sample = static_cast<std::int64_t>(seconds * recording->rate_hz());
  const SharedGaps gaps = recording->gaps();
  for (const Range gap : gaps->within({sample, sample + 1})) {
    const double end_s = static_cast<double>(gap.end) / recording->rate_hz();
    if (end_s - seconds > longest_pause_s * speed_) return end_s;
  }
  return std::nullopt;
}

void Transport::play(double from_s, bool goes_on) {
  const auto first_page = goes_on ? std::exchange(first_page_, std::nullopt) : std::nullopt;
  if (models_.state().has_input()) {
    Excerpt excerpt = excerpt_of(models_.state(), from_s);

    if (excerpt.channels.size() > 2) {
      excerpt.channels = {models_.state().selection ? models_.state().signal()
                                                    : Signal::of(excerpt.channels[0].recording, Channel::mix())};
    }
    const Viewport& view = models_.state().view;
    const bool starts_in_view = from_s >= view.start_s && from_s < view.end_s;
    excerpt = as_heard(excerpt, models_.state(), *models_.labels.labels(), starts_in_view ? from_s : view.start_s);
    if (goes_on)
      excerpt.samples.begin =
          std::min<std::int64_t>(excerpt.samples.end, std::llround(from_s * models_.state().rate_hz()));
    was_changed_ = is_heard_changed(models_.state());
    const auto playing = models_.state().side().recording();
    playing_ = playing;
    following_ = true;
    position_s_ = from_s;
    player_.play(excerpt,
                 {.speed = speed_,
                  .heterodyne_hz = heterodyne_->isChecked() ? std::optional(1000 * tuning_khz_->value()) : std::nullopt,
                  .loop = loop_->isChecked(),
                  // Volts or counts may be thousands of times full scale.
                  .normalise = normalise_->isChecked() || playing->is_measured(),
                  .demodulation = models_.state().demodulation});
  }
  first_page_ = first_page;
  show_playing();
}

void Transport::replay() {
  if (player_.is_playing())
    play(loop_->isChecked() ? models_.state().cursor.seconds : position_s_, !loop_->isChecked());
}

/// Turns the page as the playhead leaves it. A user who moves away is left alone until the playhead comes by.
void Transport::follow(double seconds) {
  if (const auto end_s = end_of_long_gap(seconds)) return play(*end_s, true);
  position_s_ = seconds;
  models_.marks.set(&Marks::playhead_s, seconds);
  show_time();
  const Viewport& view = models_.state().view;
  const bool in_view = seconds >= view.start_s - 1e-6 && seconds <= view.end_s + 1e-6;
  following_ = following_ || in_view;
  constexpr double shortest_page_s = 0.25;  // Pages that turn faster than this would only flicker.
  if (!following_ || in_view || view.duration_s() / speed_ < shortest_page_s) return;
  if (!first_page_) first_page_ = view;
  models_.navigator.scroll_to(std::min(seconds, models_.state().limits().end_s - view.duration_s()), 0.001);
}

/// Back to where the cursor or the selection is, unless the user has moved on.
void Transport::turn_pages_back() {
  const auto page = std::exchange(first_page_, std::nullopt);
  if (!page) return;
  Viewport view = models_.state().view;
  view.start_s = page->start_s;
  view.end_s = page->end_s;
  models_.navigator.set_view(view, Navigator::Move::jump);  // So Backspace leads to where playing ended.
}

}  // namespace hopscope
