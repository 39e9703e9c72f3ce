#include "engine/picture/race.hpp"

#include "engine/picture/renderer.hpp"

namespace hopscope {

std::vector<RaceEntry> race(const std::shared_ptr<Backend>& cpu, const std::shared_ptr<Backend>& gpu,
                            const std::vector<PictureRequest>& requests, const std::stop_token& stop,
                            const Progress& progress) {
  std::vector<RaceEntry> entries;
  const auto run = [&](const char* name, const std::shared_ptr<Backend>& backend) {
    entries.push_back({name, {}});
    const Progress of_entry = progress.step(entries.size() - 1, gpu ? 3 : 1);
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const Progress of_picture = of_entry.step(index, requests.size());
      entries.back().times += Renderer(2).render(backend, requests[index], stop, of_picture).times;
    }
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
