#include "engine/platform/opengl.hpp"

#include "engine/platform/process.hpp"

namespace hopscope {

bool has_glx_driver(void* display) {
  const SharedLibrary glx("libGLX.so.0");
  const SharedLibrary xlib("libX11.so.6");
  auto* const default_screen = reinterpret_cast<int (*)(void*)>(xlib.find("XDefaultScreen"));
  auto* const list_configurations = reinterpret_cast<void* (*)(void*, int, int*)>(glx.find("glXGetFBConfigs"));
  auto* const free_list = reinterpret_cast<int (*)(void*)>(xlib.find("XFree"));
  if (default_screen == nullptr || list_configurations == nullptr || free_list == nullptr) return false;

  int count = 0;
  if (void* const list = list_configurations(display, default_screen(display), &count)) free_list(list);
  return count > 0;
}

}  // namespace hopscope
