#include "ui/model/lessons.hpp"

#include "ui/model/view_changes.hpp"

namespace hopscope {

const std::vector<Lesson>& lessons() {
  static const std::vector<Lesson> all{
      {.title = "Time against frequency",
       .line = "A short window parts the two clicks, and a long one the two tones. Drag the Size slider: does any size "
               "part both?",
       .signal = {.clicks_per_second = 0.625,
                  .duration_s = 1,
                  .bursts = {{.hz = 3000, .start_s = 0.08, .length_s = 0.5, .dbfs = -36},
                             {.hz = 3040, .start_s = 0.08, .length_s = 0.5, .dbfs = -36}},
                  .click_gap_s = 0.02},
       .shared = {{"freq", "2600:3400"}, {"db", "-80:-30"}},
       .of_a = {{"size", "256"}},
       .of_b = {{"size", "8192"}}},
      {.title = "Leakage",
       .line = "Without a taper, the loud tone leaks over the faint one at 1300 Hz. Press W to try other windows.",
       .signal = {.sines = {{1010, -6}, {1300, -66}}, .duration_s = 1},
       .shared = {{"freq", "500:1800"}, {"time", "0.1:0.9"}, {"db", "-100:0"}},
       .of_a = {{"window", "rectangular"}},
       .of_b = {{"window", "blackman-harris"}}},
      {.title = "A hop too long",
       .line = "B's frames lie so far apart that clicks fall between them and the warble breaks up. Drag the Hop "
               "slider left.",
       .signal = {.clicks_per_second = 7,
                  .duration_s = 1,
                  .warble = SynthSpec::Warble{.hz = 4000, .deviation_hz = 1000, .per_second = 11, .dbfs = -30}},
       .shared = {{"size", "256"}, {"freq", "1000:7000"}, {"db", "-70:-25"}},
       .of_a = {{"hop", "64"}},
       .of_b = {{"hop", "2048"}}},
      {.title = "Padding is not resolution",
       .line = "Both have the same bins, but only A's longer window parts the two tones. Change B's Padding, and then "
               "its Size.",
       .signal = {.sines = {{1000, -12}, {1030, -12}}, .duration_s = 1},
       .shared = {{"freq", "850:1180"}, {"time", "0.2:0.8"}, {"db", "-60:0"}, {"interpolate", "none"}},
       .of_a = {{"size", "8192"}},
       .of_b = {{"size", "1024"}, {"fft-size", "8x"}}},
      {.title = "Phase",
       .line = "Hue is the phase at each frame's middle. A's frames follow every turn of the 40 Hz and 100 Hz tones. "
               "B's lie one period of 40 Hz apart, so that tone seems to stand still.",
       .signal = {.sines = {{40, -12}, {100, -12}}, .rate_hz = 8000, .duration_s = 1},
       .shared = {{"size", "1024"}, {"freq", "0:150"}, {"time", "0.4:0.6"}, {"db", "-60:-12"}, {"color-by", "phase"}},
       .of_a = {{"hop", "2"}},
       .of_b = {{"hop", "200"}}},
      {.title = "Overlap and the way back",
       .line =
           "Press Space: you hear B's frames added up again, with holes where they miss samples. Drag the Hop slider "
           "left until the tone is whole.",
       .signal = {.duration_s = 3,
                  .warble = SynthSpec::Warble{.hz = 660, .deviation_hz = 220, .per_second = 1, .dbfs = -18}},
       .shared = {{"size", "2048"}, {"freq", "200:1200"}, {"db", "-70:-15"}},
       .of_a = {{"hop", "512"}},
       .of_b = {{"hop", "4096"}},
       .hearing = Hearing::transformed},
      {.title = "Aliasing",
       .line = "This tone only rises, to 12 kHz. But 8,000 samples a second hold nothing above 4 kHz, so it folds back "
               "there, whatever the window. Press Space to hear it.",
       .signal = {.chirp = SynthSpec::Chirp{0, 12000, -20}, .rate_hz = 8000, .duration_s = 6, .may_alias = true},
       .shared = {{"db", "-80:-20"}},
       .of_a = {{"size", "128"}},
       .of_b = {{"size", "512"}}}};
  return all;
}

void show_lesson(ViewState& state, const Lesson& lesson) {
  close_inputs(state);
  const Input input = open_input({.synth = lesson.signal});
  show_input(state, 0, input, SettingsChoice{.words = merged(lesson.shared, lesson.of_a)}, 0);
  state.side().has_lesson_settings = true;
  state.hearing = lesson.hearing;
  toggle_comparison(state);
  state.side().analysis =
      SettingsChoice{.words = merged(lesson.shared, lesson.of_b)}.resolve(*input.recording).analysis;
}

const Lesson* lesson_in(const ViewState& state) {
  if (state.comparison == Comparison::off || state.sides[0].recording() != state.sides[1].recording() ||
      !state.side().input->spec.synth)
    return nullptr;
  const auto found = std::ranges::find(lessons(), *state.side().input->spec.synth, &Lesson::signal);
  return found == lessons().end() ? nullptr : &*found;
}

}  // namespace hopscope
