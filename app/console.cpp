#include "app/console.hpp"

#include <fmt/core.h>

#include <atomic>
#include <mutex>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/dsp/format.hpp"
#include "engine/opening/opening.hpp"
#include "engine/timeline/grouping.hpp"

namespace hopscope {
namespace {

const Stopwatch since_start;
std::atomic<bool> has_failed_input = false;

/// Replaces the progress bar, if one is showing.
void put(const std::string& text, bool is_bar) {
  static std::mutex mutex;
  static bool bar_showing = false;
  const std::scoped_lock lock(mutex);
  std::fputs(((bar_showing ? "\r\x1B[K" : "") + text).c_str(), stderr);
  bar_showing = is_bar;
}

}  // namespace

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

void print_error(const std::string& sentence) { put(fmt::format("hopscope: {}\n", printable(sentence)), false); }

void warn(const std::string& sentence) { print_error("warning: " + sentence); }

void warn(const std::vector<std::string>& sentences) {
  for (const auto& sentence : sentences) warn(sentence);
}

void warn_of(const Input& input) {
  const auto warn_of_file = [lead = input.spec.timeline ? "" : fmt::format("'{}': ", input.spec.path.string())](
                                const std::string& sentence) { warn(lead + sentence); };
  std::ranges::for_each(input.info.warnings, warn_of_file);
  if (!input.failures.empty()) has_failed_input = true;

  // A timeline goes on without a file that it can no longer read.
  const auto on_fault = [warn_of_file, is_timeline = input.spec.timeline.has_value()](const std::string& sentence) {
    if (is_timeline && sentence.starts_with("Cannot")) has_failed_input = true;
    warn_of_file(sentence);
  };
  input.recording->faults().listen(on_fault);
  if (const auto unscaled = input.recording->unscaled()) unscaled->faults().listen(on_fault);
}

bool has_input_failed() { return has_failed_input; }

void warn_of_gpu(const Engine& engine) {
  if (engine.gpu_state() == Engine::GpuState::failed)
    warn(fmt::format("The GPU failed, so the CPU took over: {}.", engine.gpu_problem()));
}

void note_failed_input() { has_failed_input = true; }

Input open_and_warn(const InputSpec& spec, const std::stop_token& stop) {
  static NoteReader notes;
  Input input = open_any(spec, notes, stop);
  const Timeline* timeline = timeline_of(input);
  if (timeline != nullptr && timeline->others().group_names.size() > 1 && spec.timeline->pick.empty()) {
    const std::vector<std::string>& names = timeline->others().group_names;
    const bool lacks_zones =
        std::ranges::any_of(names, [](const std::string& name) { return name.ends_with(without_zone_words); });
    throw UsageError(fmt::format("These files make several timelines; choose one with --pick NUMBER{}. {}.",
                                 lacks_zones ? ", or give the zone of those that state none with --utc-offset" : "",
                                 numbered_list(names)));
  }
  warn_of(input);
  return input;
}

Progress progress_bar() {
  return Progress([](double fraction) {
    const auto seconds = seconds_left(fraction, since_start.elapsed_ms());
    show_progress(fraction, seconds ? format_time_left(*seconds) : "");
  });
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
    print_error(adds_context ? fmt::format("'{}': {}", context, sentence) : sentence);
    return status;
  };
  try {
    return action();
  } catch (const UsageError& error) {
    return fail(2, error.what());
  } catch (const FileError& error) {
    if (error.fault() == FileFault::unknown_columns) {
      const std::string cause = error.cause() + "; name the columns in order, as in --columns start_s,end_s,label";
      return fail(1, FileError("read", error.file(), cause).what());
    }
    if (error.fault() == FileFault::other_recording) {
      const std::string cause =
          error.cause() + "; if that is the same recording, give its earlier name with --recording";
      return fail(1, FileError("use", error.file(), cause).what());
    }
    if (error.fault() != FileFault::headerless) return fail(1, error.what());
    const std::string cause = error.cause() + "; for headerless samples give --raw-format, --rate and --channels";
    return fail(1, FileError("open", error.file(), cause).what());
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
