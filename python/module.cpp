#include "python/bindings.hpp"
#include "python/engines.hpp"
#include "python/interpreter.hpp"

PYBIND11_MODULE(_engine, module) {
  using namespace hopscope::python;
  register_errors();
  module.attr("version") = HOPSCOPE_VERSION;
  module.def("set_package_folder", [](const std::string& folder) { set_package_folder(folder); });
  module.def("start_afresh", start_afresh);
  module.def("in_python_words", in_python_words);
  bind_transforms(module);
  bind_commands(module);
}
