#pragma once

#include "engine/base/quantity.hpp"
#include "engine/dsp/analysis.hpp"
#include "engine/dsp/levels.hpp"

/// The ways in which people write an option's value. Each throws UsageError, naming the setting.
namespace hopscope {

bool is_a_time(std::string_view length);
/// Samples, or a time such as "25ms" or "1s", as samples from `low` to `high`. Without a rate, a time gives `low`.
std::int64_t parse_length(std::string_view text, const Setting& setting, double rate_hz, std::int64_t low,
                          std::int64_t high);

/// "A:B", both from `lowest` to `highest`. An empty end leaves its variable as it is.
void parse_interval(std::string_view text, Quantity quantity, const Setting& setting, double lowest, double highest,
                    double& low, double& high);

/// "75%" or "75". The hop is at least 1.
std::int64_t parse_overlap_as_hop(std::string_view text, int size);

/// Samples, or a multiple of the size such as "4x" or "1.5x".
int parse_fft_size(std::string_view text, int size);

/// "reassigned" or "multitaper:3".
void parse_method(std::string_view text, Analysis& analysis);

/// "-90:0", or nothing for "auto".
std::optional<DbRange> parse_db_range(std::string_view text);

}  // namespace hopscope
