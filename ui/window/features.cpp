#include "ui/window/features.hpp"

#include "ui/features/analysis/analysis_feature.hpp"
#include "ui/features/calibration/calibration_feature.hpp"
#include "ui/features/compare/compare_feature.hpp"
#include "ui/features/figures/figure_feature.hpp"
#include "ui/features/files/file_feature.hpp"
#include "ui/features/first_look/first_look_feature.hpp"
#include "ui/features/help/help_feature.hpp"
#include "ui/features/inspector/inspector_feature.hpp"
#include "ui/features/labels/label_feature.hpp"
#include "ui/features/layouts/layout_feature.hpp"
#include "ui/features/levels/levels_feature.hpp"
#include "ui/features/measure/measure_feature.hpp"
#include "ui/features/search/search_feature.hpp"
#include "ui/features/sound/sound_feature.hpp"
#include "ui/features/spectrum/spectrum_feature.hpp"
#include "ui/features/survey/survey_feature.hpp"
#include "ui/features/tiers/tier_feature.hpp"
#include "ui/features/timeline/timeline_feature.hpp"
#include "ui/features/timing/timing_feature.hpp"
#include "ui/features/tracks/track_feature.hpp"
#include "ui/features/transfer/transfer_feature.hpp"
#include "ui/features/view/view_feature.hpp"

namespace hopscope {

// Their order is that of the items in each menu, and of the buttons in the toolbar.
void add_features(const WindowParts& window, Context& context) {
  FeatureModels& models = context.of_features;
  add_file_feature({window, models.make<FileModels>(context.workspace, context.notes, context.loader,
                                                    context.preferences, context.messages)});
  add_analysis_feature({window, models.make<AnalysisModels>(context.workspace, context.pictures, context.navigator,
                                                            context.sharpness, context.preferences, context.messages)});
  add_sound_feature({window, models.make<SoundModels>(context.workspace, context.navigator, context.marks,
                                                      context.labels, context.activities, context.messages)});
  add_label_feature({window, models.make<LabelModels>(context.workspace, context.pictures, context.navigator,
                                                      context.labels, context.labelling, context.preferences,
                                                      context.activities, context.messages, context.engine)});
  add_measure_feature({window, models.make<MeasureModels>(context.workspace, context.readings, context.labels,
                                                          context.messages, context.engine)});
  add_search_feature({window, models.make<SearchModels>(context.workspace, context.pictures, context.navigator,
                                                        context.marks, context.labels, context.labelling,
                                                        context.activities, context.messages, context.engine)});
  add_survey_feature({window, models.make<SurveyModels>(*models.find<SearchModels>())});
  add_view_feature({window, models.make<ViewModels>(context.workspace, context.pictures, context.navigator,
                                                    context.marks, context.traces, context.messages)});
  add_compare_feature({window, models.make<CompareModels>(context.workspace, context.pictures, context.activities,
                                                          context.messages, context.engine)});
  add_figure_feature(
      {window, models.make<FigureModels>(context.preferences, context.activities, context.messages, context.engine)});
  add_track_feature({window, models.make<TrackModels>(context.workspace, context.pictures, context.readings,
                                                      context.activities, context.messages, context.engine)});
  add_tier_feature({window, models.make<TierModels>(context.workspace, context.navigator, context.labels, context.tiers,
                                                    context.loader, context.activities)});
  add_calibration_feature({window, models.make<CalibrationModels>(context.workspace, context.readings, context.notes,
                                                                  context.preferences, context.activities)});
  add_timeline_feature({window, models.make<TimelineModels>(context.workspace, context.pictures, context.navigator,
                                                            context.marks, context.labels, context.loader,
                                                            context.activities, context.messages, context.engine)});
  add_first_look_feature(
      {window, models.make<FirstLookModels>(context.workspace, context.pictures, context.activities)});
  add_levels_feature({window, models.make<LevelsModels>(context.workspace, context.pictures, context.activities,
                                                        context.messages, context.engine)});
  add_spectrum_feature({window, models.make<SpectrumModels>(context.workspace, context.pictures, context.readings,
                                                            context.activities, context.engine)});
  add_transfer_feature(
      {window, models.make<TransferModels>(context.workspace, context.pictures, context.activities, context.engine)});
  add_inspector_feature(
      {window, models.make<InspectorModels>(context.workspace, context.pictures, context.activities)});
  add_timing_feature(
      {window, models.make<TimingModels>(context.workspace, context.pictures, context.activities, context.engine)});
  // These two list what the others have added.
  add_layout_feature({window, models.make<LayoutModels>(context.preferences)});
  add_help_feature(window);
}

}  // namespace hopscope
