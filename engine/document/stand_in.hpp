#pragma once

#include "engine/document/edit.hpp"
#include "engine/labels/label_file.hpp"

/// A label file may stand in for another that could not be written or found. It then holds all the labels, and the
/// originals of those that differ. So it serves alone, and can still be merged with the other when that is back.
namespace hopscope {

LabelFile stand_in_for(const LabelList& original, const LabelSnapshot& edited);

/// What it has changed. A file that notes no originals adds those of its labels that `labels` lacks.
Edit edits_in(const LabelFile& stand_in, const LabelList& labels);

/// With each label that it has changed put back to what it started from, whatever that label is now.
LabelList before_edit(const Edit& edit, const LabelList& labels);
LabelList before_edits_in(const LabelFile& stand_in, const LabelList& labels);

}  // namespace hopscope
