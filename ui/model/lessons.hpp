#pragma once

#include "ui/model/view_state.hpp"

namespace hopscope {

/// A generated signal under two analyses, with one line that says what to see and try.
struct Lesson {
  const char* title;
  const char* line;
  SynthSpec signal;
  SettingWords shared;
  SettingWords of_a;
  SettingWords of_b;
  Hearing hearing = Hearing::plain;
};

/// The first is the demo.
const std::vector<Lesson>& lessons();

/// In place of all that is open, with A and B side by side. Its settings last until it is closed or replaced.
void show_lesson(ViewState& state, const Lesson& lesson);

/// The lesson whose signal is on both sides; null for anything else.
const Lesson* lesson_in(const ViewState& state);

}  // namespace hopscope
