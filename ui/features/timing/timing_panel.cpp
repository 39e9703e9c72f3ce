#include "engine/picture/race.hpp"
#include "ui/features/timing/timing_feature.hpp"
#include "ui/widgets/chart.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

class TimingPanel final : public Panel {
 public:
  explicit TimingPanel(TimingModels& models) : Panel(200), models_(models) {
    auto* side = new QWidget;
    QFormLayout* form = form_on(side);
    form->addRow(button(tr("Race CPU and GPU"), tr("Make the current view from scratch on each, counting transfers"),
                        [this] { start_race(); }));
    form->addRow(verdict_);
    TextSize::follow(side, [side](const QFontMetrics&) { side->setFixedWidth(TextSize::px(250)); });
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(chart_, 1);
    layout->addWidget(side);
    connect(&models.pictures, &PictureModel::pictures_changed, this, &Panel::invalidate);
    models.workspace.on_change(scene_aspects, this, [this] {
      task_.cancel();
      race_.clear();
      verdict_->clear();
    });
  }

 private:
  void refresh() override {
    auto entries = race_;
    entries.push_back({"Last picture", models_.pictures.times()});
    QStringList bars;
    std::vector<Chart::Stack> stacks{{tr("read"), {}}, {tr("upload"), {}}, {tr("analyse"), {}}, {tr("compose"), {}}};
    for (const auto& entry : entries) {
      bars << QString("%1: %2 ms").arg(QString::fromStdString(entry.name), signed_number(entry.times.total_ms(), 1));
      const std::array values{entry.times.read_ms, entry.times.upload_ms, entry.times.analyse_ms,
                              entry.times.compose_ms};
      for (std::size_t stage = 0; stage < stacks.size(); ++stage) stacks[stage].values << values.at(stage);
    }
    chart_->set_bars(bars, stacks, "ms");
  }

  void start_race() {
    const auto requests = models_.pictures.layout().picture_requests(models_.pictures.scene());
    if (requests.empty()) return;
    verdict_->setText(tr("Racing…"));
    const auto work = [&engine = models_.engine, requests](const JobControl& job) {
      const auto best = engine.best();
      return race(engine.cpu(), best->is_gpu() ? best : nullptr, requests, job.stop, job.progress);
    };
    task_.run(
        work,
        [this](const std::vector<RaceEntry>& entries) {
          race_ = entries;
          const auto speed = [&](std::size_t index) {
            return signed_number(entries[0].times.total_ms() / entries[index].times.total_ms(), 1);
          };
          verdict_->setText(entries.size() == 1
                                ? tr("The CPU ran alone: %1.").arg(QString::fromStdString(models_.engine.gpu_problem()))
                                : tr("The GPU ran at %1 times the CPU's speed with the transfer, and %2 times without.")
                                      .arg(speed(1), speed(2)));
          invalidate();
        },
        [this](const std::exception_ptr& error) { verdict_->setText(sentence_for(error)); });
  }

  TimingModels& models_;
  Chart* chart_ =
      new Chart(tr("Timing"), tr("Where the time went. Stages overlap, so each is its share of the elapsed time"));
  QLabel* verdict_ = note_label();
  std::vector<RaceEntry> race_;
  Task task_{models_.activities, tr("Racing"), Priority::interactive};  ///< A lower one would slow the CPU's side.
};

}  // namespace

void add_timing_feature(const TimingParts& parts) {
  parts.panels.add_to_drawer({"timing", tr("Timing"), 7}, 9, new TimingPanel(parts.models));
  parts.panels.set_has_tab("timing", false);
}

}  // namespace hopscope
