#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

/// What this program asks of the system about itself.
namespace hopscope {

/// The cores that it may run on.
int core_count();
/// Lowers the calling thread's priority by so many of the system's steps, if the system lets it.
void lower_thread_priority(int steps);
/// Empty where it cannot be found.
std::filesystem::path program_path();
bool is_standard_error_a_terminal();

constexpr int interrupted_status = 130;
/// From now on Ctrl+C and SIGTERM stop this token, so that outputs can be withdrawn. Call it before any thread starts.
std::stop_token stop_on_interrupt();
/// Makes a limit on the size of files an ordinary failed write, which would otherwise end the program.
void survive_file_size_limit();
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
