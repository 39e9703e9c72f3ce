#pragma once

#include <QCheckBox>

#include "engine/settings/option_table.hpp"
#include "ui/widgets/widgets.hpp"

/// Controls that take their words from the table of options.
namespace hopscope {

inline QString title_of_option(const char* option) { return find_option(option)->title; }
inline QString tip_of_option(const char* option) { return find_option(option)->tip; }

/// With the option's own choices, in the order of its enum.
inline QComboBox* option_box(const char* option) {
  return choice_box(title_of_option(option), tip_of_option(option), titles_of_choices(find_option(option)->choices));
}

inline QCheckBox* option_switch(const char* option) {
  return described(new QCheckBox(title_of_option(option)), title_of_option(option), tip_of_option(option));
}

}  // namespace hopscope
