#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hopscope {

class Caller;
using Words = std::vector<std::string>;

/// One command's options, declared by name and read back as text. It keeps CLI11, which is slow to compile, in one
/// file, and turns its errors into plain sentences.
class CommandLine {
 public:
  /// The caller must outlive it. By default that is the terminal.
  CommandLine(const std::string& usage, const std::string& summary, Caller& caller);
  CommandLine(const std::string& usage, const std::string& summary);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  /// The heading in --help of the options declared next.
  void group(const std::string& heading) { group_ = heading; }
  /// Names have no dashes. A null `value_name` makes a flag. Of a repeated option, all() has every value.
  void option(const std::string& name, const char* value_name, const std::string& help);
  /// -o.
  void output(const std::string& help, bool is_required = true);
  void footer(const std::string& text);

  /// False after printing the help. Throws UsageError.
  bool parse(const std::vector<std::string>& words);

  /// The words before a flag's first use, and those after each use. The same word as an option's value does not count.
  std::vector<std::vector<std::string>> split_at(const std::string& flag, const std::vector<std::string>& words) const;

  bool has(const std::string& name) const { return !all(name).empty(); }
  /// The last value given; "true" for a flag.
  std::optional<std::string> get(const std::string& name) const;
  std::vector<std::string> all(const std::string& name) const;
  const std::vector<std::string>& operands() const { return operands_; }

  Caller& caller() const { return caller_; }

 private:
  Caller& caller_;
  std::unique_ptr<CLI::App> app_;
  std::string usage_;
  std::string footer_;
  std::string group_ = "Options";
  std::map<std::string, bool> takes_value_;
  bool needs_output_ = false;
  std::vector<std::string> operands_;
};

}  // namespace hopscope
