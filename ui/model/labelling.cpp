#include "ui/model/labelling.hpp"

#include "ui/figure/label_placement.hpp"

namespace hopscope {

Labelling::Labelling(Workspace& workspace, LabelStore& store, Navigator& navigator, Messages& messages)
    : workspace_(workspace), store_(store), navigator_(navigator), messages_(messages) {
  connect(&store, &LabelStore::changed, this, &Labelling::follow_chosen_label);
}

OpenDocument* Labelling::document_or_warn() {
  const auto& input = workspace_.state().side().input;
  if (input && input->info.awaits_gaps) {
    messages_.warn(tr("This file can be labelled once all of it has been read."));
  } else if (store_.document() == nullptr) {
    messages_.warn(tr("Labels are kept beside a file. Save this sound (Ctrl+S) and label that."));
  }
  return store_.document();
}

void Labelling::select_label(LabelId id, bool is_fresh) {
  chosen_ = store_.labels()->find(id);
  if (!chosen_) return;
  const ViewState& state = workspace_.state();
  workspace_.change(select_box, Selection{.box = chosen_->box(state.frequencies()),
                                          .channel = channel_of(*chosen_, state.side().channels()),
                                          .label = id,
                                          .is_fresh_label = is_fresh});
}

void Labelling::choose(LabelId id) { select_label(id, false); }

/// An undo, or someone else, may have moved or removed it.
void Labelling::follow_chosen_label() {
  const auto id = workspace_.state().chosen_label();
  if (!id) return;
  const SharedLabel label = store_.labels()->find(*id);
  if (!label) {
    workspace_.change(select_box, std::nullopt);
  } else if (!same_content(label, chosen_)) {
    select_label(*id, workspace_.state().selection->is_fresh_label);
  }
}

void Labelling::step(int direction) {
  const LabelSnapshot labels = store_.labels();
  if (labels->entries.empty()) return;

  // Labels are ordered by their start, and then by their place in the list. Going back is going on in the mirror image.
  using Place = std::pair<double, std::ptrdiff_t>;
  const auto place_of = [&](std::ptrdiff_t position) {
    return Place(direction * labels->entries[position].label->start_s, direction * position);
  };
  const auto chosen = workspace_.state().chosen_label();
  const auto chosen_position = chosen ? labels->position_of(*chosen) : std::nullopt;
  const Place before_cursor(direction * workspace_.state().cursor.seconds, -direction);
  const Place from = chosen_position ? place_of(static_cast<std::ptrdiff_t>(*chosen_position)) : before_cursor;

  // Those after `from` come first, which leaves the very first label for when there are none.
  const auto rank_of = [&](std::ptrdiff_t position) {
    return std::pair(place_of(position) <= from, place_of(position));
  };
  std::ptrdiff_t next = 0;
  for (std::ptrdiff_t position = 1; position < std::ssize(labels->entries); ++position) {
    if (rank_of(position) < rank_of(next)) next = position;
  }
  choose(labels->entries[next].id);
  navigator_.reveal(workspace_.state().selection->box);
}

bool Labelling::label_selection() {
  const ViewState& state = workspace_.state();
  if (!state.has_input()) return false;
  if (state.chosen_label()) return true;
  OpenDocument* document = document_or_warn();
  if (document == nullptr) return false;

  const Cursor& cursor = state.cursor;
  Label label{.start_s = cursor.seconds, .end_s = cursor.seconds, .low_hz = cursor.hz, .high_hz = cursor.hz};
  if (state.selection) {
    const Box& box = state.selection->box;
    label = {.start_s = box.start_s, .end_s = box.end_s, .low_hz = box.low_hz, .high_hz = box.high_hz};
  }
  label.channel = state.signal().channel.number();

  const LabelId id = random_label_id();
  document->apply(Edit::adding(id, label));
  just_added_ = id;
  select_label(id, true);
  return true;
}

void Labelling::name_selection(const std::string& name) {
  if (!label_selection()) return;
  const LabelId id = workspace_.state().chosen_label().value();
  Label label = *store_.labels()->find(id);
  label.text = name;
  replace(id, label);
}

void Labelling::apply(const Edit& edit) {
  just_added_.reset();
  if (OpenDocument* document = document_or_warn()) document->apply(edit);
}

void Labelling::replace(LabelId id, const Label& label) {
  const SharedLabel before = store_.labels()->find(id);
  if (!before || *before == label) return;
  const bool is_first_name = std::exchange(just_added_, std::nullopt) == id && before->text != label.text;
  store_.document()->apply(Edit::replacing(*store_.labels(), id, label),
                           is_first_name ? Document::Step::joined : Document::Step::separate);
}

void Labelling::move_chosen_to_selection() {
  const ViewState& state = workspace_.state();
  const SharedLabel before = state.chosen_label() ? store_.labels()->find(*state.chosen_label()) : nullptr;
  if (!before) return;
  Label label = *before;
  label.move_to(state.selection->box, state.frequencies());
  replace(*state.chosen_label(), label);
}

void Labelling::remove_chosen() {
  const auto id = workspace_.state().chosen_label();
  if (!id) return;
  just_added_.reset();
  store_.document()->apply(Edit::removing(*store_.labels(), *id));
}

void Labelling::import(const LabelSnapshot& more) {
  just_added_.reset();
  if (OpenDocument* document = document_or_warn()) document->import(more);
}

void Labelling::undo() {
  just_added_.reset();
  if (OpenDocument* document = store_.document()) document->undo();
}

void Labelling::redo() {
  just_added_.reset();
  if (OpenDocument* document = store_.document()) document->redo();
}

}  // namespace hopscope
