#include <QApplication>

#include "tests/benchmarks/workloads.hpp"
#include "ui/canvas/surface.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  hopscope::request_opengl();
  const QApplication application(argc, argv);
  hopscope::bench::add_engine_benchmarks();
  hopscope::bench::add_window_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
