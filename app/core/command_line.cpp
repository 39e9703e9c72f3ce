#include "app/core/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/core/console.hpp"
#include "app/core/guess.hpp"
#include "engine/base/errors.hpp"

namespace hopscope {
namespace {

class HelpFormatter final : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string usage) : usage_(std::move(usage)) {}
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "\nUsage: " + usage_ + '\n';
  }
  std::string make_positionals(const CLI::App* /*app*/) const override { return ""; }

  /// Laid out here, since each release of CLI11 does it differently.
  std::string make_option(const CLI::Option* option, bool /*is_positional*/) const override {
    constexpr std::size_t name_width = 28;
    constexpr std::size_t text_width = 70;
    const std::string next_line = '\n' + std::string(name_width, ' ');
    std::string lines = "  " + option->get_name(false, true);
    if (option->get_expected_min() > 0) lines += ' ' + option->get_type_name();
    lines += lines.size() < name_width ? std::string(name_width - lines.size(), ' ') : next_line;

    std::string text = option->get_description();
    while (text.size() > text_width) {
      const std::size_t space = text.rfind(' ', text_width);
      if (space == std::string::npos) break;
      lines += text.substr(0, space) + next_line;
      text.erase(0, space + 1);
    }
    return lines + text + '\n';
  }

 private:
  std::string usage_;
};

}  // namespace

CommandLine::CommandLine(const std::string& usage, const std::string& summary)
    : CommandLine(usage, summary, terminal()) {}

CommandLine::CommandLine(const std::string& usage, const std::string& summary, Caller& caller)
    : caller_(caller), app_(std::make_unique<CLI::App>(summary, "hopscope")), usage_(usage) {
  app_->formatter(std::make_shared<HelpFormatter>(usage));
  app_->set_help_flag("-h,--help", "Print this help");
  app_->allow_extras();
}

CommandLine::~CommandLine() = default;

void CommandLine::option(const std::string& name, const char* value_name, const std::string& help) {
  takes_value_[name] = value_name != nullptr;
  const std::string names = (name == "output" ? "-o,--" : "--") + name;
  CLI::Option* option = value_name != nullptr ? app_->add_option(names)->type_name(value_name)
                                              : app_->add_flag(names)->disable_flag_override();
  option->description(help)->group(group_)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void CommandLine::output(const std::string& help, bool is_required) {
  option("output", "OUT", help);
  needs_output_ = is_required;
}

void CommandLine::footer(const std::string& text) { footer_ = '\n' + text + '\n'; }

bool CommandLine::parse(const std::vector<std::string>& words) {
  // What follows "--" is never an option.
  const auto options_end = std::find(words.begin(), words.end(), "--");
  std::vector<std::string> backwards;
  for (auto word = std::make_reverse_iterator(options_end); word != words.rend(); ++word) {
    // CLI11 would give "--caption=" the next word as its value.
    const bool is_left_empty = word->starts_with("--") && word->find('=') == word->size() - 1 &&
                               takes_value_.contains(word->substr(2, word->size() - 3));
    if (is_left_empty) backwards.emplace_back();
    backwards.push_back(word->substr(0, word->size() - (is_left_empty ? 1 : 0)));
  }
  try {
    app_->parse(std::move(backwards));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}{}", app_->help(), footer_);
    return false;
  } catch (const CLI::ParseError& error) {
    const std::string message = error.what();
    if (message.find("required") == std::string::npos) throw UsageError(message + '.');
    throw UsageError(fmt::format("{} needs a value.", message.substr(0, message.find(':'))));
  }
  operands_ = app_->remaining();
  for (const auto& word : operands_) {
    if (word.size() < 2 || !word.starts_with('-')) continue;
    std::vector<std::string> names;
    for (const auto& [name, takes_value] : takes_value_) names.push_back("--" + name);
    const std::string guess = guess_for(word, names);
    throw UsageError(fmt::format("There is no option {} here{}", word, guess.empty() ? "; see --help." : '.' + guess));
  }
  if (options_end != words.end()) operands_.insert(operands_.end(), options_end + 1, words.end());
  if ((needs_output_ || has("output")) && get("output").value_or("").empty()) {
    throw UsageError(fmt::format("The output is missing; the usage is '{}'.", usage_));
  }
  return true;
}

std::vector<std::vector<std::string>> CommandLine::split_at(const std::string& flag,
                                                            const std::vector<std::string>& words) const {
  std::vector<std::vector<std::string>> parts(1);
  bool is_value = false;
  for (const std::string& word : words) {
    if (!is_value && word == "--" + flag) {
      parts.emplace_back();
      continue;
    }
    parts.back().push_back(word);
    const std::string name = word == "-o" ? "output" : (word.starts_with("--") ? word.substr(2) : "");
    is_value = !is_value && takes_value_.contains(name) && takes_value_.at(name);
  }
  return parts;
}

std::vector<std::string> CommandLine::all(const std::string& name) const {
  if (!takes_value_.contains(name)) return {};
  const CLI::Option* option = app_->get_option("--" + name);
  return takes_value_.at(name) ? option->results() : std::vector<std::string>(option->count(), "true");
}

std::optional<std::string> CommandLine::get(const std::string& name) const {
  const auto values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

}  // namespace hopscope
