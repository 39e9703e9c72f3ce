#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "engine/api/transform.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/settings/option_values.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

std::vector<Box> read_boxes(const CommandLine& line, const char* option) {
  constexpr double farthest = 1e12;
  std::vector<Box> boxes;
  for (const std::string& text : line.all(option)) {
    const auto parts = split(text, ':');
    if (parts.size() != 4)
      throw UsageError(
          fmt::format("--{} must be START:END:LOW:HIGH, of which any may be empty, not '{}'.", option, text));
    Box& box = boxes.emplace_back(Box{0, farthest, 0, farthest});
    parse_interval(fmt::format("{}:{}", parts[0], parts[1]), Quantity::time, Setting{option}, 0, farthest, box.start_s,
                   box.end_s);
    parse_interval(fmt::format("{}:{}", parts[2], parts[3]), Quantity::frequency, Setting{option}, 0, farthest,
                   box.low_hz, box.high_hz);
  }
  return boxes;
}

void refuse_boxes_outside(const std::vector<Box>& boxes, const char* option, const Recording& recording) {
  for (const Box& box : boxes) {
    if (box.start_s < recording.duration_s() && box.low_hz < recording.frequencies().highest_hz) continue;
    throw UsageError(fmt::format("A box of --{} lies outside the signal, which ends at {:g} s and {:g} Hz.", option,
                                 recording.duration_s(), recording.frequencies().highest_hz));
  }
}

}  // namespace

int run_resynth(const Words& words) {
  CommandLine line("hopscope resynth INPUT -o OUT [--remove BOX]... [--keep BOX]... [OPTIONS]",
                   "Take a sound through the STFT and back, without some boxes or with only some.");
  line.output("A .wav file (32-bit float) or a .flac file (24-bit)");
  line.option("remove", "START:END:LOW:HIGH", "Silence this box; any part may be empty; repeatable");
  line.option("keep", "START:END:LOW:HIGH", "Silence all but these boxes");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Stopwatch clock;
  refuse_picture_options(line, "resynth");
  if (line.has("freq")) throw UsageError("--freq is for pictures; to keep a band, give --keep ::LOW:HIGH.");
  const Mask mask{read_boxes(line, "keep"), read_boxes(line, "remove")};
  const auto choice = read_settings(line);
  Engine engine(read_backend(line));
  const api::Call call{engine, terminal().start_work(), terminal().progress()};

  const Input input = terminal().open(read_one_input(line), call.stop);
  const Settings settings = settings_for(choice, line, input, {engine, call.stop});
  refuse_boxes_outside(mask.kept, "keep", *input.recording);
  refuse_boxes_outside(mask.removed, "remove", *input.recording);
  const std::filesystem::path path = line.get("output").value();
  refuse_overwriting(input, path);

  const Recording& recording = *input.recording;
  const std::vector<Signal> channels = Signal::of_each(Signal::of(input.recording).unscaled().recording,
                                                       settings.channel.searched(recording.channels()));
  api::write_resynthesis(channels, settings.analysis, mask,
                         channels.front().samples_between(settings.view.start_s, settings.view.end_s), path, call);
  terminal().warn_of_gpu(engine);
  if (line.has("timing")) print_timing(engine.best()->name(), {}, {{"total", clock.elapsed_ms()}});
  return 0;
}

}  // namespace hopscope
