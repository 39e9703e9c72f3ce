#pragma once

#include "engine/settings/presets.hpp"
#include "ui/model/view_state.hpp"

/// The changes of a ViewState that touch more than one field. They have no other effect, and are meant for
/// Workspace::change, which checks the result: `workspace.change(set_size, 512)`.
namespace hopscope {

/// Puts an input on a side, which keeps its analysis, and clears the selection. A view of everything stays one, and any
/// other stays inside the limits. A channel that the new input lacks is forgotten.
void replace_input(ViewState& state, int side_index, const Input& input, double expected_s);

/// Like replace_input, for something that the user has opened. It resets the channel and, unless sides are being
/// compared, the view and the cursor. A file then awaits its best size, band and channels, unless the user has chosen
/// them. A preset holds. A choice sets all that it can. Throws UsageError.
void show_input(ViewState& state, int side_index, const Input& input, const std::optional<SettingsChoice>& choice,
                double expected_s);

/// Gives a recording that is shown alone the settings that it once had. If they no longer suit it, nothing changes.
void restore_view(ViewState& state, const SettingWords& words);

/// After show_input: brings back the size, the channel and the zoom of before, as far as they suit the new input.
/// Where gaps have been closed or opened, they stay on the same sound.
void keep_view(ViewState& state, const ViewState& before);

/// On every side that shows `recording`, puts in `input`: the same sound, grown or finished.
void update_input(ViewState& state, const std::shared_ptr<const Recording>& recording, const Input& input,
                  double expected_s);

/// On every side that shows `recording`. The dB range goes back to automatic.
void set_calibration(ViewState& state, const std::shared_ptr<const Recording>& recording,
                     const SharedCalibration& calibration);

/// Leaves nothing open, and ends any comparison or sweep. The analysis and appearance stay.
void close_inputs(ViewState& state);

/// Keeps the other side of a comparison if that shows something else, and otherwise closes.
void drop_recording(ViewState& state, const std::shared_ptr<const Recording>& recording);

/// Ends the wait of the sides that await their best size. Without one, they keep what they have.
void adopt_best_size(ViewState& state, std::optional<int> size);

// These change the active side.
/// Scales the padding, and the hop if the side keeps its overlap.
void set_size(ViewState& state, int size);
void set_hop(ViewState& state, std::int64_t hop, bool keeps_overlap);
/// Clears the selection.
void set_channel(ViewState& state, const ChannelChoice& channel);
/// Sets the analysis and the frequency axis, and for a user's own preset the appearance. Throws UsageError.
void apply_preset(ViewState& state, const Preset& preset);

/// Back to the settings that a file gets by itself.
void drop_preset(ViewState& state);
/// The dB range goes back to automatic if its unit changes.
void edit_appearance(ViewState& state, const std::function<void(Appearance&)>& edit);

void set_smooth(ViewState& state, bool smooth);
/// Of the canvas's height. It is kept within its limits.
void set_waveform_share(ViewState& state, double share);
void select_box(ViewState& state, const std::optional<Selection>& selection);
/// Clears the selection.
void place_cursor(ViewState& state, const Cursor& cursor);

/// Pins the active side as A with B beside it; puts flipped sides beside each other again; or ends the comparison.
void toggle_comparison(ViewState& state);
/// Keeps the active side, and drops the other.
void end_comparison(ViewState& state);
/// Shows the other side in place of the active one. Only during a comparison.
void flip_sides(ViewState& state);
/// Beside each other, one at a time, or as B less A. Only during a comparison.
void show_sides(ViewState& state, Comparison way);
/// Makes the controls change this side. Only during a comparison.
void activate_side(ViewState& state, int side_index);
/// Lets each side have its own time, frequency and dB range, which puts them beside each other; or gives both the
/// active side's. Only during a comparison.
void set_own_ranges(ViewState& state, bool own);
/// A sweep ends any comparison.
void set_sweep(ViewState& state, const std::vector<SweepAxis>& axes);

}  // namespace hopscope
