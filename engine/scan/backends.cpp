#include "engine/scan/backends.hpp"

#include "engine/base/errors.hpp"

namespace hopscope {

void Backends::run(const Work& work) const {
  const std::shared_ptr<Backend>& backend = current();
  if (!cpu_ || backend == cpu_) return work(backend);
  try {
    return work(backend);
  } catch (const JobRefused&) {
    has_fallen_back_ = true;
  } catch (const BackendError& error) {
    has_fallen_back_ = true;
    on_loss_(error.what());
  }
  work(cpu_);
}

}  // namespace hopscope
