#include <fmt/core.h>

#include "app/batch.hpp"
#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/page_options.hpp"
#include "app/panel_options.hpp"
#include "app/render_daily.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/quantity.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/picture/false_colour.hpp"
#include "engine/platform/folders.hpp"
#include "engine/threads/parallel.hpp"
#include "engine/timeline/timeline.hpp"
#include "ui/figure/figure_command.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t most_pages = 1'000'000;

void declare_render_options(CommandLine& line) {
  line.output(
      "A .png, .svg, .pdf or .npy file. For many inputs, a pattern with {name}, {ext}, {dir}, {page} or {start}");
  add_figure_options(line);
  line.option("layout", "NAME", "For a timeline: line (default), or daily for a row of levels for each day");
  add_sweep_option(line);
  add_panel_options(line);
  line.group("Batches");
  line.option("every", "SECONDS", "Cut each input into pages of this length");
  line.option("skip-existing", nullptr, "Leave outputs that exist as they are");
  add_setting_options(line);
  add_input_options(line);
}

class RenderRun {
 public:
  RenderRun(const CommandLine& line, std::stop_token stop)
      : line_(line),
        stop_(std::move(stop)),
        pattern_(*line.get("output")),
        format_(figure_format(pattern_)),
        blank_(read_figure(line, format_)),
        is_daily_(wants_daily_layout(line)),

        settings_(read_settings(line)),
        sweep_(read_sweep(line)),
        engine_(read_backend(line)) {
    read_waveform(line);  // Wrong usage is told once, before any input is opened.
    if (const auto text = line.get("every")) every_s_ = parse_quantity(*text, Quantity::time, "--every", 0.001, 1e9);
    const auto inputs = read_inputs(line);
    Batch batch =
        plan_batch(inputs.empty() ? std::vector{read_one_input(line)} : inputs, pattern_, every_s_.has_value());
    items_ = std::move(batch.items);
    folder_problems_ = std::move(batch.problems);
  }

  int run() {
    engine_.check_choice();
    if (const auto spec = read_minus(line_)) minus_ = std::make_shared<const Input>(terminal().open(*spec, stop_));
    const auto fonts =
        blank_.page.bare && format_ != FigureFormat::svg && format_ != FigureFormat::pdf ? nullptr : start_fonts();
    for (const auto& sentence : folder_problems_) terminal().report_error(sentence);
    std::atomic<int> status = folder_problems_.empty() ? 0 : 1;
    const auto render_item = [&](std::int64_t index, int) {
      throw_if_stopped(stop_);
      const bool alone = items_.size() == 1;
      const int result =
          guarded([&] { return render_input(items_[index]); }, alone ? "" : items_[index].input.path.string());
      if (result != 0) status = alone ? result : 1;
      const auto done = ++items_done_;
      show_progress(static_cast<double>(done) / static_cast<double>(items_.size()),
                    fmt::format("{} of {} files", done, items_.size()));
    };
    // With enough files each core takes whole ones, so that decoding, analysis and encoding all overlap.
    parallel_for(std::ssize(items_), render_item, std::ssize(items_) >= std::min(core_count(), 4) ? core_count() : 1);
    throw_if_stopped(stop_);
    terminal().warn_of_gpu(engine_);
    if (line_.has("timing")) {
      print_timing(used_gpu_ ? "cuda" : "cpu", times_,
                   {{"open", open_ms_}, {"start", start_ms_}, {"write", write_ms_}, {"total", clock_.elapsed_ms()}});
    }
    return status;
  }

 private:
  bool skips(const std::string& output) const {
    std::error_code missing;
    return line_.has("skip-existing") && fs::exists(output, missing);
  }

  int render_input(const BatchItem& item) {
    if (!every_s_ && skips(item.output_for(1, 0))) return 0;
    const Stopwatch opening;
    const auto input = std::make_shared<Input>(terminal().open(item.input, stop_));
    count(open_ms_, opening);
    PanelCommand whole = read_panel(line_, settings_, input, {engine_, stop_});
    whole.sweep = sweep_;
    if (minus_) set_minus(whole, minus_, line_, {engine_, stop_});

    const Viewport& view = whole.settings.view;
    const double least_s = shortest_indexed_view_s(*input->recording);
    if (whole.settings.appearance.hue == Hue::indices && !is_daily_ && every_s_.value_or(view.duration_s()) < least_s)
      terminal().warn(fmt::format("Indices need a view of {} s or more, so this shows the level.", std::ceil(least_s)));
    const double span_s = std::min(view.end_s, input->recording->duration_s()) - view.start_s;
    const auto pages = every_s_ ? std::max<std::int64_t>(1, std::llround(std::ceil(span_s / *every_s_ - 1e-9))) : 1;
    if (pages > most_pages)
      throw UsageError(fmt::format("--every gives {} pages, and the limit is {}.", pages, most_pages));
    std::atomic<std::int64_t> pages_done = 0;
    const auto render_page = [&](std::int64_t page, int) {
      FigureCommand command = blank_;
      PanelCommand& one = command.panels.emplace_back(whole);
      if (every_s_) {  // The last page keeps the others' scale.
        one.settings.view.start_s = view.start_s + static_cast<double>(page) * *every_s_;
        one.settings.view.end_s = one.settings.view.start_s + *every_s_;
      }
      const auto output = item.output_for(page + 1, one.settings.view.start_s);
      if (!skips(output)) render_figure(command, output, pages);
      if (items_.size() == 1) show_progress(static_cast<double>(++pages_done) / static_cast<double>(pages), "");
    };
    parallel_for(pages, render_page, pages >= core_count() ? core_count() : 1);
    return 0;
  }

  void render_figure(const FigureCommand& command, const fs::path& path, std::int64_t pages) {
    command.refuse_overwriting_inputs(path);
    std::error_code reported_by_writing;
    if (has_placeholders(pattern_)) make_folders(path.parent_path(), reported_by_writing);
    OutputFile output(path);
    if (is_daily_) {
      render_daily(command, format_, output, {engine_, stop_, terminal().progress()});
      return output.commit();
    }

    Figure figure(command.scene(), command.page);
    const Stopwatch starting;
    const auto figures_left = static_cast<double>((std::ssize(items_) - items_done_) * pages);
    figure.prepare({.engine = engine_, .stop = stop_, .like_calls = figures_left * available_threads() / core_count()});
    count(start_ms_, starting);

    const Progress progress([&, bar = terminal().progress()](double fraction) {
      constexpr double quiet_ms = 100;
      if (items_.size() == 1 && pages == 1 && clock_.elapsed_ms() > quiet_ms) bar.report(fraction);
    });
    const StageTimes times = figure.render({engine_, stop_, progress});
    if (figure.used_gpu()) used_gpu_ = true;

    const Stopwatch writing;
    figure.write(format_, output, command.line(path, InputSpec::Paths::without_folders), stop_);
    throw_if_stopped(stop_);
    output.commit();
    count(write_ms_, writing);
    const std::scoped_lock lock(mutex_);
    times_ += times;
  }

  void count(double& total_ms, const Stopwatch& stopwatch) {
    const std::scoped_lock lock(mutex_);
    total_ms += stopwatch.elapsed_ms();
  }

  const Stopwatch clock_;
  std::atomic<bool> used_gpu_ = false;
  const CommandLine& line_;
  const std::stop_token stop_;
  const std::string pattern_;
  const FigureFormat format_;
  const FigureCommand blank_;  ///< Without its panel.
  const bool is_daily_;

  const SettingsChoice settings_;
  const std::vector<SweepAxis> sweep_;
  Engine engine_;
  std::shared_ptr<const Input> minus_;
  std::optional<double> every_s_;
  std::vector<BatchItem> items_;
  std::vector<std::string> folder_problems_;
  std::atomic<std::int64_t> items_done_ = 0;
  std::mutex mutex_;
  StageTimes times_;
  double open_ms_ = 0;
  double start_ms_ = 0;
  double write_ms_ = 0;
};

}  // namespace

int run_render(const Words& words) {
  CommandLine line("hopscope render INPUT... -o OUT [OPTIONS]",
                   "Make a figure of each input, or write the pooled picture as numbers.");
  declare_render_options(line);
  if (!line.parse(words)) return 0;
  return RenderRun(line, terminal().start_work()).run();
}

}  // namespace hopscope
