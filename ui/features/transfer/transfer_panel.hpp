#pragma once

#include <QCheckBox>

#include "ui/features/transfer/transfer_feature.hpp"
#include "ui/figure/transfer_plot.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/shortening_label.hpp"

namespace hopscope {

/// Of the selection's time, or else the view's.
class TransferPanel : public Panel {
  Q_OBJECT

 public:
  TransferPanel(TransferModels& models, const std::function<void(const TransferPlot&)>& ask_to_export);

 private:
  struct Request {
    SignalPair pair;
    Analysis analysis;
    SampleRange samples;
    bool drops_delay = false;

    bool operator==(const Request&) const = default;
  };
  struct Result {
    std::optional<Alignment> alignment;
    Transfer transfer;
  };

  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  static Result compute(const Request& request, const api::Call& call);
  void start();
  void say(const QString& sentence);
  /// "Channel 2 over channel 1".
  QString subject() const;

  TransferModels& models_;
  QWidget* view_ = new QWidget;
  ShorteningLabel* words_ = new ShorteningLabel;
  QCheckBox* drops_delay_;
  QPushButton* compute_;
  QPushButton* export_;
  std::optional<Request> requested_;
  std::optional<TransferPlot> plot_;
  Task task_;
};

}  // namespace hopscope
