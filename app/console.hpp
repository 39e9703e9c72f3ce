#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/audio/input.hpp"
#include "engine/backend/backend.hpp"
#include "engine/platform/process.hpp"
#include "engine/scan/engine.hpp"

/// What commands say on standard error, and how they end. Any thread may call these.
namespace hopscope {

void print_error(const std::string& sentence);
void warn(const std::string& sentence);
void warn(const std::vector<std::string>& sentences);
/// Opens an input, and passes its warnings on.
Input open_and_warn(const InputSpec& spec, const std::stop_token& stop);

/// For --timing. `others` are stages outside the engine, in milliseconds.
void print_timing(const std::string& path, const StageTimes& times,
                  const std::vector<std::pair<const char*, double>>& others);

/// Draws a bar where standard error is a terminal. Messages clear it, and so does a fraction of 1.
void show_progress(double fraction, const std::string& note);

/// Runs `action`, prints any error as one sentence, and returns the exit status.
int guarded(const std::function<int()>& action, const std::string& context = "");

/// Text from a file, safe to print on a terminal.
std::string printable(std::string text);

/// Prints an input's warnings, and those that reading it will find.
void warn_of(const Input& input);

/// Whether an input has had files, labels or notes that could not be used. The rest is done, and the status is then 1.
bool has_input_failed();
void note_failed_input();

/// Says so if the CPU has had to take over.
void warn_of_gpu(const Engine& engine);
/// Shows the bar, with how long is left, judged from the time since the program started.
Progress progress_bar();

}  // namespace hopscope
