#pragma once

#include "engine/audio/input_spec.hpp"

namespace hopscope {

/// Whether the input can be opened again, and so have labels. Nothing here touches a file.
inline bool can_have_labels(const InputSpec& input) { return input.is_file() || input.synth || input.timeline; }

/// Beside a recording. For a generated signal, in the user's data folder. For a timeline it only tells it from others.
std::filesystem::path label_home_of(const InputSpec& input);

/// The name under which releases up to 0.2.0 left waiting edits: a hash of the recording's absolute path.
std::string waiting_name_by_path(const std::string& recording);

}  // namespace hopscope
