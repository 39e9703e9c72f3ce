#include "ui/features/survey/call_source.hpp"

namespace hopscope {
namespace {

Detections calls_of_hits(const SearchModel& search) {
  Detections calls;
  for (const int hit : search.shown()) {
    const Match& match = search.matches()[hit];
    if (search.verdict_of(hit) == Verdict::rejected) continue;
    calls.rows.push_back({.box = match.box,
                          .score = match.score,
                          .name = calls.index_of(search.name_of_hit(hit)),
                          .channel = std::max(1, match.channel.number()),
                          .line = hit});
  }
  return calls;
}

Detections calls_of_table(Detections calls, double least_score) {
  for (int index = 0; Detection & row : calls.rows) row.line = index++;
  std::erase_if(calls.rows, [&](const Detection& row) {
    return row.counted_name() == Detection::none || row.score < static_cast<float>(least_score);
  });
  return calls;
}

}  // namespace

CallSource::CallSource(SurveyModels& models, const QString& name) : models_(models) {
  described(this, name, tr("Rejected calls are left out, and so are those below the threshold"));
  setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(this, &QComboBox::activated, this, &CallSource::changed);
  const std::array<std::pair<const Gallery*, Kind>, 2> galleries{
      {{&models.shared.search, Kind::hits}, {&models.review, Kind::table}}};
  for (const auto& [gallery, own] : galleries) {
    connect(gallery, &Gallery::started, this, [this, own = own] { list_kinds(own); });
    connect(gallery, &Gallery::changed, this, [this] { list_kinds(std::nullopt); });
  }
  connect(&models.shared.labels, &LabelStore::changed, this, &CallSource::changed);
  list_kinds(Kind::labels);
}

void CallSource::list_kinds(std::optional<Kind> chosen) {
  const Kind wanted = chosen.value_or(kind());
  const bool has_hits = models_.shared.search.review().has_value();
  const bool has_table = models_.review.table() != nullptr;
  if (count() != 1 + int{has_hits} + int{has_table} || chosen) {
    clear();
    addItem(tr("Labels"), static_cast<int>(Kind::labels));
    if (has_hits) addItem(tr("Hits"), static_cast<int>(Kind::hits));
    if (has_table) addItem(tr("Table's rows"), static_cast<int>(Kind::table));
    setCurrentIndex(std::max(0, findData(static_cast<int>(wanted))));
    if (parentWidget() != nullptr || count() == 1) setVisible(count() > 1);
  }
  Q_EMIT changed();
}

CallSource::Maker CallSource::calls() const {
  if (kind() == Kind::labels) {
    return [labels = models_.shared.labels.labels(), axis = models_.state().frequencies()] {
      return Detections::of_labels(*labels, axis);
    };
  }
  if (kind() == Kind::hits)
    return [calls = std::make_shared<const Detections>(calls_of_hits(models_.shared.search))] { return *calls; };
  return [rows = std::make_shared<const Detections>(models_.review.detections()),
          least_score = models_.review.filter().least_score] { return calls_of_table(*rows, least_score); };
}

}  // namespace hopscope
