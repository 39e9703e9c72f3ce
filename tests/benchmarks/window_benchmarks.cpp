// The real window on the hour-long file: from an input event until the exact picture has been painted and flushed.

#include <QOpenGLFunctions>

#include "engine/base/stopwatch.hpp"
#include "tests/benchmarks/session.hpp"
#include "ui/canvas/gl_window.hpp"
#include "ui/canvas/level_texture.hpp"

namespace hopscope::bench {
namespace {

using Counters = benchmark::UserCounters;

/// Sizes 64 to 16384, up and down, at overlaps from 0 to 93.75 %.
void drag_sliders(Session& session, std::vector<double>& times_ms) {
  for (const int hop_stop : {1, 2, 3, 4, 3, 2, 1, 0, 1, 2, 3, 4, 3, 2, 1, 0}) {
    times_ms.push_back(session.slide("Hop slider", -hop_stop));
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
               [](Session& session, std::vector<double>& times_ms, Counters&) {
                 for (int round = 0; round < 7; ++round) times_ms.push_back(session.open(hour_wav()));
               });
  }
  // What painting and the display cost, with no analysis.
  add_script("gpu-window/repaint", true, [](Session& session, std::vector<double>& times_ms, Counters&) {
    session.open(hour_wav());
    for (int round = 0; round < 200; ++round) {
      times_ms.push_back(session.time_ms([&] { session.context.marks.set(&Marks::harmonics, false); }));
    }
  });
  add_script("gpu-window/sliders", true, [](Session& session, std::vector<double>& times_ms, Counters&) {
    session.open(hour_wav());
    drag_sliders(session, times_ms);
  });
  add_script("gpu-window/sliders-two-panes", true, [](Session& session, std::vector<double>& times_ms, Counters&) {
    session.open(hour_wav());
    session.time_ms([&] { session.context.workspace.change(toggle_comparison); });
    drag_sliders(session, times_ms);
  });
  add_script("gpu-window/zoom", true, [](Session& session, std::vector<double>& times_ms, Counters&) {
    session.open(hour_wav());
    for (int step = 0; step < 240; ++step) {
      times_ms.push_back(session.time_ms([&] {
        test::send_wheel(session.window.canvas(), {700, 300}, step / 40 % 2 == 0 ? 1 : -1);
      }));
    }
  });
  add_script("cpu-window/preview", false, [](Session& session, std::vector<double>& times_ms, Counters&) {
    session.open(hour_wav());
    const PictureModel& pictures = session.context.pictures;
    for (const int stop : {12, 13, 14, 15, 16, 10, 9, 8, 7, 6, 11}) {
      const auto frames = pictures.frames_transformed();
      const Stopwatch stopwatch;
      session.context.workspace.change(set_size, 1 << stop);
      test::wait_until([&] { return pictures.frames_transformed() != frames; });
      QCoreApplication::sendPostedEvents();  // Paints it.
      times_ms.push_back(stopwatch.elapsed_ms());
      session.settle();
    }
  });
}

}  // namespace hopscope::bench
