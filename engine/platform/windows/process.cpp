#include "engine/platform/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cstdio>
#include <thread>

#include "engine/platform/process_mutex.hpp"
#include "engine/platform/windows/win32.hpp"

// The C library's own way to the words of a program, which no header declares.
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** environment, int expands_wildcards, int* mode);

namespace hopscope {
namespace {

/// A program with a window starts without a console. What it has to say then goes to the one that it was started from.
void connect_stream(std::FILE* stream, DWORD standard_handle) {
  if (GetFileType(GetStdHandle(standard_handle)) == FILE_TYPE_UNKNOWN || _get_osfhandle(_fileno(stream)) < 0)
    std::ignore = std::freopen(GetConsoleWindow() != nullptr ? "CONOUT$" : "NUL", "w", stream);
  DWORD mode = 0;
  if (GetConsoleMode(GetStdHandle(standard_handle), &mode) == 0) {
    _setmode(_fileno(stream), _O_BINARY);
  } else {
    SetConsoleMode(GetStdHandle(standard_handle), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

std::stop_source& interrupt_source() {
  static std::stop_source source;
  return source;
}

BOOL WINAPI on_interrupt(DWORD /*event*/) {
  interrupt_source().request_stop();
  std::this_thread::sleep_for(std::chrono::seconds(2));  // A step that cannot be cancelled gets no longer than this.
  _exit(interrupted_status);
}

}  // namespace

std::vector<std::string> start_program(int /*argc*/, char** /*argv*/) {
  if (GetStdHandle(STD_ERROR_HANDLE) == nullptr) AttachConsole(ATTACH_PARENT_PROCESS);
  connect_stream(stdout, STD_OUTPUT_HANDLE);
  connect_stream(stderr, STD_ERROR_HANDLE);
  static const UINT earlier_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) {
    std::atexit([] {
      std::fflush(nullptr);
      SetConsoleOutputCP(earlier_page);
    });
  }

  int count = 0;
  wchar_t** wide_words = nullptr;
  wchar_t** environment = nullptr;
  int mode = 0;
  __wgetmainargs(&count, &wide_words, &environment, 1, &mode);
  std::vector<std::string> words;
  for (int index = 1; index < count; ++index) words.push_back(win32::narrow(wide_words[index]));
  return words;
}

std::string environment_variable(const char* name) {
  const wchar_t* const value = _wgetenv(win32::wide(name).c_str());
  return value != nullptr ? win32::narrow(value) : "";
}

int core_count() {
  static const int count = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return count;
}

void lower_thread_priority(int steps) {
  if (steps > 0)
    SetThreadPriority(GetCurrentThread(), steps > 5 ? THREAD_PRIORITY_LOWEST : THREAD_PRIORITY_BELOW_NORMAL);
}

std::filesystem::path program_path() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), UNICODE_STRING_MAX_CHARS));
  return path;
}

bool is_standard_error_a_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

bool has_display() { return true; }

/// With the engine that draws them on Linux, so that a figure looks the same.
const char* qt_platform_for_figures() { return "windows:fontengine=freetype,dpiawareness=0"; }

std::string gpu_driver_problem() { return "Hopscope for Windows runs on the CPU alone"; }

std::string install_command(const std::string& program) { return "winget install " + program; }

std::stop_token stop_on_interrupt() {
  SetConsoleCtrlHandler(on_interrupt, TRUE);
  return interrupt_source().get_token();
}

/// Windows ends all other threads before a library cleans up.
void skip_clean_up_at_exit() {}

void keep_freed_memory() {}

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(LoadLibraryExW(win32::wide(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)),
      problem_(handle_ == nullptr ? name + " did not load" : "") {}

void* SharedLibrary::find(const char* symbol) const {
  return handle_ != nullptr ? reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol)) : nullptr;
}

// Windows has no fork to mind.
void ProcessMutex::lock() { own_.lock(); }
void ProcessMutex::unlock() { own_.unlock(); }

}  // namespace hopscope
