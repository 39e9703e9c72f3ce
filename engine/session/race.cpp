#include "engine/session/race.hpp"

#include "engine/render/renderer.hpp"

namespace hopscope {

std::vector<RaceEntry> race(const std::shared_ptr<Backend>& cpu, const std::shared_ptr<Backend>& gpu,
                            const std::vector<PictureRequest>& requests, const std::stop_token& stop) {
  std::vector<RaceEntry> entries;
  const auto run = [&](const char* name, const std::shared_ptr<Backend>& backend) {
    entries.push_back({name, {}});
    for (const auto& request : requests) entries.back().times += Renderer(2).render(backend, request, stop).times;
  };
  run("CPU", cpu);
  if (gpu) {
    gpu->forget_samples();
    run("GPU with transfer", gpu);
    run("GPU, resident", gpu);
  }
  return entries;
}

}  // namespace hopscope
