#pragma once

#include "engine/labels/table_reader.hpp"

namespace hopscope {

/// How many of a table's units make a second, where it names no unit. That is 1 unless all its times are whole numbers
/// that cannot be seconds. Nothing where they could be milliseconds as well as samples.
/// `set` is the table as read in seconds. Throws UsageError for samples whose rate is not known.
std::optional<double> unnamed_units_per_s(const LabelSet& set, const FoundTable& table, const std::string& file_name,
                                          const LabelReading& reading);

}  // namespace hopscope
