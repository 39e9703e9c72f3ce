#pragma once

#include "engine/source/recording.hpp"

namespace hopscope {

struct SplicePiece {
  Range source;         ///< What lies outside the signal is silent.
  std::int64_t at = 0;  ///< Where it starts in the splice.
};

/// Pieces of a signal with silence between them, so that a back end can take many in one job. They must be in order,
/// and not overlap.
Signal splice(const Signal& signal, std::vector<SplicePiece> pieces, std::int64_t length);

}  // namespace hopscope
