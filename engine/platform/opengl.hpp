#pragma once

namespace hopscope {

/// Whether a driver offers any OpenGL on this X display, which is an Xlib Display. Where none does, asking Qt for a
/// context would end the program.
bool has_glx_driver(void* display);

}  // namespace hopscope
