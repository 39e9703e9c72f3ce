#pragma once

#include <filesystem>
#include <initializer_list>

#include "app/core/command_line.hpp"
#include "engine/labels/exchange.hpp"

/// An output's extension decides its format, and one that a command cannot write is refused.
namespace hopscope {

/// The extension of -o, in lower case. For standard output and a name without one, that is the first of those that can
/// be written. Throws UsageError for any other.
std::string output_extension(const CommandLine& line, std::initializer_list<std::string_view> writable);

/// Throws UsageError unless -o suits a CSV table.
void check_table_output(const CommandLine& line);

/// That of --format, which must suit the extension, or else that of the extension. A .txt file may hold any table, and
/// gets `for_text` if there is no --format. Throws UsageError.
LabelFormat label_format_of_output(const CommandLine& line, std::optional<LabelFormat> for_text);

}  // namespace hopscope
