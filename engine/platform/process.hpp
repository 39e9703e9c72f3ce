#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

/// What this program asks of the system about itself.
namespace hopscope {

/// The first thing that the program does. It makes the standard streams carry bytes as they are, and a limit on the
/// size of files an ordinary failed write. Returns the words after the program's name, on Windows in UTF-8 and with
/// their wildcards expanded.
std::vector<std::string> start_program(int argc, char** argv);
/// Empty where it is not set.
std::string environment_variable(const char* name);

/// The cores that it may run on.
int core_count();
/// Lowers the calling thread's priority by so many of the system's steps, if the system lets it.
void lower_thread_priority(int steps);
/// Empty where it cannot be found.
std::filesystem::path program_path();
bool is_standard_error_a_terminal();
/// Whether there seems to be one to open a window on.
bool has_display();
/// The plugin of Qt's that has all fonts and needs no display.
const char* qt_platform_for_figures();
/// Why no NVIDIA GPU can be used at all, as a clause. Empty where one may.
std::string gpu_driver_problem();
/// The command that installs a common program.
std::string install_command(const std::string& program);

constexpr int interrupted_status = 130;
/// From now on Ctrl+C and SIGTERM stop this token, so that outputs can be withdrawn. Call it before any thread starts.
std::stop_token stop_on_interrupt();

/// The program will end without the exit handlers that have been set so far, for one of them would wait for ever.
void skip_clean_up_at_exit();
/// For a command that needs buffers of the same megabytes again and again. Returning them to the system each time, and
/// faulting them back in, would take a quarter of its time.
void keep_freed_memory();

/// A library that is loaded at run time. It is never unloaded, since its exit handlers outlive any one user.
class SharedLibrary {
 public:
  /// By its path, or by a name for the system to look up.
  explicit SharedLibrary(const std::string& name);

  /// The system's words for why it did not load. Empty where it did.
  const std::string& problem() const { return problem_; }
  /// Null where it has no such symbol, or did not load.
  void* find(const char* symbol) const;

 private:
  void* handle_;
  std::string problem_;
};

}  // namespace hopscope
