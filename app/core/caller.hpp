#pragma once

#include <atomic>

#include "engine/audio/input.hpp"
#include "engine/scan/engine.hpp"
#include "engine/timeline/note_reader.hpp"

namespace hopscope {

/// Whoever runs a command: a person at a terminal, or a Python program. Any thread may call.
class Caller {
 public:
  virtual ~Caller() = default;

  virtual void warn(const std::string& sentence) = 0;
  void warn_of_each(const Warnings& sentences);
  /// Of one part of the work, while the rest goes on.
  virtual void report_error(const std::string& sentence) = 0;
  /// Call it once, when the words have been read and before any thread starts.
  virtual std::stop_token start_work() = 0;
  virtual std::shared_ptr<Engine> engine(BackendChoice choice) = 0;
  virtual Progress progress() { return {}; }
  /// Null unless this word, which stands in place of a file, names samples in the caller's memory.
  virtual std::shared_ptr<const Recording> array_named(const std::string& /*word*/) { return nullptr; }

  /// Opens an input, and passes its warnings on, with those that reading it will find.
  Input open(const InputSpec& spec, const std::stop_token& stop);
  void warn_of(const Input& input);
  /// Says so if the CPU has had to take over.
  void warn_of_gpu(const Engine& engine);

  /// Whether an input has had files, labels or notes that could not be used.
  bool has_input_failed() const { return has_input_failed_; }
  void note_failed_input() { has_input_failed_ = true; }

 private:
  std::atomic<bool> has_input_failed_ = false;
  NoteReader notes_;
};

/// With the options that would mend it, where there are any.
std::string advice_for(const FileError& error);

}  // namespace hopscope
