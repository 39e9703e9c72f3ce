#pragma once

#include "engine/scan/engine.hpp"

/// The back ends of a Python process. They are made when first needed, and kept. Any thread may call.
namespace hopscope::python {

/// The folder that holds the package's bin and lib. Call it before any other.
void set_package_folder(const std::filesystem::path& folder);

std::shared_ptr<Engine> shared_engine(BackendChoice choice);
/// Throws BackendError.
std::shared_ptr<Backend> backend_on(CallerStream stream);

/// For the child of a fork, which has lost the other threads, and cannot use its parent's GPU.
void start_afresh();

}  // namespace hopscope::python
