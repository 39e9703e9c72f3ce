#include "ui/features/search/thumbnails.hpp"
#include "ui/features/survey/call_source.hpp"
#include "ui/figure/count_plot.hpp"
#include "ui/widgets/plot_view.hpp"

namespace hopscope {
namespace {

struct Counted {
  std::shared_ptr<const Input> input;
  Detections calls;
  CallCounts counts = {};

  /// Indices into the calls.
  std::vector<int> calls_in(std::int64_t key, CountPeriod period, const std::optional<std::string>& name) const {
    std::vector<int> found;
    for (int index = 0; index < std::ssize(calls.rows); ++index) {
      const Detection& call = calls.rows[index];
      const bool has_name =
          call.counted_name() != Detection::none && (!name || calls.names[call.counted_name()] == name);
      if (has_name && CallCounts::period_of(counts.hour_at(*input, call.box.start_s), period) == key)
        found.push_back(index);
    }
    return found;
  }
};

class CountsPanel final : public Panel {
 public:
  explicit CountsPanel(const SurveyParts& parts) : Panel(300), parts_(parts), models_(parts.models.shared) {
    view_->setMinimumSize(300, 100);
    view_->setCursor(Qt::PointingHandCursor);
    view_->paint = [this](QPainter& painter, QSize size) { plot_.paint(painter, size, models_.pictures.style()); };
    view_->on_point = [this](QPointF position) { read_out(key_at(position)); };
    view_->on_click = [this](QPointF position) { go_to(key_at(position)); };
    names_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    names_->setMinimumContentsLength(18);
    period_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    reading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    export_ =
        button(tr("Export the counts…"), tr("As a table of every name, or as a figure"), [this] { ask_export(); });

    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(control_row({source_, names_, period_, reading_, export_}));
    layout->addWidget(view_, 1);
    connect(source_, &CallSource::changed, this, &Panel::postpone);
    models_.workspace.on_change(Aspect::recording, this, [this] { invalidate(); });
    for (const QComboBox* box : {names_, period_}) connect(box, &QComboBox::activated, this, [this] { make_plot(); });
    connect(&models_.pictures, &PictureModel::restyled, view_, qOverload<>(&QWidget::update));
  }

 private:
  void refresh() override {
    const auto input = models_.state().side().input;
    const auto fail = [this](const QString& sentence) {
      counted_.reset();
      make_plot();
      reading_->setText(sentence);
    };
    if (!input) return fail({});
    const auto work = [input, calls = source_->calls()](const JobControl&) {
      const auto tallied = std::make_shared<Counted>(Counted{input, calls()});
      Warnings left_out;
      tallied->counts.add(*input, tallied->calls, std::numeric_limits<float>::lowest(), left_out);
      return std::pair(tallied, left_out);
    };
    const auto take = [this, kind = source_->kind()](const auto& result) {
      counted_ = result.first;
      counted_kind_ = kind;
      note_ = result.second.empty() ? QString() : QString::fromStdString(result.second.front());
      list_names();
      make_plot();
    };
    task_.run(work, take, [fail](const std::exception_ptr& error) { fail(sentence_for(error)); });
  }

  void list_names() {
    const QVariant before = names_->currentData();
    names_->clear();
    names_->addItem(tr("All names"));
    for (const std::string& name : counted_->counts.names())
      names_->addItem(display_text(name), QString::fromStdString(name));
    names_->setCurrentIndex(before.isValid() ? std::max(0, names_->findData(before)) : 0);
  }

  void make_plot() {
    const auto period = static_cast<CountPeriod>(period_->currentIndex());
    plot_ = {counted_ ? counted_->counts.by(period) : CallCounts::Tallies(), period};
    if (const QVariant name = names_->currentData(); name.isValid()) plot_.names = {name.toString().toStdString()};
    export_->setEnabled(counted_ != nullptr);
    read_out(std::nullopt);
    view_->update();
  }

  std::optional<std::int64_t> key_at(QPointF position) const {
    return plot_.period_at(position, view_->size_in_pixels(), models_.pictures.style());
  }

  QString title_of(std::int64_t key) const {
    const QString text = QString::fromStdString(CallCounts::name_of_period(key, plot_.period)).replace('T', ' ');
    return plot_.period == CountPeriod::hour_of_day ? text + ":00" : text;
  }

  void read_out(std::optional<std::int64_t> key) {
    if (!counted_) return;
    if (!key)
      return reading_->setText(note_.isEmpty() ? tr("Grey was not recorded. A click goes to the calls.") : note_);
    const auto tally = plot_.tallies.find(*key);
    if (tally == plot_.tallies.end()) return reading_->setText(tr("%1      not recorded").arg(title_of(*key)));
    const QString calls = counted(tally->second.count(plot_.names.front()), "call");
    reading_->setText(tr("%1      %2 in %L3 s").arg(title_of(*key), calls).arg(qRound(tally->second.recorded_s)));
  }

  void go_to(std::optional<std::int64_t> key) {
    if (!key || !plot_.tallies.contains(*key)) return;
    const auto work = [counted = counted_, key = *key, period = plot_.period,
                       name = plot_.names.front()](const JobControl&) {
      std::vector<Detection> calls;
      for (const int index : counted->calls_in(key, period, name)) calls.push_back(counted->calls.rows[index]);
      std::ranges::sort(calls, {}, [](const Detection& call) { return call.box.start_s; });
      return calls;
    };
    finding_.run(work, [this, title = title_of(*key), input = counted_->input](const std::vector<Detection>& calls) {
      if (models_.state().side().recording() != input->recording) return;
      if (calls.empty()) return models_.messages.remark(tr("There is no call in %1.").arg(title));
      show_calls(calls, title);
    });
  }

  /// A table's rows go into its gallery, and the picture goes to the first.
  void show_calls(const std::vector<Detection>& calls, const QString& title) {
    const Detection& first = calls.front();
    show_match(models_, {first.box, 0, 0, first.channel_in(*counted_->input->recording)});
    ReviewModel& review = parts_.models.review;
    if (counted_kind_ == CallSource::Kind::labels) models_.labelling.choose(first.id);
    if (counted_kind_ != CallSource::Kind::table || !review.table()) return;
    ReviewModel::Part part{title, std::vector<int>(calls.size())};
    std::ranges::transform(calls, part.rows.begin(), &Detection::line);
    review.set_filter({.order = ReviewModel::Order::by_time,
                       .least_score = review.filter().least_score,
                       .part = std::make_shared<const ReviewModel::Part>(std::move(part))});
    parts_.panels.bring_out("review");
  }

  void ask_export() {
    CountPlot plot = plot_;
    plot.title = CountPlot::title_for(plot.period);
    const double least_score = parts_.models.review.filter().least_score;
    const bool has_threshold = counted_kind_ == CallSource::Kind::table && std::isfinite(least_score);
    plot.caption = plot.caption_for(has_threshold ? std::optional(least_score) : std::nullopt);
    const auto write = [plot, counted = counted_, page = parts_.saver.page()](const std::filesystem::path& path) {
      if (to_lower(path.extension().string()) == ".csv") return save_text(path, counted->counts.table(plot.period));
      OutputFile output(path);
      plot.write(page, figure_format(path), output);
      output.commit();
    };
    ask_save_path(&parts_.window, tr("Export the counts"), parts_.saver.suggested_name("-counts"),
                  {{tr("Table"), "csv"}, {"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
                  [&saver = parts_.saver, write](const std::filesystem::path& path, int) {
                    saver.write(path, [=](const JobControl&, Warnings&) { write(path); });
                  });
  }

  SurveyParts parts_;
  SearchModels& models_;
  CallSource* source_ = new CallSource(parts_.models, tr("Calls to count"));
  QComboBox* names_ = choice_box(tr("Name to count"), tr("The most frequent first"), {});
  QComboBox* period_ = choice_box(tr("Period of the counts"), tr("A night runs from noon to noon"),
                                  {tr("By day and hour"), tr("By day"), tr("By night"), tr("By hour of the day")});
  QLabel* reading_ = plain_label();
  QPushButton* export_ = nullptr;
  PlotView* view_ = described(new PlotView, tr("Counts"), {});
  std::shared_ptr<const Counted> counted_;
  CallSource::Kind counted_kind_ = CallSource::Kind::labels;
  CountPlot plot_;
  QString note_;
  Task task_{models_.activities, tr("Counting"), Priority::ordinary};
  Task finding_{models_.activities, tr("Counting"), Priority::interactive};
};

}  // namespace

Panel* make_counts_panel(const SurveyParts& parts) { return new CountsPanel(parts); }

}  // namespace hopscope
