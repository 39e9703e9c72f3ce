// stft, mel and istft.

#include <pybind11/stl.h>

#include "engine/api/arrays.hpp"
#include "engine/base/limits.hpp"
#include "python/array_views.hpp"
#include "python/bindings.hpp"
#include "python/engines.hpp"
#include "python/interpreter.hpp"

namespace hopscope::python {
namespace {
namespace py = pybind11;

/// Numbers come as text, so that any that is wrong gets the commands' sentence.
Analysis analysis_of(const std::string& size, const std::optional<std::string>& hop, const std::string& window,
                     bool is_symmetric, const std::optional<std::string>& fft_size, bool is_centred) {
  Analysis analysis{.window = parse_window(window), .centered = is_centred};
  analysis.window.symmetric = is_symmetric;
  analysis.size = static_cast<int>(parse_integer(size, Setting{"size"}, limits::min_size, limits::max_size));
  if (hop) analysis.hop = parse_integer(*hop, Setting{"hop"}, 1, limits::max_hop);
  if (fft_size)
    analysis.padded_size =
        static_cast<int>(parse_integer(*fft_size, Setting{"fft-size"}, analysis.size, limits::max_fft_size));
  return analysis;
}

MelBands mel_bands_of(double rate_hz, const std::string& count, double low_hz, std::optional<double> high_hz) {
  return {rate_hz, static_cast<int>(parse_integer(count, Setting{"bands"}, 1, MelBands::max_count)), low_hz, high_hz};
}

float* floats_to_write(const py::buffer& out) { return static_cast<float*>(out.request(true).ptr); }

void stft_on_host(const ArrayStft& stft, const py::buffer& samples, const py::buffer& out, const std::string& backend) {
  const SampleArray array = samples_of(samples.request());
  float* const floats = floats_to_write(out);
  const auto engine = shared_engine(parse_enum<BackendChoice>(backend, Setting{"backend"}));
  static std::atomic<double> saved_ms = 0;
  const auto work = [&](const std::stop_token& stop) {
    api::transform_array(stft, array, floats, saved_ms, {*engine, stop});
  };

  constexpr double brief_ms = 1;  // A thread to watch it would be a good part of that.
  if (engine->choice() == BackendChoice::cuda || stft.cpu_ms(array, *engine->cpu()) > brief_ms)
    return interruptibly(work);
  without_gil([&] { work({}); });
}

/// Queues work on the caller's stream. Where `waits` holds, `out` is finished on return.
void on_stream(const GpuArray& out, std::uintptr_t stream, bool waits, const std::function<void(Backend&)>& work) {
  without_gil([&] {
    const auto gpu = backend_on({out.device(), stream});
    gpu->with_its_device([&] {
      work(*gpu);
      float first = 0;
      if (waits) gpu->borrow(out.floats())->read(0, {&first, 1});
    });
  });
}

bool stft_on_gpu(const ArrayStft& stft, const py::capsule& samples, const py::capsule& out, std::uintptr_t stream,
                 bool waits) {
  const std::optional<SampleArray> array = GpuArray(samples).samples();
  const GpuArray result(out);
  if (array) on_stream(result, stream, waits, [&](Backend& gpu) { stft.run_in_place(*array, result.floats(), gpu); });
  return array.has_value();
}

void invert_on_host(const ArrayInverse& inverse, const py::buffer& spectra, const py::buffer& out,
                    std::int64_t length) {
  const py::buffer_info view = spectra.request();
  const SpectrumArray array{static_cast<const float*>(view.ptr), view.shape.at(0), view.shape.at(1), view.shape.at(2)};
  float* const floats = floats_to_write(out);
  const auto engine = shared_engine(BackendChoice::cpu);
  interruptibly([&](const std::stop_token& stop) {
    api::invert_array(inverse, array, floats, length, {*engine, stop});
  });
}

bool invert_on_gpu(const ArrayInverse& inverse, std::int64_t length, const py::capsule& spectra, const py::capsule& out,
                   std::uintptr_t stream, bool waits) {
  const std::optional<SpectrumArray> array = GpuArray(spectra).spectra();
  const GpuArray result(out);
  if (array)
    on_stream(result, stream, waits, [&](Backend& gpu) { inverse.run(*array, result.floats(), length, gpu, {}); });
  return array.has_value();
}

}  // namespace

void bind_transforms(py::module_& module) {
  py::class_<Analysis>(module, "Analysis").def(py::init(&analysis_of));
  py::class_<MelBands>(module, "MelBands").def(py::init(&mel_bands_of));

  const auto make_stft = [](const Analysis& analysis, const std::string& values, const std::optional<MelBands>& mel,
                            bool is_for_complex) {
    return ArrayStft(analysis, parse_enum<ArrayValues>(values, Setting{"values"}), mel, is_for_complex);
  };
  py::class_<ArrayStft>(module, "Stft")
      .def(py::init(make_stft))
      .def("frames_in", &ArrayStft::frames_in)
      .def("floats_per_frame", &ArrayStft::floats_per_frame)
      .def("empty_bands", &ArrayStft::empty_bands)
      .def("on_host", stft_on_host)
      .def("on_gpu", stft_on_gpu);

  py::class_<ArrayInverse>(module, "Inverse")
      .def(py::init<const Analysis&>())
      .def("length_of", &ArrayInverse::length_of)
      .def("on_host", invert_on_host)
      .def("on_gpu", invert_on_gpu);
}

}  // namespace hopscope::python
