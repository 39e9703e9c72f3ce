#pragma once

#include "engine/base/errors.hpp"
#include "engine/labels/label.hpp"

/// Praat's TextGrid. docs/formats.md says how tiers and labels correspond.
namespace hopscope {

bool is_textgrid(std::string_view text);
/// The long or the short form. Throws FileError naming the line and the cause.
LabelSet parse_textgrid(std::string_view utf8, const std::string& file_name);
/// The long form, in UTF-8.
std::string format_textgrid(const LabelSet& set, Warnings& warnings);

}  // namespace hopscope
