#pragma once

#include "ui/features/analysis/analysis_feature.hpp"

/// The sidebar's settings. They hold no state; they show the workspace's.
namespace hopscope {

/// The method, and the axes.
QWidget* make_picture_section(AnalysisModels& models);
QWidget* make_colour_section(AnalysisModels& models);
/// What few people need.
QWidget* make_more_section(AnalysisModels& models);

}  // namespace hopscope
