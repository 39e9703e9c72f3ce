#pragma once

#include <functional>
#include <stop_token>
#include <string>

/// Working beside the interpreter. The caller of each holds the GIL, and the work does not.
namespace hopscope::python {

/// For work that is over before anybody would press Ctrl+C.
void without_gil(const std::function<void()>& work);

/// On a thread of its own. When a signal handler raises, as Ctrl+C's does, the work is stopped and that is thrown.
void interruptibly(const std::function<void(const std::stop_token& stop)>& work);

/// A sentence of the commands as valid UTF-8, with `fft_size` for `--fft-size`.
std::string in_python_words(const std::string& sentence);

/// Makes the engine's errors ValueError and OSError.
void register_errors();

}  // namespace hopscope::python
