#pragma once

#include <QFormLayout>

#include "ui/features/analysis/analysis_feature.hpp"

namespace hopscope {

/// Two rows of fields, which show and set the view's ends in time and in frequency.
void add_range_fields(QFormLayout& form, AnalysisModels& models);

}  // namespace hopscope
