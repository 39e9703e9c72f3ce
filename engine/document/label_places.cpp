#include "engine/document/label_places.hpp"

#include <fmt/format.h>

#include "engine/base/hash.hpp"
#include "engine/keeping/side_files.hpp"

namespace hopscope {

std::string waiting_name_by_path(const std::string& recording) {
  return fmt::format("{:016x}{}", stable_hash(recording), label_files.suffix);
}

std::filesystem::path label_home_of(const InputSpec& input) {
  if (input.is_file()) return label_files.home_of(input.absolute_path());
  const auto words = (input.timeline ? input : InputSpec{input.path, input.raw, input.synth}).arguments();
  return label_files.waiting_folder() / waiting_name_by_path(fmt::format("{}", fmt::join(words, " ")));
}

}  // namespace hopscope
