#pragma once

#include "engine/base/table.hpp"
#include "engine/labels/label.hpp"

/// ELAN's files. Each annotation becomes a label on its tier.
namespace hopscope {

bool is_eaf(std::string_view text);
/// Throws FileError naming the cause.
LabelSet parse_eaf(std::string_view utf8, const std::string& file_name);

/// ELAN's usual tab export has no header: a tier, a participant, the times in one or more forms, and the text. This is
/// the header that it would have; nothing for any other table.
std::optional<table::Row> header_of_elan_export(const table::RowReader& rows);

bool is_elan_header(const table::Row& header);
/// From such a table as it was read. A row may hold the annotations of several tiers.
LabelSet with_elan_tiers(const LabelSet& rows);

}  // namespace hopscope
