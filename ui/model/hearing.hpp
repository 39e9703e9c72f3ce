#pragma once

#include "engine/listen/audition.hpp"
#include "ui/model/view_state.hpp"

namespace hopscope {

/// Whether playing gives something else than the recording.
bool is_heard_changed(const ViewState& state);

/// An excerpt of the active side as the state wants it heard: through the STFT and back, or as the difference of two
/// aligned sides. Where a box is left out, it runs from `from_s` to the end.
Excerpt as_heard(Excerpt excerpt, const ViewState& state, const LabelList& labels, double from_s);
/// The same for a file: with all channels unless one was chosen, and with each file's own sample values.
Excerpt heard_for_saving(const ViewState& state, const LabelList& labels);

}  // namespace hopscope
