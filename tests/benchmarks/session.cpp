#include "tests/benchmarks/session.hpp"

#include <QSlider>

#include "engine/base/stopwatch.hpp"

namespace hopscope::bench {

double percentile(std::vector<double> values, int percent) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[ceil_div(std::ssize(values) * percent, 100) - 1];
}

Session::Session(const std::shared_ptr<Backend>& gpu)
    : Program(gpu ? BackendChoice::cuda : BackendChoice::cpu, [gpu] { return gpu; }, {}) {
  if (gpu) gpu->prepare({});
  window.resize(1920, 1080);
  window.show();
  context.gpu.start();
  window.opener().open_demo();
  test::wait_until([&] { return window.is_settled() && (context.pictures.path() != "cpu") == (gpu != nullptr); });
}

void Session::settle() {
  test::wait_until([&] { return window.is_settled(); });
}

double Session::time_ms(const std::function<void()>& input) {
  const Stopwatch stopwatch;
  const QObject listener;
  bool has_painted = false;
  QObject::connect(&window.canvas(), &Canvas::painted, &listener, [&] { has_painted = true; });
  QObject::connect(&context.pictures, &PictureModel::pictures_changed, &listener, [&] {
    ready_ms.push_back(stopwatch.elapsed_ms());
    engine_ms.push_back(context.pictures.times().total_ms());
  });
  input();
  test::wait_until([&] { return has_painted && !context.loader.is_busy() && window.canvas().is_exact(); });
  return stopwatch.elapsed_ms();
}

double Session::open(const std::filesystem::path& path) {
  const double ms = time_ms([&] { window.opener().open({path}); });
  settle();
  ready_ms = engine_ms = {};
  return ms;
}

double Session::slide(const char* name, int stop) {
  auto* slider = test::find_control<QSlider>(window, name);
  slider->setSliderDown(true);
  return time_ms([&] { slider->setSliderPosition(stop); });
}

void add_script(const std::string& name, bool on_gpu, const Script& script) {
  add(name, 1, [=](benchmark::State& state) {
    const auto gpu = on_gpu ? gpu_for(state) : nullptr;
    if (on_gpu && !gpu) return;
    Session session(gpu);
    std::vector<double> times_ms;
    script(session, times_ms, state.counters);

    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(percentile(times_ms, 99) / 1000);
    state.counters.insert({{"inputs", static_cast<double>(times_ms.size())},
                           {"median_ms", percentile(times_ms, 50)},
                           {"max_ms", percentile(times_ms, 100)}});
    if (!session.ready_ms.empty()) {
      state.counters.insert({{"ready_median_ms", percentile(session.ready_ms, 50)},
                             {"ready_p99_ms", percentile(session.ready_ms, 99)},
                             {"engine_median_ms", percentile(session.engine_ms, 50)},
                             {"engine_p99_ms", percentile(session.engine_ms, 99)}});
    }
    state.SetLabel(session.context.pictures.path().toStdString());
  });
}

}  // namespace hopscope::bench
