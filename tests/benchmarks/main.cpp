#include "tests/benchmarks/workloads.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  hopscope::bench::add_engine_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
