#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

/// The errors that the engine throws. Each carries its facts apart from its words, so that the command line can speak
/// of "--size" and the window of "size". what() is the command line's wording.
namespace hopscope {

/// A setting, by its option's name without the dashes.
struct Setting {
  std::string name;
};

/// Text in which settings are still known as such: {Setting{"size"}, " is too large."}.
class Phrase {
 public:
  /// Gives the words for a setting.
  using Namer = std::function<std::string(const std::string& setting)>;

  Phrase(const char* text) : Phrase(std::string(text)) {}
  Phrase(std::string text) : parts_{{.text = std::move(text)}} {}
  Phrase(Setting setting) : parts_{{.text = std::move(setting.name), .is_setting = true}} {}
  Phrase(std::initializer_list<Phrase> pieces);

  std::string worded(const Namer& name_of_setting) const;
  /// With "--" before each setting.
  std::string with_flags() const;
  /// Empty where none is named.
  std::string first_setting() const;

 private:
  struct Part {
    std::string text;
    bool is_setting = false;
  };
  std::vector<Part> parts_;
};

/// A setting, or a combination of them, that cannot be used.
class UsageError : public std::runtime_error {
 public:
  /// One sentence for the user. The first setting in it is the one at fault.
  explicit UsageError(Phrase sentence) : std::runtime_error(sentence.with_flags()), sentence_(std::move(sentence)) {}

  const Phrase& sentence() const { return sentence_; }
  std::string setting() const { return sentence_.first_setting(); }

 private:
  Phrase sentence_;
};

/// The failures of a file that a caller can do something particular about.
enum class FileFault {
  other,
  missing,          ///< The file, or its folder, does not exist.
  damaged,          ///< It was read, and is not what it should be.
  headerless,       ///< It may hold bare samples, which each front end has its own way to describe.
  unknown_rate,     ///< Measured data or IQ, whose sample rate each front end has its own way to ask for.
  doubtful_iq,      ///< Its two channels may be I and Q, which each front end has its own way to ask about.
  unknown_columns,  ///< A table, whose columns each front end has its own way to name.
  other_recording,  ///< A table for a file of another name, which each front end has its own way to accept.
};

/// An input or output failed.
class FileError : public std::runtime_error {
 public:
  /// A whole sentence, for a failure that is not one file's.
  explicit FileError(const std::string& sentence) : std::runtime_error(sentence) {}
  /// "Cannot VERB 'FILE': CAUSE."
  FileError(std::string_view verb, std::string_view file, std::string_view cause, FileFault fault = FileFault::other);

  const std::string& file() const { return file_; }
  const std::string& cause() const { return cause_; }
  FileFault fault() const { return fault_; }

 private:
  std::string file_;
  std::string cause_;
  FileFault fault_ = FileFault::other;
};

/// A back end cannot run or has failed. The same work can still be done on the CPU. The message is a clause.
struct BackendError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A back end cannot do one job, and is still good for others.
struct JobRefused : BackendError {
  using BackendError::BackendError;
};

struct OutOfMemory : JobRefused {
  using JobRefused::JobRefused;
};

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("The work was cancelled.") {}
};

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

/// Whole sentences about what was left out or changed, where that is no reason to fail.
using Warnings = std::vector<std::string>;

}  // namespace hopscope
