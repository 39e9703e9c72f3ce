#include "python/python_caller.hpp"

#include "engine/backend/buffer_recording.hpp"
#include "python/array_views.hpp"
#include "python/engines.hpp"
#include "python/interpreter.hpp"

namespace hopscope::python {

void PythonCaller::add_array(const std::string& word, const pybind11::object& array, double rate_hz) {
  if (!pybind11::isinstance<pybind11::capsule>(array)) {
    arrays_[word] = [samples = samples_of(pybind11::buffer(array).request()), rate_hz] {
      return samples.as_recording(rate_hz);
    };
    return;
  }

  const GpuArray on_gpu{pybind11::capsule(array)};
  const SampleArray samples = on_gpu.samples().value();
  samples.check_as_input(rate_hz);
  arrays_[word] = [floats = on_gpu.floats(), length = samples.length, axis = samples.axis(rate_hz)] {
    const Backends gpu = shared_engine(BackendChoice::cuda)->backends_for(0);
    return std::make_shared<BufferRecording>(gpu.current()->borrow(floats), length, axis);
  };
}

void PythonCaller::run(const std::function<void()>& command) {
  interruptibly([&](const std::stop_token& stop) {
    stop_ = stop;
    const auto forget_samples = [](PythonCaller* caller) {
      if (caller->engine_) caller->engine_->best()->forget_samples();
    };
    const std::unique_ptr<PythonCaller, decltype(forget_samples)> at_the_end(this);
    command();
  });
}

Warnings PythonCaller::take_warnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

Warnings PythonCaller::take_errors() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(errors_, {});
}

void PythonCaller::warn(const std::string& sentence) {
  const std::scoped_lock lock(mutex_);
  warnings_.push_back(in_python_words(sentence));
}

void PythonCaller::report_error(const std::string& sentence) {
  const std::scoped_lock lock(mutex_);
  errors_.push_back(in_python_words(sentence));
}

std::shared_ptr<Engine> PythonCaller::engine(BackendChoice choice) { return engine_ = shared_engine(choice); }

std::shared_ptr<const Recording> PythonCaller::array_named(const std::string& word) {
  const auto found = arrays_.find(word);
  return found == arrays_.end() ? nullptr : found->second();
}

}  // namespace hopscope::python
