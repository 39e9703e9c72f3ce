#include "app/core/console.hpp"

#include <fmt/core.h>

#include <mutex>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

const Stopwatch since_start;

/// Replaces the progress bar, if one is showing.
void put(const std::string& text, bool is_bar) {
  static std::mutex mutex;
  static bool bar_showing = false;
  const std::scoped_lock lock(mutex);
  std::fputs(((bar_showing ? "\r\x1B[K" : "") + text).c_str(), stderr);
  bar_showing = is_bar;
}

class Terminal final : public Caller {
 public:
  void warn(const std::string& sentence) override { report_error("warning: " + sentence); }
  void report_error(const std::string& sentence) override {
    put(fmt::format("hopscope: {}\n", printable(sentence)), false);
  }

  std::stop_token start_work() override {
    keep_freed_memory();
    return stop_on_interrupt();
  }

  std::shared_ptr<Engine> engine(BackendChoice choice) override { return std::make_shared<Engine>(choice); }

  /// With how long is left, judged from the time since the program started.
  Progress progress() override {
    return Progress([](double fraction) {
      const auto seconds = seconds_left(fraction, since_start.elapsed_ms());
      show_progress(fraction, seconds ? format_time_left(*seconds) : "");
    });
  }
};

}  // namespace

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

Caller& terminal() {
  static Terminal only;
  return only;
}

void print_timing(const std::string& path, const StageTimes& times,
                  const std::vector<std::pair<const char*, double>>& others) {
  std::vector<std::pair<const char*, double>> stages{{"read", times.read_ms},
                                                     {"upload", times.upload_ms},
                                                     {"analyse", times.analyse_ms},
                                                     {"compose", times.compose_ms}};
  stages.insert(stages.end(), others.begin(), others.end());
  std::string text = fmt::format("path: {}\nframes: {}\n", path, times.frames);
  for (const auto& [name, ms] : stages) text += fmt::format("{}: {:.3f} ms\n", name, ms);
  put(text, false);
}

void show_progress(double fraction, const std::string& note) {
  constexpr int width = 30;
  if (!is_standard_error_a_terminal()) return;
  if (fraction >= 1) return put("", false);
  put(fmt::format("[{:<{}}] {:3.0f} % {}", std::string(static_cast<std::size_t>(fraction * width), '#'), width,
                  100 * fraction, note),
      true);
}

int guarded(const std::function<int()>& action, const std::string& context) {
  const auto fail = [&](int status, const std::string& sentence) {
    const bool adds_context = !context.empty() && sentence.find(context) == std::string::npos;
    terminal().report_error(adds_context ? fmt::format("'{}': {}", context, sentence) : sentence);
    return status;
  };
  try {
    return action();
  } catch (const UsageError& error) {
    return fail(2, error.what());
  } catch (const FileError& error) {
    return fail(1, advice_for(error));
  } catch (const BackendError& error) {
    return fail(1, fmt::format("--backend cuda cannot run: {}.", error.what()));
  } catch (const Cancelled&) {
    put("", false);
    return interrupted_status;
  } catch (const std::bad_alloc&) {
    return fail(1, "There is not enough memory for this.");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}

}  // namespace hopscope
