#pragma once

#include "engine/labels/label_list.hpp"

namespace hopscope {

/// For a loop over all entries, whose labels lie all over memory: asks the cache for one that is soon to come.
inline void prefetch_ahead(const std::vector<LabelEntry>& entries, std::size_t position) {
  constexpr std::size_t look_ahead = 32;
  constexpr std::ptrdiff_t counter_bytes = 8;  // make_shared puts the count of references just before the label.
  if (position + look_ahead >= entries.size()) return;
  const auto* const label = reinterpret_cast<const char*>(entries[position + look_ahead].label.get());
  __builtin_prefetch(label - counter_bytes);
  __builtin_prefetch(label + counter_bytes);
}

}  // namespace hopscope
