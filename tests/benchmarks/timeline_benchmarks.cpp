// Folders as timelines. Sparse files give the scale, and noise the speed.

#include <sys/resource.h>

#include "engine/base/stopwatch.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/opening/opening.hpp"
#include "engine/threads/parallel.hpp"
#include "tests/benchmarks/session.hpp"
#include "tests/support/folder.hpp"
#include "ui/model/lessons.hpp"

namespace hopscope::bench {
namespace {
namespace fs = std::filesystem;

using Counters = benchmark::UserCounters;
constexpr int files_in_a_year = 35'040;

/// A minute in each quarter of an hour, at 8 kHz. Each count is made once, with a cache of its own.
InputSpec sparse_folder(int files) {
  static std::map<int, test::Scratch> made;
  const bool is_new = !made.contains(files);
  const test::Scratch& scratch = made[files];
  fs::create_directories(scratch / "site");
  for (int index = 0; is_new && index < files; ++index)
    test::write_sparse_wav(scratch / "site" / test::timed_name("SM4", 900.0 * index), 8000, 480'000);
  InputSpec spec = InputSpec::of({scratch / "site"});
  spec.timeline->cache = scratch / "cache";
  return spec;
}

void summarise(const Input& input, Backend& backend, bool makes_indices = true) {
  const auto summary = input.summaries->of({});
  summary->fill(summary->unconfirmed({0, std::ssize(summary->plan().tiles())}), backend, nullptr, {}, {},
                makes_indices ? input.summaries->companion_of({}).get() : nullptr);
}

/// From an input until any new picture has been painted: a preview, or the exact one.
double first_picture_ms(Session& session, const std::function<void()>& input) {
  const Stopwatch stopwatch;
  const QObject listener;
  bool has_picture = false;
  bool has_painted = false;
  QObject::connect(&session.context.pictures, &PictureModel::pictures_changed, &listener, [&] {
    if (has_picture || session.context.pictures.pictures().empty()) return;
    has_picture = true;
    session.ready_ms.push_back(stopwatch.elapsed_ms());
    session.engine_ms.push_back(session.context.pictures.times().total_ms());
  });
  QObject::connect(&session.window.canvas(), &Canvas::painted, &listener, [&] { has_painted = has_picture; });
  input();
  test::wait_until([&] { return has_painted; });
  return stopwatch.elapsed_ms();
}

void open_unseen(Session& session, std::vector<double>& times_ms, Counters& /*counters*/) {
  const InputSpec spec = sparse_folder(10'000);
  fs::remove_all(spec.timeline->cache);
  times_ms.push_back(first_picture_ms(session, [&] { session.window.opener().open(spec, Loader::Gaps::as_given); }));
}

void open_summarised(int files, Session& session, std::vector<double>& times_ms, Counters& counters) {
  const InputSpec spec = sparse_folder(files);
  summarise(open_any(spec), *session.engine.best());
  for (int round = 0; round < 5; ++round) {
    session.context.workspace.change(close_inputs);  // The demo's size would need summaries of its own.
    session.settle();
    times_ms.push_back(session.time_ms([&] { session.window.opener().open(spec, Loader::Gaps::as_given); }));
  }
  session.ready_ms.clear();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1000;
  counters["descriptors"] = static_cast<double>(std::distance(fs::directory_iterator("/proc/self/fd"), {}));
}

void colour_by_indices(Session& session) {
  session.context.workspace.change([](ViewState& state) { state.appearance.hue = Hue::indices; });
}

/// From choosing the colour until the whole year has it, in a window that has just opened the year.
void colour_year(Session& session, std::vector<double>& times_ms, Counters& /*counters*/) {
  const InputSpec spec = sparse_folder(files_in_a_year);
  summarise(open_any(spec), *session.engine.best());
  session.context.workspace.change(close_inputs);
  session.settle();
  session.time_ms([&] { session.window.opener().open(spec, Loader::Gaps::as_given); });
  times_ms.push_back(session.time_ms([&] { colour_by_indices(session); }));
  session.ready_ms.clear();
}

/// Into the middle file, until its frames are wider than pixels, and out again; with a pan at each step.
void zoom_and_pan(const InputSpec& spec, Session& session, std::vector<double>& times_ms, Counters& counters) {
  const Input input = open_any(spec);
  summarise(input, *session.engine.best());
  session.time_ms([&] { session.window.opener().open(spec, Loader::Gaps::as_given); });
  session.settle();
  session.ready_ms = session.engine_ms = {};

  const Timeline& timeline = *timeline_of(input);
  const double target_s = timeline.start_s(timeline.segments().size() / 2) + 30;
  std::vector<double> exact_ms;
  const auto go_to = [&](double start_s, double length_s) {
    Viewport view = session.context.state().view;
    view.start_s = start_s;
    view.end_s = start_s + length_s;
    const Stopwatch stopwatch;
    times_ms.push_back(first_picture_ms(session, [&] { session.context.navigator.set_view(view); }));
    test::wait_until([&] { return session.window.canvas().is_exact(); });
    exact_ms.push_back(stopwatch.elapsed_ms());
  };
  const int steps = static_cast<int>(std::log(timeline.duration_s()) / std::log(1.25));
  for (int step = 1; step < 2 * steps; ++step) {
    const double length_s = timeline.duration_s() * std::pow(0.8, std::min(step, 2 * steps - step));
    go_to(target_s - length_s / 2, length_s);
    go_to(target_s - length_s * 0.45, length_s);
  }
  counters["exact_median_ms"] = percentile(exact_ms, 50);
  counters["exact_p99_ms"] = percentile(exact_ms, 99);
}

void read_all(const Input& input) {
  const auto& segments = timeline_of(input)->segments();
  std::vector<std::vector<char>> buffers(available_threads(), std::vector<char>(1 << 20));
  parallel_for(std::ssize(segments), [&](std::int64_t index, int worker) {
    const File file = File::open(segments[index].file.path);
    std::vector<char>& buffer = buffers[worker];
    for (std::int64_t at = 0, size = file.size(); at < size; at += std::ssize(buffer))
      file.read_exactly(at, buffer.data(), std::min(std::ssize(buffer), size - at));
  });
}

/// Reads and sends every sample as the first pass does, but transforms only a few frames.
void upload_all(const Input& input, Backend& gpu) {
  constexpr std::int64_t part_frames = 128;
  const ColumnJob job = frame_job(Signal::of(input.recording), {.size = 64}, 1 << 16);
  parallel_for(ceil_div(job.frames.count - 1, part_frames), [&](std::int64_t part, int /*worker*/) {
    const ColumnRange frames = Range{part * part_frames, (part + 1) * part_frames + 1}.within({0, job.frames.count});
    const auto helper = gpu.borrow_helper({});
    helper->analyse(job, frames, *helper->allocate(frames.size() * job.values, Buffer::Contents::undefined), 0, {});
  });
}

void time_first_pass(benchmark::State& state, bool on_gpu) {
  const auto backend = on_gpu ? gpu_for(state) : make_cpu_backend();
  if (!backend) return;
  const int hours = on_gpu ? 10 : 1;
  const InputSpec spec = minute_files(hours);
  fs::remove_all(spec.timeline->cache);
  const Stopwatch plain_pass;
  summarise(open_any(spec), *backend, false);
  state.counters["without_indices_ms"] = plain_pass.elapsed_ms();

  fs::remove_all(spec.timeline->cache);
  const Stopwatch pass;
  measure(state, [&] { summarise(open_any(spec), *backend); });
  state.counters["times_real_time"] = hours * 3.6e6 / pass.elapsed_ms();

  const Input input = open_any(spec);
  const Stopwatch reading;
  read_all(input);
  state.counters["plain_reading_ms"] = reading.elapsed_ms();

  const Stopwatch uploading;
  if (on_gpu) upload_all(input, *backend);
  if (on_gpu) state.counters["plain_upload_ms"] = uploading.elapsed_ms();

  const fs::path& hour = hour_wav();
  const Stopwatch alone;
  Renderer().render(backend, request_for(Signal::of(open_input({hour}).recording), {}));
  state.counters["hour_in_one_file_ms"] = alone.elapsed_ms();
}

}  // namespace

void add_timeline_benchmarks() {
  for (const bool on_gpu : {true, false}) {
    const std::string lead = on_gpu ? "gpu-timeline/" : "cpu-timeline/";
    add_script(lead + "unseen/10000", on_gpu, open_unseen);
    for (const int files : {files_in_a_year / 10, files_in_a_year})
      add_script(lead + "summarised/" + std::to_string(files), on_gpu, std::bind_front(open_summarised, files));
    add_script(lead + "false-colour/year", on_gpu, colour_year);
    add_script(lead + "false-colour/zoom", on_gpu, [](Session& session, auto&... rest) {
      colour_by_indices(session);
      zoom_and_pan(sparse_folder(files_in_a_year), session, rest...);
    });
    add_script(lead + "zoom/year", on_gpu, [](auto&... all) { zoom_and_pan(sparse_folder(files_in_a_year), all...); });
    add_script(lead + "zoom/noise", on_gpu, [=](auto&... all) { zoom_and_pan(minute_files(on_gpu ? 10 : 3), all...); });
    add(lead + "first-pass", 7, [on_gpu](benchmark::State& state) { time_first_pass(state, on_gpu); });
  }
}

}  // namespace hopscope::bench
