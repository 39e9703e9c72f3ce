#include "python/interpreter.hpp"

#include <fmt/core.h>
#include <pybind11/pybind11.h>

#include <future>
#include <thread>

#include "app/core/caller.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"
#include "engine/platform/encoding.hpp"

namespace hopscope::python {
namespace {

void raise(PyObject* kind, const std::string& sentence) { PyErr_SetString(kind, in_python_words(sentence).c_str()); }

}  // namespace

// Not by a destructor: when the interpreter has ended, taking the GIL ends a daemon thread by unwinding it.
void without_gil(const std::function<void()>& work) {
  std::exception_ptr failure;
  PyThreadState* const thread = PyEval_SaveThread();
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  PyEval_RestoreThread(thread);
  if (failure) std::rethrow_exception(failure);
}

void interruptibly(const std::function<void(const std::stop_token& stop)>& work) {
  constexpr std::chrono::milliseconds look_for_signals_every{20};
  std::packaged_task<void(std::stop_token)> task(work);
  std::future<void> result = task.get_future();
  std::jthread worker(std::move(task));

  bool is_done = false;
  while (!is_done && PyErr_CheckSignals() == 0)
    without_gil([&] { is_done = result.wait_for(look_for_signals_every) == std::future_status::ready; });
  if (is_done) return result.get();

  worker.request_stop();
  without_gil([&] { worker.join(); });
  throw pybind11::error_already_set();
}

std::string in_python_words(const std::string& sentence) {
  std::string text = " " + to_utf8(sentence);
  constexpr std::string_view pointer_to_help = "; see --help";
  if (const auto at = text.find(pointer_to_help); at != std::string::npos) text.erase(at, pointer_to_help.size());

  for (auto at = text.find(" --"); at != std::string::npos; at = text.find(" --", at + 1)) {
    text.erase(at + 1, 2);
    const auto end = std::min(text.size(), text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at + 1));
    std::replace(&text[at], &text[end], '-', '_');
  }
  return text.substr(1);
}

void register_errors() {
  pybind11::register_local_exception_translator([](std::exception_ptr error) {
    try {
      std::rethrow_exception(std::move(error));
    } catch (const UsageError& usage) {
      raise(PyExc_ValueError, usage.what());
    } catch (const FileError& file) {
      raise(file.fault() == FileFault::missing ? PyExc_FileNotFoundError : PyExc_OSError, advice_for(file));
    } catch (const BackendError& backend) {
      raise(PyExc_OSError, fmt::format("The GPU cannot do this: {}.", backend.what()));
    }
  });
}

}  // namespace hopscope::python
