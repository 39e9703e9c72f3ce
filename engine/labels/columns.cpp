#include "engine/labels/columns.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/base/text.hpp"

namespace hopscope {
namespace {
using Column = Columns::Column;

struct UnitSuffix {
  const char* suffix;
  double size;
};

/// Where a table gives a value in several units, the first of these counts.
constexpr std::array time_units{UnitSuffix{"s", 1},       UnitSuffix{"sec", 1},
                                UnitSuffix{"secs", 1},    UnitSuffix{"seconds", 1},
                                UnitSuffix{"ins", 1},     UnitSuffix{"ms", 1e-3},
                                UnitSuffix{"msec", 1e-3}, UnitSuffix{"milliseconds", 1e-3},
                                UnitSuffix{"ssmsec", 1},  UnitSuffix{"hhmmssms", 1},
                                UnitSuffix{"", 1},        UnitSuffix{"hms", 1},
                                UnitSuffix{"us", 1e-6},   UnitSuffix{"microseconds", 1e-6},
                                UnitSuffix{"min", 60},    UnitSuffix{"minutes", 60},
                                UnitSuffix{"samples", 0}, UnitSuffix{"sample", 0},
                                UnitSuffix{"frames", 0},  UnitSuffix{"frame", 0}};
constexpr std::array frequency_units{UnitSuffix{"hz", 1}, UnitSuffix{"khz", 1000}, UnitSuffix{"", 1}};

Column find_quantity(const std::vector<std::string>& keys, std::initializer_list<std::string_view> stems,
                     std::span<const UnitSuffix> units) {
  for (const UnitSuffix unit : units) {
    for (const std::string_view stem : stems) {
      const auto found = std::ranges::find(keys, std::string(stem) + unit.suffix);
      if (found != keys.end()) return {static_cast<std::size_t>(found - keys.begin()), unit.size, *unit.suffix != '\0'};
    }
  }
  return {};
}

}  // namespace

std::string key_of(std::string_view name) {
  std::string key = to_lower(name);
  for (const std::string_view micro : {"µ", "μ"}) {
    if (const auto at = key.find(micro); at != std::string::npos) key.replace(at, micro.size(), "u");
  }
  std::erase_if(key, [](unsigned char c) { return std::isalnum(c) == 0; });
  return key;
}

std::optional<int> rank_as_score(std::string_view column) {
  constexpr std::array keys{"confidence", "score",   "matchratio", "probability", "prob",
                            "classprob",  "detprob", "conf",       "logit"};
  const auto* const found = std::ranges::find(keys, key_of(column));
  return found != keys.end() ? std::optional<int>(found - keys.begin()) : std::nullopt;
}

std::size_t find_column(const table::Row& header, std::initializer_list<std::string_view> keys) {
  for (const auto key : keys) {
    const auto found = std::ranges::find(header.cells, key, key_of);
    if (found != header.cells.end()) return found - header.cells.begin();
  }
  return Columns::absent;
}

Columns::Columns(const table::Row& header)
    : channel(find_column(header, {"channel"})),
      selection(find_column(header, {"selection"})),
      view(find_column(header, {"view"})),
      rate(find_column(header, {"samplerate", "sampleratehz", "samplingrate", "sr", "fs"})),
      time_format(find_column(header, {"timeformat"})),
      text(find_column(header, {"label", "annotation", "annotations", "text", "species", "commonname", "speciescode",
                                "soundtype", "calltype", "class", "tags", "name", "manualid", "autoid", "top1match"})) {
  std::vector<std::string> keys;
  std::ranges::transform(header.cells, std::back_inserter(keys), key_of);
  const auto time = [&](std::initializer_list<std::string_view> stems) {
    return find_quantity(keys, stems, time_units);
  };
  const auto has_key = [&](std::string_view key) { return std::ranges::count(keys, key) > 0; };

  start =
      time({"begintime", "start", "starttime", "begin", "onset", "onsettime", "timestart", "timemin", "tmin", "mint"});
  end = time({"endtime", "end", "stop", "stoptime", "timeend", "timemax", "tmax", "maxt"});
  duration = time({"deltatime", "duration", "dur"});
  low = find_quantity(keys,
                      {"lowfreq", "low", "lowfrequency", "lowf", "fmin", "minfreq", "freqmin", "freqlow", "minf",
                       "minfrequency", "frequencymin", "bottomfreq", "extentstart"},
                      frequency_units);
  high = find_quantity(keys,
                       {"highfreq", "high", "highfrequency", "highf", "fmax", "maxfreq", "freqmax", "freqhigh", "maxf",
                        "maxfrequency", "frequencymax", "topfreq", "extentend"},
                       frequency_units);

  // An offset is where a sound ends, or with a duration and no other start, how far into its file it begins.
  const Column offset = time({"offset", "offsettime"});
  if (!start.exists() && duration.exists()) start = offset;
  const bool pairs_with_offset = start.exists() && (keys[start.index].starts_with("onset") || has_key("offsets"));
  if (!end.exists() && pairs_with_offset && offset.index != start.index) end = offset;
  if (end.exists()) duration = {};

  if (!start.exists()) {  // Sonic Visualiser's layers.
    start = has_key("frame") && !has_key("time") ? Column{find_column(header, {"frame"}), 0} : time({"time"});
    has_points = start.index == 0 && !end.exists() && !duration.exists() && header.cells.size() <= 3 &&
                 (has_key("label") || has_key("name") || has_key("value"));
    if (start.unit == 0 && duration.exists() && keys[duration.index] == "duration") duration.unit = 0;
  }

  // Kaleidoscope's bat tables, and warbleR's, have kilohertz without saying so.
  const bool is_kaleidoscope = has_key("infile");
  const bool is_about_bats = is_kaleidoscope && (has_key("autoid") || has_key("pulses") || has_key("fc"));
  for (Column* column : {&low, &high}) {
    if (!column->exists()) continue;
    const std::string& key = keys[column->index];
    if (key == "bottomfreq" || key == "topfreq" || (is_about_bats && !key.ends_with("hz"))) column->unit = 1000;
  }
  if (is_kaleidoscope) first_channel = 0;
  if (text != absent && keys[text] == "manualid") fallback_text = find_column(header, {"autoid", "top1match"});
}

bool Columns::has(std::size_t index) const {
  const std::array all{start.index, end.index, duration.index, low.index,  high.index,
                       channel,     selection, view,           time_format};
  return std::ranges::find(all, index) != all.end();
}

}  // namespace hopscope
