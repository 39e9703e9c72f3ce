#pragma once

#include "ui/features/survey/review_model.hpp"
#include "ui/widgets/panel.hpp"

/// From calls to results: the review of a detector's table, counts and groups.
namespace hopscope {

struct SurveyModels {
  SearchModels& shared;
  ReviewModel review{shared};

  const ViewState& state() const { return shared.state(); }
};
using SurveyParts = FeatureParts<SurveyModels>;

void add_survey_feature(const SurveyParts& parts);

Panel* make_review_panel(const SurveyParts& parts);
Panel* make_precision_panel(SurveyModels& models);
Panel* make_counts_panel(const SurveyParts& parts);
Panel* make_groups_panel(const SurveyParts& parts);

}  // namespace hopscope
