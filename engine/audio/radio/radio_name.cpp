#include "engine/audio/radio/radio_name.hpp"

#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/base/quantity.hpp"

namespace hopscope::radio {
namespace {

using Content = RadioName::Content;
using NameWords = std::vector<std::string>;

PcmFormat complex_format(int encoding, bool is_unsigned = false) {
  return {.encoding = encoding, .channels = 2, .is_unsigned = is_unsigned, .is_complex = true};
}

bool is_among(std::string_view word, std::string_view list) { return std::ranges::count(split(list, ' '), word) > 0; }

/// Universal Radio Hacker counts the bits of I and Q together, so its complex16s has 8-bit values.
std::optional<PcmFormat> format_of_extension(std::string_view extension) {
  if (is_among(extension, ".cf32 .fc32 .cfile .complex")) return complex_format(SF_FORMAT_FLOAT);
  if (is_among(extension, ".cf64 .fc64")) return complex_format(SF_FORMAT_DOUBLE);
  if (is_among(extension, ".cs32 .sc32")) return complex_format(SF_FORMAT_PCM_32);
  if (is_among(extension, ".cs16 .sc16 .c16 .complex32s")) return complex_format(SF_FORMAT_PCM_16);
  if (is_among(extension, ".cu16 .complex32u")) return complex_format(SF_FORMAT_PCM_16, true);
  if (is_among(extension, ".cs8 .sc8 .c8 .complex16s")) return complex_format(SF_FORMAT_PCM_S8);
  if (is_among(extension, ".cu8 .uc8 .complex16u")) return complex_format(SF_FORMAT_PCM_U8);
  return std::nullopt;
}

NameWords words_in(std::string stem) {
  std::ranges::replace_if(
      stem, [](char c) { return c == '-' || c == ' ' || c == '(' || c == ')'; }, '_');
  const auto words = split(stem, '_');
  return {words.begin(), words.end()};
}

bool has_word(const NameWords& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

/// The number before a unit, with k, m for mega, or g.
std::optional<double> hertz_before(std::string_view word, std::string_view unit) {
  if (!word.ends_with(unit) || word.find_first_of("0123456789") != 0) return std::nullopt;
  std::string number(word.substr(0, word.size() - unit.size()));
  std::ranges::replace(number, ',', '.');
  std::ranges::replace(number, 'm', 'M');
  std::ranges::replace(number, 'g', 'G');
  return to_quantity(number, Quantity::frequency);
}

/// 433.92MHz and 2Msps. Where the extension says IQ, also rtl_433's 433.92M and 250k, and osmocom's f4.3392e+08 and
/// s2e+06.
void read_quantities(const NameWords& words, RadioName& name) {
  for (const std::string& word : words) {
    if (const auto hz = hertz_before(word, "hz"); hz && !name.center_hz) name.center_hz = hz;
    if (const auto hz = hertz_before(word, "sps"); hz && !name.rate_hz) name.rate_hz = hz;
  }
  for (const std::string_view word : words) {
    if (!name.bare_format || word.empty()) continue;
    if (word.ends_with('m') && !name.center_hz) name.center_hz = hertz_before(word, "");
    if (word.ends_with('k') && !name.rate_hz) name.rate_hz = hertz_before(word, "");
    constexpr double least_hz = 1000;  // Smaller numbers after a letter count things.
    const auto number = to_number(word.substr(1));
    if (word.front() == 'f' && number >= least_hz && !name.center_hz) name.center_hz = number;
    if (word.front() == 's' && number >= least_hz && !name.rate_hz) name.rate_hz = number;
  }
}

std::optional<StartTime> named_time(const std::string& text, std::string_view pattern, std::optional<int> zone_min) {
  std::string_view rest = text;
  auto time = take_time(rest, pattern);
  if (!time) return std::nullopt;
  time->utc_offset_min = zone_min;
  time->source = TimeSource::name;
  return time;
}

/// gqrx_DATE_TIME_FREQUENCY_RATE_fc and sigdigger_DATE_TIMEZ_RATE_FREQUENCY_FORMAT_iq.
void read_numbered_fields(const NameWords& words, RadioName& name) {
  const bool is_gqrx = words.size() >= 6 && words[0] == "gqrx" && words[5] == "fc";
  const bool is_sigdigger = words.size() >= 7 && words[0] == "sigdigger" && words[6] == "iq";
  if (!is_gqrx && !is_sigdigger) return;
  name.center_hz = to_number(words[is_gqrx ? 3 : 4]);
  name.rate_hz = to_number(words[is_gqrx ? 4 : 3]);
  name.start = named_time(words[1] + words[2], "YYYYMMDDhhmmss", 0);
  name.content = Content::iq;
  if (name.bare_format) return;
  if (is_gqrx || words[5] == "float32") name.bare_format = complex_format(SF_FORMAT_FLOAT);
  if (words[5] == "signed16") name.bare_format = complex_format(SF_FORMAT_PCM_16);
  if (words[5] == "signed8") name.bare_format = complex_format(SF_FORMAT_PCM_S8);
  if (words[5] == "unsigned8") name.bare_format = complex_format(SF_FORMAT_PCM_U8);
}

/// A program's recordings of IQ and of demodulated sound differ by one word.
Content content_of(const NameWords& words, bool has_frequency) {
  const bool names_program = has_word(words, "sdrsharp hdsdr sdruno sdrconnect");
  const bool says_iq = has_word(words, "iq baseband");
  if (!says_iq && (names_program || has_frequency) && has_word(words, "af audio")) return Content::sound;
  if (says_iq) return names_program || has_frequency ? Content::iq : Content::maybe_iq;
  if (!names_program) return Content::unknown;
  return has_word(words, "rf if sdruno") ? Content::iq : Content::maybe_iq;
}

}  // namespace

RadioName RadioName::of(const std::filesystem::path& path) {
  const NameWords words = words_in(to_lower(path.stem().string()));
  RadioName name{.bare_format = format_of_extension(to_lower(path.extension().string()))};
  read_quantities(words, name);

  // A KiwiSDR: 20171127T104156Z_77500_STATION_iq.
  if (words.size() >= 3 && named_time(words[0], "YYYYMMDDthhmmssz", 0) && !name.center_hz)
    name.center_hz = to_number(words[1]);
  // SDR++: baseband_100000000Hz_12-30-00_31-01-2024, in local time.
  if (words.size() >= 8 && words[0] == "baseband")
    name.start = named_time(words[7] + words[6] + words[5] + words[2] + words[3] + words[4], "YYYYMMDDhhmmss", {});
  name.content = name.bare_format ? Content::iq : content_of(words, name.center_hz.has_value());
  read_numbered_fields(words, name);

  if (name.center_hz && std::abs(*name.center_hz) > limits::max_frequency_hz) name.center_hz.reset();
  if (name.rate_hz && !(*name.rate_hz >= 1 && *name.rate_hz <= limits::max_rate_hz)) name.rate_hz.reset();
  return name;
}

}  // namespace hopscope::radio
