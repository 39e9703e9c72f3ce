#pragma once

#include "ui/canvas/canvas.hpp"
#include "ui/panels/panel.hpp"

/// The panels that only show the model. Each is one file.
namespace hopscope {

/// The spectrum under the pointer, or the selection's mean and max spectra.
Panel* make_spectrum_panel(Workspace& workspace, Readings& readings, Canvas& canvas);
/// The window's shape, response and overlap, with its figures of merit.
Panel* make_inspector_panel(Workspace& workspace);
Panel* make_selection_panel(Workspace& workspace, Readings& readings);
Panel* make_properties_panel(Workspace& workspace);
/// Where the last picture's time went, and a race of the CPU against the GPU.
Panel* make_timing_panel(Workspace& workspace, Canvas& canvas, Engine& engine);

}  // namespace hopscope
