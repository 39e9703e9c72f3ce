#include <fmt/core.h>

#include "app/choices.hpp"
#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "app/render_daily.hpp"
#include "engine/base/quantity.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/picture/hues.hpp"
#include "engine/timeline/clock_range.hpp"
#include "ui/features/survey/survey_feature.hpp"
#include "ui/features/timeline/days_panel.hpp"
#include "ui/shell/application.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/window/main_window.hpp"

namespace hopscope {
namespace {

constexpr const char* command_list = R"(Commands, which need no display (each takes --help):
  render INPUT... -o OUT   a figure (.png .svg .pdf), or the pooled picture as numbers (.npy)
  figure --panel INPUT...  one figure of several lettered panels
  stft INPUT -o OUT        every frame and bin (.npy .csv)
  spectrum INPUT -o OUT    the mean and maximum spectrum, as a figure or a table (.csv)
  info INPUT               format, length, tags and warnings
  measure INPUT...         the numbers of a box, or of each label
  levels INPUT... -o OUT   sound levels in bands over time, as a table or a figure
  indices INPUT... -o OUT  acoustic indices for each minute (.csv)
  find INPUT... -o HITS    sounds like an example
  detect INPUT... -o HITS  events in a band
  review INPUT... -o OUT   a detector's table with its verdicts, a sample of it, or its thresholds
  count INPUT... -o OUT    calls by hour, day or night, as a table or a figure
  group INPUT... -o OUT    labelled sounds, sorted into kinds (.csv)
  track INPUT -o OUT       pitch, formants, intensity or the peak frequency (.csv)
  extract INPUT... -o OUT  a box, or each label, as a recording of its own (.wav .flac .sigmf-meta)
  resynth INPUT -o OUT     the sound through the STFT and back, without some boxes
  compare A [B]            the delay, gain and transfer function between two signals
  labels FILE -o OUT       convert a table, or a recording's markers, to Audacity, Raven, CSV, a TextGrid or SigMF
  index INPUT...           summarise folders ahead of time, for timelines
  synth SIGNAL -o OUT      write a generated signal (.wav .flac)
  backends                 what can run here, and why not the rest)";

void declare_window_options(CommandLine& line) {
  line.option("version", nullptr, "Print the version");
  line.option("choices", "OPTION", "Print the words that an option takes, for shell completion");
  line.group("Window");
  line.option("screenshot", "OUT.png", "Wait for the exact picture, save the window, and quit");
  line.option("width", "PIXELS", "Of the window");
  line.option("height", "PIXELS", "Of the window");
  line.option("theme", "NAME", "dark (default) or light");
  line.option("layout", "NAME", "For a timeline: daily brings up its days");
  line.option("live", nullptr, "Show a sound input device");
  line.option("device", "NAME", "For --live: part of the device's name");
  line.option("review", "TABLE", "Open a detector's table in the gallery");
  add_sweep_option(line);
  add_minus_option(line);
  add_label_options(line, "Import these labels: Audacity, Raven or CSV");
  add_setting_options(line);
  add_input_options(line);
  line.footer(command_list);
}

/// All that the command line asks for, checked before a window opens.
struct Launch {
  std::optional<InputSpec> input;
  SettingsChoice settings;
  std::vector<SweepAxis> sweep;
  std::optional<std::string> labels_path;
  BackendChoice backend = BackendChoice::automatic;
  std::optional<Theme> theme;
  QSize size;
  std::optional<std::string> screenshot;
  std::optional<std::string> live_device;
  bool timing = false;
  std::optional<InputSpec> minus = std::nullopt;
  LabelReading label_reading = {};
  bool shows_rejected = false;
  std::optional<std::string> from = std::nullopt;
  std::optional<std::string> to = std::nullopt;
  bool shows_days = false;
  std::optional<int> live_rate_hz = std::nullopt;
  bool chooses_gaps = false;
  Hue hue = Hue::level;
  std::optional<std::string> review_path = std::nullopt;
};

/// They are imported once the recording is open, since that places them. The window asks for unknown columns.
void check_labels(const Launch& launch) {
  LabelReading reading = launch.label_reading;
  reading.rate_hz = 1;
  Warnings told_later;
  try {
    read_labels(*launch.labels_path, told_later, reading);
  } catch (const UnknownColumns&) {
    if (launch.screenshot) throw;
  }
}

Launch read_launch(const CommandLine& line) {
  Launch launch{std::nullopt, read_settings(line), read_sweep(line), line.get("labels"), read_backend(line)};
  const auto& operands = line.operands();
  if (!operands.empty() && InputSpec::of({operands.begin(), operands.end()}).timeline) {
    launch.input = read_timeline(line);
    // Seconds on the command line count through the gaps.
    launch.chooses_gaps = !line.has("gaps") && !line.has("time") && !line.has("labels") && !line.has("minus");
  } else if (!read_inputs(line).empty()) {
    launch.input = read_one_input(line);
  }
  launch.from = line.get("from");
  launch.to = line.get("to");
  launch.shows_days =
      parse_enum<FigureLayoutChoice>(line.get("layout").value_or("line"), "--layout") == FigureLayoutChoice::daily;
  if (const auto text = line.get("theme")) launch.theme = parse_enum<Theme>(*text, "--theme");
  if (const auto text = line.get("width"))
    launch.size.setWidth(static_cast<int>(parse_integer(*text, "--width", 200, 16384)));
  if (const auto text = line.get("height"))
    launch.size.setHeight(static_cast<int>(parse_integer(*text, "--height", 200, 16384)));
  if (line.has("live")) launch.live_device = line.get("device").value_or("");
  if (const auto text = line.get("rate"); text && line.has("live")) {
    constexpr int highest_live_rate_hz = 384000;  // PulseAudio's limit.
    launch.live_rate_hz =
        static_cast<int>(parse_whole_quantity(*text, Quantity::frequency, "--rate", 1000, highest_live_rate_hz));
  }
  if (line.has("device") && !line.has("live")) throw UsageError("--device needs --live.");
  if (line.has("live") && launch.input) throw UsageError("--live shows a device, so it takes no other input.");
  if (line.has("labels") && !launch.input) throw UsageError("--labels needs a recording.");
  launch.review_path = line.get("review");
  if (launch.review_path && !launch.input) throw UsageError("--review needs the recordings that the table is about.");
  if (launch.review_path) check_readable(*launch.review_path);
  launch.minus = read_minus(line);
  launch.hue = parse_enum<Hue>(line.get("color-by").value_or("level"), "--color-by");
  if (launch.minus) check_hue_of_two(launch.hue);
  if (launch.minus && !launch.sweep.empty())
    throw UsageError("The window takes --minus or --sweep; 'hopscope render' takes both.");
  launch.timing = line.has("timing");
  launch.screenshot = line.get("screenshot");
  if (launch.screenshot && !to_lower(*launch.screenshot).ends_with(".png"))
    throw UsageError("--screenshot needs a name that ends in .png.");
  for (const auto& spec : {launch.input, launch.minus}) {
    if (spec && (spec->is_file() || spec->timeline)) check_readable(spec->path);
    if (spec && launch.screenshot) refuse_overwriting(spec->path, *launch.screenshot);
  }
  if (launch.labels_path == saved_labels_word) launch.labels_path.reset();  // The window always has those.
  launch.label_reading = read_column_options(line);
  launch.shows_rejected = line.has("rejected");
  if (launch.labels_path) check_labels(launch);
  if (launch.screenshot) OutputFile{*launch.screenshot};
  return launch;
}

void choose_platform(const Launch& launch) {
  const QByteArray chosen = qgetenv("QT_QPA_PLATFORM");
  const bool needs_display = chosen.isEmpty() || chosen.startsWith("xcb") || chosen.startsWith("wayland");
  if (!needs_display || has_display()) return;
  if (!launch.screenshot)
    throw FileError("There is no display to open a window on; 'hopscope render' makes a figure without one.");
  qputenv("QT_QPA_PLATFORM", "offscreen");
}

/// Qt aborts where it cannot reach the display. This gives its first complaint as an ordinary error instead.
void report_failed_start(QtMsgType type, const QMessageLogContext& context, const QString& message) {
  if (type != QtFatalMsg && (type == QtDebugMsg || !QByteArray(context.category).startsWith("qt.qpa"))) {
    return fmt::print(stderr, "{}\n", message.toStdString());
  }
  static const std::string cause = message.simplified().toStdString();
  if (type != QtFatalMsg) return;
  terminal().report_error("Cannot open a window: " + cause + ".");
  std::_Exit(1);
}

/// Carries a launch out in a window, and ends the run where a script is waiting for it.
class Launcher {
 public:
  Launcher(const Launch& launch, Context& context, MainWindow& window)
      : launch_(launch), context_(context), window_(window) {
    start_gpu_in_time();
    QObject::connect(&context.loader, &Loader::opened, &poll_,
                     [this](const Input&, const FileStamp&, double open_ms) { on_opened(open_ms); });
    if (launch.timing) {
      QObject::connect(&window.canvas(), &Canvas::exact_painted, &poll_, [this] {
        print_timing(context_.pictures.path().toStdString(), context_.pictures.times(),
                     {{"open", open_ms_}, {"since start", clock_.elapsed_ms()}});
      });
    }
    if (launch.screenshot) await_screenshot();

    if (launch.live_device) {
      window.live().set_rate(launch.live_rate_hz);
      window.live().start(Recorder::find_device(QString::fromStdString(*launch.live_device)), launch.settings);
      context.workspace.change(set_sweep, launch.sweep);
      return;
    }
    window.opener().use_for_next_input(launch.settings);
    if (launch.input)
      window.opener().open(*launch.input, launch.chooses_gaps ? Loader::Gaps::as_suits : Loader::Gaps::as_given);
  }

 private:
  /// Ends the run as a command would end with this error.
  void fail(const std::exception_ptr& error) {
    poll_.stop();
    QCoreApplication::exit(guarded([&]() -> int { std::rethrow_exception(error); }));
  }

  /// CUDA's start-up would compete with the first picture, and a screenshot is not worth starting it for.
  void start_gpu_in_time() {
    const bool needs_cuda = launch_.backend == BackendChoice::cuda;
    if (needs_cuda || (!launch_.input && !launch_.screenshot)) context_.gpu.start();
    if (!launch_.screenshot) {
      QObject::connect(&context_.pictures, &PictureModel::pictures_changed, &poll_, [this] {
        if (!context_.pictures.pictures().empty()) context_.gpu.start();
      });
    }
    QObject::connect(&context_.gpu, &GpuStatus::changed, &poll_, [this, needs_cuda] {
      const Engine& engine = context_.engine;
      if (!needs_cuda || engine.gpu_state() != Engine::GpuState::unusable) return;
      fail(std::make_exception_ptr(BackendError(engine.gpu_problem())));
    });
  }

  void on_opened(double open_ms) {
    open_ms_ = open_ms;
    ++opened_;
    if (opened_ == 2 && launch_.minus) context_.workspace.change([this](ViewState& state) { show_difference(state); });
    if (opened_ > 1) return;

    if (launch_.from || launch_.to) context_.workspace.change([this](ViewState& state) { show_clock_range(state); });
    if (launch_.shows_days) window_.panels().bring_out("days");
    if (!launch_.sweep.empty()) context_.workspace.change(set_sweep, launch_.sweep);
    context_.labels.show_rejected(launch_.shows_rejected);
    if (launch_.review_path)
      context_.of_features.find<SurveyModels>()->review.open(*launch_.review_path, launch_.label_reading);
    if (!launch_.labels_path) return open_minus();
    QObject::connect(
        &window_.saver(), &Saver::ended, &poll_, [this] { open_minus(); }, Qt::SingleShotConnection);
    window_.saver().import_labels(*launch_.labels_path, launch_.label_reading);
  }

  void show_clock_range(ViewState& state) const {
    const SettingsChoice range{.words = {{"time", clock_range(*state.side().input, launch_.from, launch_.to)}}};
    const Viewport view = range.resolve(*state.side().recording()).view;
    state.view.start_s = view.start_s;
    state.view.end_s = view.end_s;
  }

  void open_minus() {
    if (!launch_.minus) return;
    context_.workspace.change([](ViewState& state) {
      toggle_comparison(state);
      activate_side(state, 0);
    });
    context_.loader.open(*launch_.minus);
  }

  /// The input is B, and what is subtracted A. A range or a hue from the command line is meant for the two.
  void show_difference(ViewState& state) const {
    const auto range = state.appearance.db;
    show_sides(state, Comparison::difference);
    if (state.comparison != Comparison::off) state.active = 1;
    state.appearance.db = range;
    state.appearance.hue = launch_.hue;
  }

  bool awaits_gpu() const { return launch_.backend == BackendChoice::cuda && !has_heard_of_gpu_; }

  void await_screenshot() {
    // A failure is told twice: to the user in the window's words, and then to us. Its first telling is left out.
    QObject::connect(
        &context_.messages, &Messages::warned, &poll_,
        [this](const QString& sentence) {
          if (poll_.isActive()) terminal().warn(sentence.toStdString());
        },
        Qt::QueuedConnection);
    QObject::connect(&context_.loader, &Loader::failed, &poll_,
                     [this](const std::exception_ptr& error) { fail(error); });
    QObject::connect(&context_.pictures, &PictureModel::failed, &poll_,
                     [this](const std::exception_ptr& error) { fail(error); });
    QObject::connect(&context_.gpu, &GpuStatus::changed, &poll_, [this] { has_heard_of_gpu_ = true; });
    QObject::connect(&poll_, &QTimer::timeout, [this] {
      constexpr double live_s = 3;
      const ViewState& state = context_.state();
      if (window_.live().is_running() && state.side().recording()->duration_s() > live_s) window_.live().stop();
      if (state.has_input() && context_.pictures.layout().empty()) {
        return fail(std::make_exception_ptr(UsageError("The window has no room for the picture.")));
      }
      if (awaits_gpu() || window_.live().is_running() || !window_.is_settled()) return;

      QCoreApplication::sendPostedEvents(&poll_);  // The last warnings.
      poll_.stop();
      QCoreApplication::processEvents();  // Lets the charts lay themselves out.
      QCoreApplication::exit(guarded([this] {
        write_screenshot(window_.canvas().screenshot(window_), *launch_.screenshot);
        return 0;
      }));
    });
    poll_.start(5);
  }

  const Stopwatch clock_;
  const Launch& launch_;
  Context& context_;
  MainWindow& window_;
  QTimer poll_;
  int opened_ = 0;
  bool has_heard_of_gpu_ = false;
  double open_ms_ = 0;
};

}  // namespace

int run_window(const Words& words) {
  CommandLine line("hopscope [INPUT...] [OPTIONS]\n       hopscope COMMAND [INPUT] [OPTIONS]",
                   "Hopscope, a spectrogram viewer. INPUT is a file, a folder or several files, - for standard input, "
                   "or a generated signal.");
  declare_window_options(line);
  if (!line.parse(words)) return 0;
  if (line.has("version")) {
    fmt::print("hopscope {}\n", HOPSCOPE_VERSION);
    return 0;
  }
  if (const auto option = line.get("choices")) {
    for (const std::string& word : choices_of(*option)) fmt::print("{}\n", printable(word));
    return 0;
  }
  const Launch launch = read_launch(line);
  choose_platform(launch);
  int argc = 1;
  std::string name = "hopscope";
  std::array<char*, 2> argv{name.data(), nullptr};
  const auto usual_handler = qInstallMessageHandler(report_failed_start);
  const Application application(argc, argv.data());
  qInstallMessageHandler(usual_handler);
  QApplication::setDesktopFileName("hopscope");

  Engine engine(launch.backend);
  Context context(engine, launch.screenshot ? Context::Storage::leaving_no_trace()
                                            : Context::Storage{.preferences_path = Preferences::default_path()});
  MainWindow window(context);
  if (launch.theme) apply_theme(*launch.theme, context.pictures);
  if (launch.size.width() > 0 || launch.size.height() > 0) window.setWindowState(Qt::WindowNoState);
  window.resize(launch.size.width() > 0 ? launch.size.width() : window.width(),
                launch.size.height() > 0 ? launch.size.height() : window.height());
  const Launcher launcher(launch, context, window);
  window.show();
  return QApplication::exec();
}

}  // namespace hopscope
