#pragma once

#include "engine/labels/label_list.hpp"

/// A verdict on a hit is a label. Rejected ones are stored like any other, and left out wherever labels are used.
namespace hopscope {

/// The same pointer where none is rejected. An earlier result for much the same labels makes it quicker.
LabelSnapshot without_rejected(const LabelSnapshot& labels, const LabelList& earlier = {});

/// For a table: with the verdicts as cells of a column, if there are any.
LabelSet with_verdict_column(LabelSet set);
/// The way back, unless the column holds any other word.
LabelSet with_verdicts_from_column(LabelSet set);

/// Makes each rejected row of a reviewed table that was given another name an accepted one of that name.
LabelSet with_true_names(LabelSet set);

/// The same for all who judge this hit. `hit` has its search, and its file's own time.
LabelId verdict_id(const Label& hit, std::string_view file_name);

}  // namespace hopscope
