#pragma once

#include <pybind11/pybind11.h>

/// The parts of hopscope._engine. hopscope/_engine.pyi describes them.
namespace hopscope::python {

void bind_transforms(pybind11::module_& module);
void bind_commands(pybind11::module_& module);

}  // namespace hopscope::python
