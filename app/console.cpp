#include "app/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <malloc.h>
#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/dsp/format.hpp"
#include "engine/timeline/grouping.hpp"
#include "engine/timeline/opening.hpp"

namespace hopscope {
namespace {

constexpr int interrupted_status = 130;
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

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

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

std::string time_left_text(double fraction) {
  const auto seconds = seconds_left(fraction, since_start.elapsed_ms());
  return seconds ? format_time_left(*seconds) : "";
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
  if (isatty(STDERR_FILENO) == 0) return;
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

std::stop_token stop_on_interrupt() {
  const std::stop_source source;
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([source, signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    std::this_thread::sleep_for(std::chrono::seconds(2));  // A step that cannot be cancelled gets no longer than this.
    _exit(interrupted_status);
  }).detach();
  return source.get_token();
}

}  // namespace hopscope
