#include "ui/features/spectrum/spectra.hpp"

#include <fmt/core.h>

#include "engine/api/measuring.hpp"
#include "engine/scan/box_in_signal.hpp"

namespace hopscope {
namespace {

Measurement of_frame(const Probe& probe) {
  return {.hz_per_bin = probe.hz_per_bin(),
          .first_bin_hz = probe.first_bin_hz(),
          .mean_levels = probe.levels(),
          .max_levels = probe.levels()};
}

std::vector<float> every(int step, const std::vector<float>& values) {
  std::vector<float> kept;
  for (std::size_t index = 0; index < values.size(); index += step) kept.push_back(values[index]);
  return kept;
}

}  // namespace

SpectraRequest SpectraRequest::of(const ViewState& state, const Readings& readings, const Viewport& band,
                                  int width_px) {
  SpectraRequest request;
  Source first{.signal = state.signal(), .analysis = state.side().analysis};
  if (state.selection) {
    request.selection = state.selection->box;
  } else if (const auto& reading = readings.at_pointer()) {
    request.seconds = reading->spot.seconds;
    if (state.comparison == Comparison::off)
      first = {.signal = reading->spot.signal, .analysis = reading->spot.analysis};
  }
  first.calibration = state.calibration();
  request.sources = {first};

  if (state.comparison != Comparison::off) {
    ViewState other = state;
    other.active = 1 - state.active;
    request.sources.front().name = state.active == 0 ? "A" : "B";
    request.sources.push_back({.signal = other.signal(),
                               .analysis = other.side().analysis,
                               .name = other.active == 0 ? "A" : "B",
                               .calibration = other.calibration()});
  }
  for (Source& source : request.sources)
    source.steps_per_bin = steps_per_bin(source.analysis, source.signal.rate_hz(), band, width_px);
  return request;
}

std::string SpectraRequest::subject() const {
  const Signal& signal = sources.front().signal;
  std::string text = selection ? fmt::format("Selection, {:.3f} to {:.3f} s", selection->start_s, selection->end_s)
                               : fmt::format("Frame at {:.3f} s", seconds);
  if (signal.recording->channels() > 1) text += ", channel " + to_string(signal.channel);
  return sources.size() > 1 ? text + ", of A and B" : text;
}

std::optional<Spectra> Spectra::from(const SpectraRequest& request, const Readings& readings) {
  if (request.sources.size() > 1 || request.sources.front().steps_per_bin > 1) return std::nullopt;
  if (request.selection) {
    // The selection's figures may be of other samples than the picture shows.
    const SoundFigures figures = readings.of_selection().value_or(SoundFigures());
    if (figures.removed_offset != 0 || request.sources.front().signal.recording->unscaled()) return std::nullopt;
    return Spectra{request, {figures}};
  }
  return Spectra{request, {readings.at_pointer() ? of_frame(*readings.at_pointer()->probe) : Measurement()}};
}

Spectra Spectra::compute(const SpectraRequest& request, const api::Call& call) {
  Spectra spectra{.request = request};
  for (const auto& source : request.sources) {
    const api::Call step = call.step(spectra.of_source.size(), request.sources.size());
    Measurement& result = spectra.of_source.emplace_back();

    if ((request.selection ? request.selection->start_s : request.seconds) >= source.signal.duration_s()) continue;

    if (!request.selection) {
      const Analysis padded = with_steps(source.analysis, source.steps_per_bin);
      result = of_frame(Probe::at_time(source.signal, padded, request.seconds, call.stop));
      continue;
    }
    const Signal tuned = tuned_for(source.signal, *request.selection);
    const FrequencyAxis axis = tuned.frequencies();
    const Box all_frequencies{request.selection->start_s, request.selection->end_s, axis.lowest_hz, axis.highest_hz};
    result = api::measure_spectrum(tuned, source.analysis, all_frequencies, source.steps_per_bin, step);
  }
  return spectra;
}

SpectrumPlot Spectra::plot() const {
  const std::string unit = request.sources.front().scale().label();
  const bool has_one_unit = unit == request.sources.back().scale().label();
  SpectrumPlot plot{.unit = has_one_unit ? unit : "dB"};
  for (std::size_t index = 0; index < of_source.size(); ++index) {
    const auto& source = request.sources[index];
    if (of_source[index].mean_levels.empty()) continue;
    const std::string name = has_one_unit ? source.name : fmt::format("{} ({})", source.name, source.scale().label());
    Measurement shown = of_source[index];
    shown.rescale_spectra(source.scale());

    plot.add(shown, source.steps_per_bin, name,
             source.name == "B" ? SpectrumPlot::Role::second : SpectrumPlot::Role::first);
  }
  return plot;
}

std::string Spectra::table(const Viewport& band) const {
  const int steps = request.sources.front().steps_per_bin;
  Measurement fine = of_source.front();
  fine.rescale_spectra(request.sources.front().scale());
  if (fine.mean_levels.empty()) throw UsageError("There is no spectrum here to export.");
  return spectrum_table({.hz_per_bin = fine.hz_per_bin * steps,
                         .first_bin_hz = fine.first_bin_hz,
                         .mean_levels = every(steps, fine.mean_levels),
                         .max_levels = every(steps, fine.max_levels)},
                        band.low_hz, band.high_hz, request.sources.front().signal.channel,
                        request.sources.front().scale());
}

}  // namespace hopscope
