#pragma once

#include "engine/summaries/summaries.hpp"
#include "ui/model/picture_model.hpp"

namespace hopscope {

/// Once the pictures have what is in view, summarises the rest of a timeline or a long file, from there onwards.
class Summariser : public QObject {
  Q_OBJECT
 public:
  Summariser(const Workspace& workspace, const PictureModel& pictures, Activities& activities, Messages& messages,
             Engine& engine);

 Q_SIGNALS:
  /// More has been summarised.
  void advanced();

 private:
  struct Subject {
    std::shared_ptr<Summaries> summaries;
    std::vector<Channel> channels;
    Analysis analysis;
    bool operator==(const Subject&) const = default;
  };

  Subject subject() const;
  void follow();
  void start();

  const Workspace& workspace_;
  const PictureModel& pictures_;
  Messages& messages_;
  Engine& engine_;
  Subject finished_;  ///< Or cancelled by the user.
  QString told_problem_;
  QTimer pause_;
  Task task_;
};

}  // namespace hopscope
