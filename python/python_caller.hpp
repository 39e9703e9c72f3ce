#pragma once

#include <pybind11/pybind11.h>

#include <map>

#include "app/core/caller.hpp"

namespace hopscope::python {

/// One call from Python. It keeps what the command says, for Python to raise afterwards.
class PythonCaller final : public Caller {
 public:
  /// The array is in host memory, or is a DLPack capsule of floats on the first GPU. It must outlive this.
  void add_array(const std::string& word, const pybind11::object& array, double rate_hz);
  /// Without the GIL, and until Ctrl+C. Afterwards the GPU holds no samples, whose memory other libraries may need.
  void run(const std::function<void()>& command);
  /// Those since the last call, in Python's words.
  Warnings take_warnings();
  Warnings take_errors();

  void warn(const std::string& sentence) override;
  void report_error(const std::string& sentence) override;
  std::stop_token start_work() override { return stop_; }
  std::shared_ptr<Engine> engine(BackendChoice choice) override;
  std::shared_ptr<const Recording> array_named(const std::string& word) override;

 private:
  /// They are made on the command's thread, since that may start the GPU.
  std::map<std::string, std::function<std::shared_ptr<const Recording>()>> arrays_;
  std::stop_token stop_;
  std::shared_ptr<Engine> engine_;
  std::mutex mutex_;  ///< Guards the two below.
  Warnings warnings_;
  Warnings errors_;
};

}  // namespace hopscope::python
