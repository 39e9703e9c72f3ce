#pragma once

#include "ui/shell/window_parts.hpp"

namespace hopscope {

/// Something that the window can do.
struct Command {
  QString name;
  QString place;  ///< The menu or panel that has it.
  QString key;
  QString more_words;  ///< That it is also found by.
  std::function<void()> run;
};

/// Every action and setting that applies now. A list's choices are commands of their own.
std::vector<Command> commands_of(const WindowParts& parts);
/// Those that have all the typed words, the likeliest first.
std::vector<Command> matching(const std::vector<Command>& commands, const QString& typed);

/// A field at the top of the window that finds one of these and runs it.
void show_command_search(const WindowParts& parts);

}  // namespace hopscope
