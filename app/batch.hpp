#pragma once

#include "engine/audio/input.hpp"

namespace hopscope {

/// An input, and where its figure goes. The output may still hold {page} and {start}.
struct BatchItem {
  InputSpec input;
  std::string output;
  /// Braces in a file's name are text, so the pattern's own placeholders are kept apart from it.
  std::string output_for(std::int64_t page, double start_s) const;
};

struct Batch {
  std::vector<BatchItem> items;
  std::vector<std::string> problems;  ///< A sentence for each folder that is empty or cannot be read.
};

/// Replaces folders by the recordings in and below them, and fills in {name} and {dir}. With `paged`, the pattern
/// gets {page} if it has no way to tell pages apart. Throws before anything is written where two inputs would get
/// the same output, or an output is an input.
Batch plan_batch(const std::vector<InputSpec>& inputs, std::string pattern, bool paged);

bool has_placeholders(const std::string& pattern);

}  // namespace hopscope
