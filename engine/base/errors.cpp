#include "engine/base/errors.hpp"

#include <fmt/core.h>

namespace hopscope {

Phrase::Phrase(std::initializer_list<Phrase> pieces) {
  for (const Phrase& piece : pieces) parts_.insert(parts_.end(), piece.parts_.begin(), piece.parts_.end());
}

std::string Phrase::worded(const Namer& name_of_setting) const {
  std::string text;
  for (const Part& part : parts_) text += part.is_setting ? name_of_setting(part.text) : part.text;
  return text;
}

std::string Phrase::with_flags() const {
  return worded([](const std::string& setting) { return "--" + setting; });
}

std::string Phrase::first_setting() const {
  for (const Part& part : parts_) {
    if (part.is_setting) return part.text;
  }
  return "";
}

FileError::FileError(std::string_view verb, std::string_view file, std::string_view cause, FileFault fault)
    : std::runtime_error(fmt::format("Cannot {} '{}': {}.", verb, file, cause)),
      file_(file),
      cause_(cause),
      fault_(fault) {}

}  // namespace hopscope
