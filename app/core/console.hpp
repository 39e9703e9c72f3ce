#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/core/caller.hpp"
#include "engine/platform/process.hpp"

/// What commands say on standard error, and how they end. Any thread may call these.
namespace hopscope {

/// The person who has started this program.
Caller& terminal();

/// For --timing. `others` are stages outside the engine, in milliseconds.
void print_timing(const std::string& path, const StageTimes& times,
                  const std::vector<std::pair<const char*, double>>& others);

/// Draws a bar where standard error is a terminal. Messages clear it, and so does a fraction of 1.
void show_progress(double fraction, const std::string& note);

/// Runs `action`, prints any error as one sentence, and returns the exit status.
int guarded(const std::function<int()>& action, const std::string& context = "");

/// Text from a file, safe to print on a terminal.
std::string printable(std::string text);

}  // namespace hopscope
