#include "ui/features/transfer/transfer_panel.hpp"

#include <QEvent>

#include "engine/api/transform.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {

TransferPanel::TransferPanel(TransferModels& models, const std::function<void(const TransferPlot&)>& ask_to_export)
    : Panel(200),
      models_(models),
      drops_delay_(described(new QCheckBox(tr("Without the delay")), tr("Without the delay"),
                             tr("A delay turns the phase, and a long one lowers the coherence"))),
      compute_(button(tr("Compute"), tr("Go through all that is in view"), [this] { start(); })),
      export_(button(tr("Export…"), tr("Save these plots as a figure or a table"),
                     [this, ask_to_export] {
                       TransferPlot titled = plot_.value();
                       titled.title = title_of(*models_.state().side().input);
                       titled.caption = subject().toStdString();
                       ask_to_export(titled);
                     })),
      task_(models.activities, tr("Comparing"), Priority::ordinary) {
  view_->setAccessibleName(tr("Transfer function"));
  view_->setMinimumSize(300, 100);
  view_->installEventFilter(this);
  words_->setAccessibleName(tr("Delay and gain"));
  export_->setAccessibleName(tr("Export the transfer function"));
  drops_delay_->setChecked(true);
  compute_->hide();
  QWidget* const controls = control_row({words_, drops_delay_, compute_, export_});

  auto* const layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(controls);
  layout->addWidget(view_, 1);
  connect(drops_delay_, &QCheckBox::clicked, this, [this] { invalidate(); });
  models.workspace.on_change(scene_aspects | Aspect::selection, this, [this] { postpone(); });
  connect(&models.pictures, &PictureModel::restyled, view_, qOverload<>(&QWidget::update));
}

QString TransferPanel::subject() const {
  const auto& [a, b] = requested_.value().pair;
  if (a.recording != b.recording) return tr("B over A");
  return tr("Channel %1 (B) over %2 (A)")
      .arg(QString::fromStdString(to_string(b.channel)), QString::fromStdString(to_string(a.channel)));
}

void TransferPanel::say(const QString& sentence) {
  words_->set_texts(requested_ ? subject() + ":  " + sentence : sentence, sentence.section(". ", 0, 0));
  export_->setEnabled(plot_.has_value());
  view_->update();
}

void TransferPanel::refresh() {
  const ViewState& state = models_.state();
  const auto pair = state.pair();
  if (plot_) plot_->view = state.view;
  view_->update();
  if (!pair) {
    task_.cancel();
    requested_.reset();
    plot_.reset();
    return say({});
  }

  const Box box = state.selection && state.selection->box.duration_s() > 0 ? state.selection->box : state.view;
  const Request request{*pair, state.side().analysis.plain(), pair->a.samples_between(box.start_s, box.end_s),
                        drops_delay_->isChecked()};
  if (std::exchange(requested_, request) == request) return;
  // Longer work waits for a click, since every move of the view would start it anew.
  constexpr std::int64_t most_unasked_samples = 1 << 26;
  if (pair->a.recording->gaps()->recorded_in(request.samples) <= most_unasked_samples) return start();
  task_.cancel();
  plot_.reset();
  compute_->show();
  say(tr("The view is long. Click Compute to go through it."));
}

TransferPanel::Result TransferPanel::compute(const Request& request, const api::Call& call) {
  const SignalPair pair = SignalPair::of(request.pair.a, request.pair.b);
  const auto alignment = api::align(pair, request.samples, call.step(0, 2));
  if (!alignment || !request.drops_delay)
    return {alignment, api::measure_transfer(pair, request.analysis, request.samples, call.step(1, 2))};
  return {alignment, api::measure_transfer(without_delay(pair, alignment->delay_samples), request.analysis,
                                           alignment->in_b(request.samples), call.step(1, 2))};
}

void TransferPanel::start() {
  if (!requested_) return;
  compute_->hide();
  const auto work = [request = *requested_, &engine = models_.engine](const JobControl& job) {
    return compute(request, job.on(engine));
  };
  const auto done = [this, request = *requested_](Result result) {
    if (requested_ != request) return;
    plot_ = {.transfer = std::move(result.transfer), .view = models_.state().view};
    say(QString::fromStdString(result.alignment ? result.alignment->sentence(request.pair.a.rate_hz())
                                                : nothing_in_common));
  };
  task_.run(work, done, [this](const std::exception_ptr& error) {
    plot_.reset();
    compute_->setVisible(is_cancellation(error));
    say(sentence_for(error));
  });
}

bool TransferPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::Paint) return false;
  QPainter painter(view_);
  painter.fillRect(view_->rect(), models_.pictures.style().paper);
  painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
  if (plot_) plot_->paint(painter, view_->size() * devicePixelRatioF(), models_.pictures.style());
  return true;
}

}  // namespace hopscope
