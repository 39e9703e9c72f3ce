#pragma once

#include <QLineEdit>

#include "ui/features/tiers/tier_feature.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

/// Above the picture while there are tiers: the selected item's text, and what can be done with its boundary. Before
/// there are any, it offers a TextGrid that lies beside the recording.
class TierBar : public QWidget {
  Q_OBJECT
 public:
  explicit TierBar(TierModels& models);

  /// Gives the keys to the text.
  void start_typing();
  /// Stores what has been typed.
  void commit();

 Q_SIGNALS:
  void open_requested(const std::filesystem::path& textgrid);
  void play_requested();
  void save_requested();
  void typing_ended();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void look_for_textgrid(const Input& input);
  void refresh();

  TierModels& models_;
  QComboBox* tier_ = nullptr;
  QLineEdit* text_ = nullptr;
  QWidget* editing_ = nullptr;
  QLabel* offer_text_ = plain_label();
  QWidget* offer_ = nullptr;
  std::filesystem::path offered_;
  Task looking_{models_.activities, {}, Priority::ordinary};
};

}  // namespace hopscope
