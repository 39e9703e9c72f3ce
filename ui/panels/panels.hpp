#pragma once

#include "ui/model/context.hpp"
#include "ui/panels/panel.hpp"

/// The panels that only show the models. Each is one file.
namespace hopscope {

Panel* make_selection_panel(Context& context);
Panel* make_tracks_panel(Context& context);
/// Its button of this object name does nothing until it is connected.
constexpr const char* overrides_button_name = "overrides";
Panel* make_properties_panel(Context& context);
/// Where the last picture's time went, and a race of the CPU against the GPU.
Panel* make_timing_panel(Context& context);

}  // namespace hopscope
