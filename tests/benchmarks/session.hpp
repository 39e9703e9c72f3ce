#pragma once

#include "tests/benchmarks/workloads.hpp"
#include "tests/ui/driving.hpp"

namespace hopscope::bench {

double percentile(std::vector<double> values, int percent);

/// The real window at 1920 x 1080, on the CPU or on this GPU.
class Session : public test::Program {
 public:
  explicit Session(const std::shared_ptr<Backend>& gpu);

  /// From an input until the window has painted its result, with exact pictures.
  double time_ms(const std::function<void()>& input);
  double open(const std::filesystem::path& path);
  void settle();
  /// Holds the handle down and moves it to a stop, as a drag does.
  double slide(const char* name, int stop);

  std::vector<double> ready_ms;   ///< From each input until its picture reached the GUI thread, still unpainted.
  std::vector<double> engine_ms;  ///< The engine's share of that.
};

/// Adds a time for each input, and perhaps counters.
using Script = std::function<void(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& counters)>;

/// The benchmark's time is the 99th percentile.
void add_script(const std::string& name, bool on_gpu, const Script& script);

}  // namespace hopscope::bench
