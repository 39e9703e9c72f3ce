#pragma once

#include "ui/features/survey/survey_feature.hpp"

namespace hopscope {

/// Which calls are counted or grouped. It shows only where there is a choice, and turns to a table or a search that
/// has just begun.
class CallSource : public QComboBox {
  Q_OBJECT

 public:
  enum class Kind { labels, hits, table };
  /// The calls as they are now, which any thread can then make. Those of hits and tables have their index as `line`.
  using Maker = std::function<Detections()>;

  CallSource(SurveyModels& models, const QString& name);

  Kind kind() const { return static_cast<Kind>(currentData().toInt()); }
  /// Without those that are rejected or hidden by a threshold. The active side needs an input.
  Maker calls() const;

 Q_SIGNALS:
  /// The choice, or its calls.
  void changed();

 private:
  void list_kinds(std::optional<Kind> chosen);

  SurveyModels& models_;
};

}  // namespace hopscope
