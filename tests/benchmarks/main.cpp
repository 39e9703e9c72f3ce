#include <QApplication>

#include "tests/benchmarks/workloads.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const QApplication application(argc, argv);
  hopscope::bench::add_engine_benchmarks();
  hopscope::bench::add_window_benchmarks();
  hopscope::bench::add_label_benchmarks();
  hopscope::bench::add_radio_benchmarks();
  hopscope::bench::add_survey_benchmarks();
  hopscope::bench::add_stop_benchmarks();
  hopscope::bench::add_search_benchmarks();
  hopscope::bench::add_timeline_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
