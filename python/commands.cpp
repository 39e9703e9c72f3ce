// What takes a source and the commands' options: the commands that give tables, `picture` and `read`.

#include <pybind11/stl.h>

#include "app/core/count.hpp"
#include "app/core/levels.hpp"
#include "app/core/options.hpp"
#include "app/core/table_commands.hpp"
#include "engine/api/arrays.hpp"
#include "engine/api/pictures.hpp"
#include "engine/base/limits.hpp"
#include "python/bindings.hpp"
#include "python/python_caller.hpp"

namespace hopscope::python {
namespace {
namespace py = pybind11;

int run_count_table(const Words& words, Caller& caller) { return run_count(words, caller, std::nullopt); }

int run_levels_table(const Words& words, Caller& caller) { return run_levels(words, caller, std::nullopt); }

void run_table_command(PythonCaller& caller, const std::string& name, const Words& words) {
  const std::map<std::string, int (*)(const Words&, Caller&)> commands{
      {"info", run_info},         {"measure", run_measure}, {"levels", run_levels_table}, {"find", run_find},
      {"detect", run_detect},     {"track", run_track},     {"extract", run_extract},     {"review", run_review},
      {"count", run_count_table}, {"group", run_group},     {"indices", run_indices}};
  caller.run([&] { commands.at(name)(words, caller); });
}

/// The options of a picture. It throws for any that are wrong whatever the input.
struct PictureWords {
  PictureWords(const Words& words, Caller& caller) : line("", "", caller) {
    add_setting_options(line);
    add_input_options(line);
    line.parse(words);
    choice = read_settings(line);
    spec = read_one_input(line);
  }

  CommandLine line;
  SettingsChoice choice;
  InputSpec spec;
};

/// A picture for each channel, top first. They share the height as they do in `hopscope render -o X.npy`.
class Pictures {
 public:
  Pictures(PythonCaller& caller, const Words& words, const std::string& width, const std::string& height) {
    const auto width_px = static_cast<int>(parse_integer(width, Setting{"width"}, 1, limits::max_image_side_px));
    const auto height_px = static_cast<int>(parse_integer(height, Setting{"height"}, 1, limits::max_image_side_px));
    caller.run([&] { render(caller, words, width_px, height_px); });
  }

  std::string unit() const {
    const PictureRequest& request = pictures_.front().request;
    if (request.background == Background::subtract) return "dB above background";
    const Channel shown = pictures_.size() == 1 ? request.signal.channel : Channel::mix();
    return LevelScale{request.analysis.unit, request.calibration, request.signal.recording->unit_of(shown)}.label();
  }
  /// The values that a pixel's hue has, if any.
  int hue_depth() const { return pictures_.front().hues ? api::depth_of(pictures_.front()) : 0; }

  /// Of each column's middle.
  std::vector<double> seconds() const {
    const PictureRequest& request = pictures_.front().request;
    std::vector<double> times(request.width);
    for (int x = 0; x < request.width; ++x) times[x] = request.view.time_at((x + 0.5) / request.width);
    return times;
  }

  /// Each row's channel, and the frequency of its middle.
  std::vector<std::pair<std::string, double>> rows() const {
    std::vector<std::pair<std::string, double>> all;
    for (const Picture& picture : pictures_) {
      for (int y = 0; y < picture.request.height; ++y)
        all.emplace_back(to_string(picture.request.signal.channel), picture.request.row_middle_hz(y));
    }
    return all;
  }

  void copy_to(const py::buffer& out, bool wants_hues) const {
    auto* floats = static_cast<float*>(out.request(true).ptr);
    for (Picture picture : pictures_) {
      if (!wants_hues) picture.hues = nullptr;
      if (!wants_hues) picture.indices = nullptr;
      const std::int64_t pitch = std::int64_t{picture.request.width} * api::depth_of(picture);
      api::copy_values(picture, {0, picture.request.height}, floats, pitch);
      floats += pitch * picture.request.height;
    }
  }

 private:
  void render(Caller& caller, const Words& words, int width_px, int height_px) {
    const PictureWords read(words, caller);
    const auto engine = caller.engine(read_backend(read.line));
    const api::Call call{*engine, caller.start_work()};
    const Input input = caller.open(read.spec, call.stop);
    const Settings settings = settings_for(read.choice, read.line, input, call);

    const std::vector<Channel> channels = settings.channel.stacked(input.recording->channels());
    const auto count = static_cast<int>(channels.size());
    if (height_px < count) throw UsageError({Setting{"height"}, " must give each channel at least one row."});
    std::vector<PictureRequest> requests;
    for (int index = 0; index < count; ++index) {
      const int own_px = (index + 1) * height_px / count - index * height_px / count;
      requests.push_back(api::picture_request(input, channels[index], settings, width_px, own_px, Interpolation::none));
    }
    api::prepare_for_pictures(requests, call);
    pictures_ = api::render_pictures(requests, call);
    caller.warn_of_gpu(*engine);
  }

  std::vector<Picture> pictures_;
};

/// Samples that have been opened, and are read once Python has made room for them.
class Reading {
 public:
  Reading(PythonCaller& caller, const Words& words) : caller_(caller) {
    caller.run([&] { open(words); });
  }

  std::tuple<std::size_t, std::int64_t, double> channels_length_and_rate() const {
    return {signals_.size(), samples_.size(), signals_.front().rate_hz()};
  }

  bool is_complex() const { return signals_.front().is_complex(); }

  void copy_to(const py::buffer& out) const {
    auto* const floats = static_cast<float*>(out.request(true).ptr);
    caller_.run([&] {
      api::read_signals(signals_, samples_, floats, {*caller_.engine(BackendChoice::cpu), caller_.start_work()});
    });
  }

 private:
  void open(const Words& words) {
    CommandLine line("", "", caller_);
    for (const char* name : {"channel", "time"}) line.option(name, "VALUE", "");
    add_clock_options(line);
    add_input_options(line);
    line.parse(words);
    const SettingsChoice choice = read_settings(line);
    const Input input = caller_.open(read_one_input(line), caller_.start_work());
    const Settings settings = with_clock_range(choice, line, input).resolve(*input.recording);

    const auto unscaled = Signal::of(input.recording).unscaled().recording;
    signals_ = Signal::of_each(unscaled, settings.channel.searched(unscaled->channels()));
    samples_ = signals_.front().samples_between(settings.view.start_s, settings.view.end_s);
  }

  PythonCaller& caller_;
  std::vector<Signal> signals_;
  SampleRange samples_;
};

}  // namespace

void bind_commands(py::module_& module) {
  const auto check_options = [](PythonCaller& caller, const Words& words) {
    caller.run([&] { PictureWords(words, caller); });
  };
  py::class_<PythonCaller>(module, "Caller")
      .def(py::init())
      .def("add_array", &PythonCaller::add_array, py::keep_alive<1, 3>())
      .def("run", run_table_command)
      .def("check_picture_options", check_options)
      .def("take_warnings", &PythonCaller::take_warnings)
      .def("take_errors", &PythonCaller::take_errors);

  py::class_<Pictures>(module, "Pictures")
      .def(py::init<PythonCaller&, const Words&, const std::string&, const std::string&>(), py::keep_alive<1, 2>())
      .def("unit", &Pictures::unit)
      .def("hue_depth", &Pictures::hue_depth)
      .def("seconds", &Pictures::seconds)
      .def("rows", &Pictures::rows)
      .def("copy_to", &Pictures::copy_to);

  py::class_<Reading>(module, "Reading")
      .def(py::init<PythonCaller&, const Words&>(), py::keep_alive<1, 2>())
      .def("channels_length_and_rate", &Reading::channels_length_and_rate)
      .def("is_complex", &Reading::is_complex)
      .def("copy_to", &Reading::copy_to);
}

}  // namespace hopscope::python
