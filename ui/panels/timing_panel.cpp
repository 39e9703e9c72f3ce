#include "engine/session/race.hpp"
#include "ui/panels/chart.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

class TimingPanel final : public Panel {
 public:
  TimingPanel(Workspace& workspace, Canvas& canvas, Engine& engine) : Panel(200), canvas_(canvas), engine_(engine) {
    auto* side = new QWidget;
    QFormLayout* form = form_on(side);
    form->addRow(button(tr("Race CPU and GPU"), tr("Make the current view from scratch on each, counting transfers"),
                        [this] { start_race(); }));
    form->addRow(verdict_);
    side->setFixedWidth(250);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(chart_, 1);
    layout->addWidget(side);
    connect(&canvas, &Canvas::pictures_arrived, this, &Panel::invalidate);
    connect(&workspace, &Workspace::changed, this, [this] {
      task_.cancel();
      race_.clear();
      verdict_->clear();
    });
  }

 private:
  void refresh() override {
    auto entries = race_;
    entries.push_back({"Last picture", canvas_.times()});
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
    const auto requests = canvas_.figure_layout().requests(canvas_.scene());
    if (requests.empty()) return;
    verdict_->setText(tr("Racing…"));
    const auto work = [&engine = engine_, requests](const std::stop_token& stop) {
      const auto best = engine.best();
      return race(engine.cpu(), best->is_gpu() ? best : nullptr, requests, stop);
    };
    task_.run(
        work,
        [this](const std::vector<RaceEntry>& entries) {
          race_ = entries;
          const auto speed = [&](std::size_t index) {
            return signed_number(entries[0].times.total_ms() / entries[index].times.total_ms(), 1);
          };
          verdict_->setText(entries.size() == 1
                                ? tr("The CPU ran alone: %1.").arg(QString::fromStdString(engine_.gpu_problem()))
                                : tr("The GPU ran at %1 times the CPU's speed with the transfer, and %2 times without.")
                                      .arg(speed(1), speed(2)));
          invalidate();
        },
        [this](const QString& sentence) { verdict_->setText(sentence); });
  }

  Canvas& canvas_;
  Engine& engine_;
  Chart* chart_ =
      new Chart(tr("Timing"), tr("Where the time went. Stages overlap, so each is its share of the elapsed time"));
  QLabel* verdict_ = note_label();
  std::vector<RaceEntry> race_;
  BackgroundTask task_;
};

}  // namespace

Panel* make_timing_panel(Workspace& workspace, Canvas& canvas, Engine& engine) {
  return new TimingPanel(workspace, canvas, engine);
}

}  // namespace hopscope
