// The real window on the hour-long file: from an input event until the exact picture has been painted and flushed.

#include <QOpenGLFunctions>
#include <QSlider>

#include "engine/base/stopwatch.hpp"
#include "tests/benchmarks/workloads.hpp"
#include "tests/ui/driving.hpp"
#include "ui/canvas/gl_window.hpp"
#include "ui/canvas/level_texture.hpp"

namespace hopscope::bench {
namespace {

double percentile(std::vector<double> values, int percent) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[ceil_div(std::ssize(values) * percent, 100) - 1];
}

class Session {
 public:
  explicit Session(const std::shared_ptr<Backend>& gpu)
      : engine_(gpu ? BackendChoice::cuda : BackendChoice::cpu, [kept = gpu] { return kept; }), window(engine_, {}) {
    if (gpu) gpu->prepare({});
    window.resize(1920, 1080);
    window.show();
    window.start_gpu();
    window.open({{}, {}, SynthSpec::demo()});
    test::wait_until([&] { return window.is_settled() && (window.canvas().path() != "cpu") == (gpu != nullptr); });
  }

  double time_ms(const std::function<void()>& input) {
    const Stopwatch stopwatch;
    const QObject listener;
    QObject::connect(&window.canvas(), &Canvas::pictures_arrived, &listener, [&] {
      ready_ms.push_back(stopwatch.elapsed_ms());
      engine_ms.push_back(window.canvas().times().total_ms());
    });
    input();
    test::wait_until([&] { return !window.loader().is_busy() && window.canvas().is_exact(); });
    return stopwatch.elapsed_ms();
  }
  double open_hour() {
    const auto& path = hour_wav();
    const double ms = time_ms([&] { window.open({path}); });
    test::wait_until([&] { return window.is_settled(); });
    ready_ms = engine_ms = {};
    return ms;
  }
  /// Holds the handle down and moves it to a stop, as a drag does.
  double slide(const char* name, int stop) {
    auto* slider = test::find_control<QSlider>(window, name);
    slider->setSliderDown(true);
    return time_ms([&] { slider->setSliderPosition(stop); });
  }

 private:
  Engine engine_;

 public:
  MainWindow window;
  std::vector<double> ready_ms;   ///< From each input until its picture reached the GUI thread, still unpainted.
  std::vector<double> engine_ms;  ///< The engine's share of that.
};

using Script = std::function<void(Session&, std::vector<double>&)>;

/// The benchmark's time is the 99th percentile.
void add_script(const std::string& name, bool on_gpu, const Script& script) {
  add(name, 1, [=](benchmark::State& state) {
    const auto gpu = on_gpu ? gpu_for(state) : nullptr;
    if (on_gpu && !gpu) return;
    Session session(gpu);
    std::vector<double> times_ms;
    script(session, times_ms);
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(percentile(times_ms, 99) / 1000);
    state.counters = {{"inputs", static_cast<double>(times_ms.size())},
                      {"median_ms", percentile(times_ms, 50)},
                      {"max_ms", percentile(times_ms, 100)},
                      {"ready_median_ms", percentile(session.ready_ms, 50)},
                      {"ready_p99_ms", percentile(session.ready_ms, 99)},
                      {"engine_median_ms", percentile(session.engine_ms, 50)},
                      {"engine_p99_ms", percentile(session.engine_ms, 99)}};
    state.SetLabel(session.window.canvas().path().toStdString());
  });
}

/// Sizes 64 to 16384, up and down, at overlaps from 0 to 93.75 %.
void drag_sliders(Session& session, std::vector<double>& times_ms) {
  for (const int hop_stop : {1, 2, 3, 4, 3, 2, 1, 0, 1, 2, 3, 4, 3, 2, 1, 0}) {
    times_ms.push_back(session.slide("Hop slider", hop_stop));
    for (const int size_stop : {12, 13, 14, 13, 12, 11, 10, 9, 8, 7, 6, 7, 8, 9, 10, 11})
      times_ms.push_back(session.slide("Size slider", size_stop));
  }
}

void time_texture(benchmark::State& state) {
  const auto gpu = gpu_for(state);
  GlWindow window({});
  if (!gpu || !window.make_current()) return state.SkipWithError("no GPU with OpenGL");
  LevelTexture texture;
  const auto request = request_for(noise_signal(hour_samples), {.hop = 512});
  const auto run = [&] {
    texture.show(Renderer().render(gpu, request));
    QOpenGLContext::currentContext()->functions()->glFinish();
  };
  for (int warm_up = 0; warm_up < 3; ++warm_up) run();
  bench::measure(state, run);
}

}  // namespace

void add_window_benchmarks() {
  add("gpu-texture/hour", 15, time_texture);
  for (const bool on_gpu : {true, false}) {
    add_script(on_gpu ? "gpu-window/open" : "cpu-window/open", on_gpu,
               [](Session& session, std::vector<double>& times_ms) {
                 for (int round = 0; round < 7; ++round) times_ms.push_back(session.open_hour());
               });
  }
  // What painting and the display cost, with no analysis.
  add_script("gpu-window/repaint", true, [](Session& session, std::vector<double>& times_ms) {
    session.open_hour();
    for (int round = 0; round < 200; ++round) {
      times_ms.push_back(session.time_ms([&] { session.window.canvas().edit_marks([](Marks&) {}); }));
    }
  });
  add_script("gpu-window/sliders", true, [](Session& session, std::vector<double>& times_ms) {
    session.open_hour();
    drag_sliders(session, times_ms);
  });
  add_script("gpu-window/sliders-two-panes", true, [](Session& session, std::vector<double>& times_ms) {
    session.open_hour();
    session.time_ms([&] { session.window.workspace().toggle_comparison(); });
    drag_sliders(session, times_ms);
  });
  add_script("gpu-window/zoom", true, [](Session& session, std::vector<double>& times_ms) {
    session.open_hour();
    for (int step = 0; step < 240; ++step) {
      times_ms.push_back(session.time_ms([&] {
        test::send_wheel(session.window.canvas(), {700, 300}, step / 40 % 2 == 0 ? 1 : -1);
      }));
    }
  });
  add_script("cpu-window/preview", false, [](Session& session, std::vector<double>& times_ms) {
    session.open_hour();
    Canvas& canvas = session.window.canvas();
    for (const int stop : {12, 13, 14, 15, 16, 10, 9, 8, 7, 6, 11}) {
      const auto frames = canvas.frames_transformed();
      const Stopwatch stopwatch;
      session.window.workspace().set_size(1 << stop);
      test::wait_until([&] { return canvas.frames_transformed() != frames; });
      QCoreApplication::sendPostedEvents();  // Paints it.
      times_ms.push_back(stopwatch.elapsed_ms());
      test::wait_until([&] { return session.window.is_settled(); });
    }
  });
}

}  // namespace hopscope::bench
