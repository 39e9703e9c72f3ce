#include "engine/settings/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/dsp/format.hpp"

namespace hopscope {
namespace {

/// Sets one axis's value, and returns what to call it. A hop that was given stays; padding keeps its ratio.
std::string apply(const std::string& name, const std::string& value, double rate_hz, Analysis& analysis) {
  const Analysis read =
      resolve(merged({{"size", std::to_string(analysis.size)}}, {{name, value}}), FrequencyAxis::of_real(rate_hz), 1)
          .analysis;
  if (name == "window") {
    analysis.window = {read.window.type, read.window.parameter, analysis.window.symmetric};
    return to_string(read.window);
  }
  if (name == "size") {
    const auto hop = analysis.hop;
    analysis = analysis.resized(read.size);
    analysis.hop = hop;
    return fmt::format("size {} ({})", read.size, format_duration(read.size / rate_hz));
  }
  analysis.hop = read.hop;
  if (read.hop == Analysis::auto_hop) return "hop auto";
  return fmt::format("hop {} ({})", read.hop,
                     name == "hop" ? format_duration(static_cast<double>(read.hop) / rate_hz) : value);
}

}  // namespace

SweepAxis SweepAxis::parse(std::string_view text) {
  constexpr std::array names{"size", "hop", "overlap", "window"};
  const auto equals = text.find('=');
  if (equals == std::string_view::npos)
    throw UsageError({Setting{"sweep"}, fmt::format(" needs NAME=A,B,..., such as size=256,1024, not '{}'.", text)});
  SweepAxis axis{names.at(parse_choice(text.substr(0, equals), Setting{"sweep"}, names)), {}};
  for (const auto value : split(text.substr(equals + 1), ',')) {
    axis.values.emplace_back(trim(value));
    if (axis.name == "size" && axis.values.back() == "auto")
      throw UsageError({Setting{"sweep"}, " needs sizes as numbers; ", Setting{"size"},
                        " auto works beside a sweep of another setting."});
    check_words({{axis.name, axis.values.back()}});
  }
  return axis;
}

std::string SweepAxis::text() const { return fmt::format("{}={}", name, fmt::join(values, ",")); }

Sweep Sweep::of(const std::vector<SweepAxis>& axes, const Analysis& base, double rate_hz) {
  if (axes.empty()) return {{{.analysis = base}}, 1};
  const auto subject = [](const SweepAxis& axis) { return axis.name == "overlap" ? "hop" : axis.name; };
  if (axes.size() > 2 || (axes.size() == 2 && subject(axes[0]) == subject(axes[1]))) {
    throw UsageError({Setting{"sweep"}, " takes one or two different settings."});
  }
  const auto across = axes[0].values.size();
  const auto count = across * (axes.size() == 2 ? axes[1].values.size() : 1);
  if (count > limits::max_sweep_cells) {
    throw UsageError(
        {Setting{"sweep"}, fmt::format(" gives {} cells, and the limit is {}.", count, limits::max_sweep_cells)});
  }
  Sweep sweep{
      {},
      static_cast<int>(axes.size() == 2 || across <= 3 ? static_cast<double>(across) : std::ceil(std::sqrt(across)))};
  for (std::size_t index = 0; index < count; ++index) {
    Analysis analysis = base;
    std::vector<std::string> captions(axes.size());
    for (const bool sizes : {true, false}) {  // An overlap depends on the size.
      for (std::size_t i = 0; i < axes.size(); ++i) {
        if ((axes[i].name == "size") != sizes) continue;
        captions[i] = apply(axes[i].name, axes[i].values[i == 0 ? index % across : index / across], rate_hz, analysis);
      }
    }
    validate(analysis);
    const bool is_grid = axes.size() == 2;
    sweep.cells.push_back({.analysis = analysis,
                           .caption = !is_grid || index < across ? captions.front() : "",
                           .row_heading = is_grid && index % across == across - 1 ? captions.back() : ""});
  }
  std::map<std::string, std::string> fixed{
      {"window", to_string(base.window)},
      {"size", fmt::format("size {}", base.size)},
      {"hop", base.hop == Analysis::auto_hop ? "hop auto" : fmt::format("hop {}", base.hop)}};
  for (const auto& axis : axes) fixed.erase(subject(axis));
  sweep.shared = method_text(base);
  for (const char* name : {"window", "size", "hop"}) sweep.shared += fixed.contains(name) ? ", " + fixed.at(name) : "";
  sweep.shared += fmt::format(", {}", name_of(base.pool));
  return sweep;
}

}  // namespace hopscope
