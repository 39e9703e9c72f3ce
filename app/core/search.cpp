// The commands find and detect.

#include <fmt/core.h>

#include "app/core/console.hpp"
#include "app/core/many_inputs.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/search.hpp"
#include "engine/base/quantity.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/search/channels.hpp"
#include "engine/search/detector.hpp"
#include "engine/search/hit_table.hpp"
#include "engine/search/matcher.hpp"
#include "engine/settings/option_values.hpp"
#include "engine/threads/parallel.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

void add_hit_options(CommandLine& line) {
  line.output("The table of hits");
  line.option("format", "NAME", "csv (default), raven or audacity");
}

/// What the two commands have in common: the inputs, the back end and the table.
class SearchRun {
 public:
  explicit SearchRun(const CommandLine& line)
      : line_(line),
        format_(label_format_of_output(line, LabelFormat::csv)),
        engine_(line.caller().engine(read_backend(line))),
        inputs_(line, stop_) {
    engine_->check_choice();
    check_holds_files(format_, inputs_.size());
    inputs_.refuse_overwriting(*line.get("output"));
    for (const char* name : {"like", "labels"}) refuse_overwriting(line.get(name).value_or(""), *line.get("output"));
    output_.emplace(*line.get("output"));
  }

  const std::stop_token& stop() const { return stop_; }
  Engine& engine() { return *engine_; }

  /// For searching one of the inputs. Throws UsageError where the table's format cannot hold its files.
  api::Call call_for(const Input& input, const Progress& progress) {
    if (const Timeline* timeline = timeline_of(input)) check_holds_files(format_, timeline->segments().size());
    return {*engine_, stop_, progress, inputs_.like_calls()};
  }

  using Search = std::function<void(const Input& input, HitTable& hits, const Progress& progress)>;
  int finish(const Search& search, std::optional<std::size_t> top, HitTable::Order order) {
    HitTable all(top);
    const int status = inputs_.run([&](const Input& input, const Progress& progress) -> ManyInputs::Finish {
      const auto own = std::make_shared<HitTable>(top);
      search(input, *own, progress);
      return [&all, own] { all.append(std::move(*own)); };
    });
    Warnings warnings;
    output_->append(all.text(order, format_, warnings));
    output_->commit();
    line_.caller().warn_of_each(warnings);
    line_.caller().warn_of_gpu(*engine_);
    if (line_.has("timing")) print_timing(engine_->best()->name(), {}, {{"total", clock_.elapsed_ms()}});
    return status;
  }

 private:
  const CommandLine& line_;
  const Stopwatch clock_;
  const std::stop_token stop_ = line_.caller().start_work();
  LabelFormat format_;
  std::shared_ptr<Engine> engine_;
  ManyInputs inputs_;
  std::optional<OutputFile> output_;
};

/// With a name for each.
std::vector<Example> read_examples(const CommandLine& line, const Input& like, const Settings& settings, SearchRun& run,
                                   std::vector<std::string>& names) {
  const int channels = like.recording->channels();
  const LabelSnapshot labels = read_label_option(line, like);
  if (!labels) {
    names = {line.get("label").value_or("match")};
    const Channel channel = loudest_channel(*run.engine().cpu(), like.recording, settings.channel.searched(channels),
                                            settings.view, run.stop());
    return {{Signal::of(like.recording, channel), settings.view}};
  }

  std::vector<Example> examples;
  for (const auto& [id, label] : labels->entries) {
    if (line.has("label") && label->text != line.get("label")) continue;
    const Channel channel = line.get("channel").value_or("all") != "all" ? settings.channel.one(channels)
                                                                         : Channel::numbered(label->channel);
    // A side that the label leaves open takes that of --freq.
    const Box box{label->start_s, label->end_s, label->low_hz.value_or(settings.view.low_hz),
                  label->high_hz.value_or(settings.view.high_hz)};
    examples.push_back({Signal::of(like.recording, channel), box});
    names.push_back(label->text);
  }
  if (examples.empty()) {
    throw UsageError(fmt::format("'{}' has no label{} for '{}'.", *line.get("labels"),
                                 line.has("label") ? fmt::format(" named '{}'", *line.get("label")) : "",
                                 like.spec.name()));
  }
  return examples;
}

/// The timeline that is searched is the same one as an example, so that --time counts alike in both.
InputSpec read_example_spec(const CommandLine& line) {
  const std::string path = line.get("like").value();
  InputSpec searched = read_inputs(line).front();
  if (searched.timeline && line.operands() == Words{path}) return searched;

  InputSpec spec = searched.with_path(path);
  spec.array = line.caller().array_named(path);
  if (!spec.array) spec.timeline = InputSpec::of({spec.path}).timeline;
  return spec;
}

/// What the options leave open stays as it is in `detector`.
Detector read_detector(const CommandLine& line, Detector detector) {
  if (const auto snr = line.get("snr")) detector.snr_db = parse_quantity(*snr, Quantity::level, "--snr", 0.1, 200);
  if (const auto gap = line.get("gap"))
    detector.gap_s = parse_quantity(*gap, Quantity::time, "--gap", 0, Detector::longest_event_s);
  if (const auto length = line.get("length")) {
    // An open end must not contradict the other.
    Detector given{.shortest_s = -1, .longest_s = -1};
    parse_interval(*length, Quantity::time, Setting{"length"}, 0, Detector::longest_event_s, given.shortest_s,
                   given.longest_s);
    detector.shortest_s =
        given.shortest_s >= 0 ? given.shortest_s : std::min(detector.shortest_s, given.longest_s / 10);
    detector.longest_s = given.longest_s >= 0 ? given.longest_s : std::max(detector.longest_s, 10 * given.shortest_s);
  }
  return detector;
}

}  // namespace

int run_find(const Words& words, Caller& caller) {
  CommandLine line("hopscope find INPUT... --like FILE (--time A:B [--freq LO:HI] | --labels TABLE) -o HITS",
                   "Find the sounds that look like an example, best first. This does not identify species.", caller);
  add_hit_options(line);
  line.option("like", "FILE", "The recording that holds the example: the box of --time and --freq, or its --labels");
  line.option("label", "TEXT", "Only the labels with this text are examples; for a box, the hits' name");
  line.option("match", "NAME", "tolerant (default), or pearson for the plain correlation in dB");
  line.option("threshold", "SCORE", "From 0 to 1 (default 0.5; 0 with --top)");
  line.option("top", "N", "Keep only so many of the best");
  add_label_options(line, "Examples: a table, or 'saved' for the recording's own");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  if (!line.has("like") || line.has("time") == line.has("labels"))
    throw UsageError("The example is missing; give --like FILE with either --time A:B or --labels TABLE.");
  refuse_picture_options(line, "find");
  const auto matching = parse_enum<Matching>(line.get("match").value_or("tolerant"), "--match");
  std::optional<std::size_t> top;
  if (line.has("top")) top = parse_integer(*line.get("top"), "--top", 1, 100'000'000);
  const float usual_threshold = top ? 0 : Matcher::usual_threshold;
  const float threshold = line.has("threshold")
                              ? static_cast<float>(parse_number(*line.get("threshold"), "--threshold", 0, 1))
                              : usual_threshold;
  SettingsChoice choice = read_settings(line);
  SearchRun run(line);

  const Input like = caller.open(read_example_spec(line), run.stop());
  std::vector<std::string> names;
  const std::vector<Example> examples = read_examples(line, like, choice.resolve(*like.recording), run, names);
  if (!choice.gives_size() || line.get("size") == "auto")
    choice.words["size"] = std::to_string(Matcher::size_for(examples));
  const Settings settings = choice.resolve(*like.recording);
  api::require_plain_stft(settings, "find");
  const Matcher matcher(*run.engine().cpu(), examples, settings.analysis, matching, run.stop());

  const auto search = [&](const Input& input, HitTable& hits, const Progress& progress) {
    const Box range = with_clock_range({}, line, input).resolve(*input.recording).view;

    const auto keep = [&](const std::vector<Match>& matches) { hits.add(input, matches, names); };
    api::find({input.recording, settings.channel, range}, matcher, threshold, keep, run.call_for(input, progress));
  };
  return run.finish(search, top, HitTable::Order::best_first);
}

int run_detect(const Words& words, Caller& caller) {
  CommandLine line("hopscope detect INPUT... --freq LO:HI [--snr DB] [--length MIN:MAX] [--gap SECONDS] -o HITS",
                   "Find events by their energy in a band, against a running background.", caller);
  add_hit_options(line);
  line.option("snr", "DB", "How far above the background an event must be (default 10)");
  line.option("length", "MIN:MAX", "Of an event, in seconds (default 0.01:10, and shorter for a wide band of IQ)");
  line.option("gap", "SECONDS", "Parts that are nearer make one event (default: a fifth of the shortest length)");
  line.option("label", "TEXT", "The hits' name (default event)");
  add_setting_options(line);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  if (!line.has("freq") && !line.has("preset")) throw UsageError("--freq is missing; give the band in which to look.");
  refuse_picture_options(line, "detect");
  read_detector(line, {});  // Checks the options before any file is opened.
  const SettingsChoice choice = read_settings(line);
  SearchRun run(line);

  const auto search = [&](const Input& input, HitTable& hits, const Progress& progress) {
    const api::Call call = run.call_for(input, progress);
    const Settings settings = settings_for(choice, line, input, call);
    Detector detector = read_detector(
        line, Detector::usual_for(input.recording->frequencies(), settings.view.low_hz, settings.view.high_hz));
    if (choice.gives_size() || line.has("hop")) detector.analysis = settings.analysis;

    const auto keep = [&](const std::vector<Match>& events) {
      hits.add(input, events, {line.get("label").value_or("event")});
    };
    api::detect({input.recording, settings.channel, settings.view}, detector, keep, call);
  };
  return run.finish(search, std::nullopt, HitTable::Order::as_added);
}

}  // namespace hopscope
