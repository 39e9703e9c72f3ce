#pragma once

#include "engine/listen/audition.hpp"
#include "ui/model/view_state.hpp"

namespace hopscope {

/// The selection, or else from a time to the end: in the channel on view, or in all where they are stacked.
/// IQ without a selected band has the one in view, and the tuning that it starts with.
Excerpt excerpt_of(const ViewState& state, double from_s);

std::vector<Signal> all_channels_of(const std::shared_ptr<const Recording>& recording);

}  // namespace hopscope
