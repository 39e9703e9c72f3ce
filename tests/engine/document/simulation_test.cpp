// Two windows edit one folder at random, while it is moved, locked, half copied and filled up, and they are killed.
// Afterwards every acknowledged edit must be there exactly once, beside the right recording.
// HOPSCOPE_SIMULATION_SEEDS=10000 makes a long run, and HOPSCOPE_SIMULATION_FIRST=N repeats a failed one.

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "engine/document/document.hpp"
#include "engine/document/note_store.hpp"
#include "engine/document/tier_edits.hpp"
#include "engine/document/timeline_store.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/opening/opening.hpp"
#include "engine/search/verdict_index.hpp"
#include "tests/engine/document/troubled_site.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/user_folders.hpp"

namespace hopscope::test {
namespace {

/// What may be found of one label, tier or note in the end, each in words. An empty text stands for none.
struct Promise {
  std::set<std::string> versions{""};
  /// Two windows have changed it without seeing each other, or the user was told so. Then the rules for conflicts apply
  /// instead.
  bool is_contested = false;
};

struct SimulatedWindow {
  struct NoteChange {
    std::filesystem::path subject;
    SettingWords words;
  };

  Input input;
  int recording = -1;  ///< -1 for a timeline.
  std::unique_ptr<LabelKeeper> keeper;
  std::unique_ptr<NoteStore> notes;
  Document document;
  std::optional<NoteChange> unsaved_note;
  std::map<std::string, std::string> unacknowledged;  ///< The latest version of each thing.
};

struct SimulationCounts {
  std::int64_t edits = 0;
  std::int64_t acknowledged = 0;
  std::int64_t failed_saves = 0;
  std::int64_t questions = 0;
  std::int64_t kills = 0;
  std::int64_t checked = 0;
  std::int64_t contested = 0;
};

std::string name_of_label(LabelId id) { return fmt::format("label {:x}", static_cast<std::uint64_t>(id)); }

std::string version_of(const Label& label, int recording, double file_s) {
  return fmt::format("'{}' {} {} at {:.3f} s of recording {}", label.text, name_of(label.verdict), tier_key_of(label),
                     file_s, recording);
}

class Simulation {
 public:
  Simulation(unsigned seed, SimulationCounts& counts) : random_(seed), counts_(counts) {}

  void run() {
    constexpr int steps = 70;
    for (const int who : {0, 1}) open(who);
    for (int step = 0; step < steps; ++step) {
      const int who = pick(2);
      const int kind = pick(100);
      if (kind < 12) {
        log_.push_back(site_.make_trouble());
      } else if (kind < 15) {
        is_disk_full_ = !is_disk_full_;
        log_.emplace_back(is_disk_full_ ? "disk full" : "disk freed");
      } else if (kind < 18) {
        edit(who);
        kill(who);
      } else if (kind < 24) {
        close(who);
        open(who);
      } else if (kind < 40) {
        sync(who);
      } else {
        edit(who);
        if (pick(3) > 0) sync(who);
      }
    }
    check();
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }

  /// Runs what a window does on the disk.
  void on_disk(const std::function<void()>& action) const {
    const auto full = is_disk_full_ ? std::make_unique<FullDisk>() : nullptr;
    action();
  }

  void open(int who) {
    SimulatedWindow& window = windows_.at(who) = {};
    window.recording = pick(4) == 0 ? pick(TroubledSite::recordings) : -1;
    InputSpec spec = InputSpec::of({window.recording < 0 ? site_.folder() : site_.path_of(window.recording)});
    if (spec.timeline) spec.timeline->closes_gaps = pick(2) == 0;
    log_.push_back(fmt::format("{} opens {}", who, window.recording));
    window.input = open_any(spec);
    window.keeper = make_label_keeper(window.input, LabelKeeper::Access::read_write);
    window.notes = std::make_unique<NoteStore>(window.input);
    sync(who);
  }

  /// What is still unsaved is lost only after a question, and may or may not have reached the disk.
  void close(int who) {
    sync(who);
    if (!windows_.at(who).unacknowledged.empty()) ++counts_.questions;
  }

  void kill(int who) {
    const int nth_call = 1 + pick(25);
    log_.push_back(fmt::format("{} is killed at call {}", who, nth_call));
    run_until_killed(nth_call, [&] { sync(who); });
    ++counts_.kills;
    open(who);
  }

  void sync(int who) {
    SimulatedWindow& window = windows_.at(who);
    on_disk([&] {
      try {
        const LabelSnapshot sent = window.document.labels();
        if (window.document.is_dirty() || !window.document.can_undo() || window.keeper->may_have_news()) {
          const LabelKeeper::Synced result = window.keeper->sync(*window.document.saved_labels(), *sent);
          const bool tells_of_conflict =
              result.conflicts + window.document.rebase(sent, result.labels, result.unsaved) > 0;
          for (const auto& [thing, version] : window.unacknowledged) {
            if (tells_of_conflict && thing.starts_with("label")) promises_[thing].is_contested = true;
          }
        }
        window.notes->gather();
        if (window.unsaved_note) window.notes->save(window.unsaved_note->subject, window.unsaved_note->words);
        window.unsaved_note.reset();
      } catch (const FileError&) {
        // The window keeps trying.
      }
    });

    const bool is_saved = !window.document.is_dirty() && !window.unsaved_note;
    log_.push_back(fmt::format("{} {}", who, is_saved ? "has saved" : "cannot save"));
    if (!is_saved) return void(++counts_.failed_saves);
    for (const auto& [thing, version] : std::exchange(window.unacknowledged, {})) {
      if (!promises_[thing].is_contested) promises_[thing].versions = {version};
      ++counts_.acknowledged;
    }
  }

  /// `before` is the thing as this window shows it.
  void note_change(int who, const std::string& thing, const std::string& before, const std::string& after) {
    Promise& promise = promises_[thing];
    const bool builds_on_its_own = windows_.at(who).unacknowledged.contains(thing);
    const bool is_up_to_date = builds_on_its_own || promise.versions == std::set{before};
    if (!is_up_to_date || windows_.at(1 - who).unacknowledged.contains(thing)) promise.is_contested = true;
    promise.versions.insert(after);
    windows_.at(who).unacknowledged[thing] = after;
    log_.push_back(fmt::format("{} makes {}: {}", who, thing, after));
    ++counts_.edits;
  }

  std::string version_in(const SimulatedWindow& window, const SharedLabel& label) const {
    const Timeline* const timeline = timeline_of(window.input);
    if (!label || timeline == nullptr) return label ? version_of(*label, window.recording, label->start_s) : "";
    const std::size_t segment = segment_of(*label, *timeline);
    return version_of(*label, site_.recording_with(timeline->segments()[segment].file.content_key),
                      timeline->file_s(segment, label->start_s, false));
  }

  /// One of a few places in each file, so that the windows' verdicts meet.
  Box some_box(const SimulatedWindow& window) {
    const Timeline* const timeline = timeline_of(window.input);
    const double file_start_s =
        timeline != nullptr ? timeline->start_s(pick(static_cast<int>(timeline->segments().size()))) : 0;
    const double start_s = file_start_s + 0.25 * (1 + pick(12));
    return {start_s, start_s + 0.125, 10, 40};
  }

  Edit some_edit(int who) {
    const SimulatedWindow& window = windows_.at(who);
    const LabelList& labels = *window.document.labels();
    const Box box = some_box(window);
    Label label{.start_s = box.start_s, .end_s = box.end_s, .text = fmt::format("text {}", ++serial_)};
    const int kind = pick(9);
    if (kind == 0) return adding_tier(labels, fmt::format("tier {}", serial_), false);
    if (kind == 1 && !labels.columns.tiers.empty()) label.extra[tier_column] = labels.columns.tiers.back().key;
    if (kind == 2 || kind == 3) {
      Review review{.detector = Detector{10, 40}, .names = {"event"}};
      review.id = review.id_of_search();
      VerdictIndex verdicts(std::make_shared<const Input>(window.input), review);
      verdicts.follow(window.document.labels());
      Edit edit = verdicts.judging(std::vector{Match{box}}, 0, static_cast<Verdict>(pick(3)), label.text);
      if (!edit.empty()) edit.reviews = {review.stored(labels.find_review(review.id))};
      return edit;
    }
    if (kind < 6 || labels.entries.empty()) return Edit::adding(LabelId{random_()}, label);

    const auto& [id, before] = labels.entries.at(pick(static_cast<int>(labels.entries.size())));
    Label changed = *before;
    changed.text = label.text;
    if (kind == 7) changed.move_to(box, FrequencyAxis::of_real(100));
    return kind == 8 ? Edit::removing(labels, id) : Edit::replacing(labels, id, changed);
  }

  /// Each window sets an option of its own, in the same files.
  void edit_notes(int who) {
    SimulatedWindow& window = windows_.at(who);
    if (window.unsaved_note) return;
    const std::string option = who == 0 ? "calibration" : "clock-offset";
    const std::string value = std::to_string(++serial_ / 1000.0);
    window.unsaved_note = {window.input.spec.path, {{option, value}}};

    const std::string thing = fmt::format("{} of {}", option, window.recording);
    promises_[thing].versions.insert(value);
    window.unacknowledged[thing] = value;
    log_.push_back(fmt::format("{} makes {}: {}", who, thing, value));
    ++counts_.edits;
  }

  void edit(int who) {
    SimulatedWindow& window = windows_.at(who);
    const LabelSnapshot before = window.document.labels();
    switch (pick(10)) {
      case 0: return edit_notes(who);
      case 1: window.document.undo(); break;
      case 2: window.document.redo(); break;
      default: window.document.apply(some_edit(who));
    }

    const Edit done = Edit::between(*before, *window.document.labels());
    for (const LabelChange& change : done.labels) {
      note_change(who, name_of_label(change.id), version_in(window, change.before), version_in(window, change.after));
      // Of two labels that a kill or a conflict has left with one id, a timeline shows one under the next.
      if (const auto [twin, is_new] = first_ids_.try_emplace(change.id, change.id); twin->second != change.id)
        promises_[name_of_label(twin->second)].is_contested = promises_[name_of_label(change.id)].is_contested = true;
      first_ids_.try_emplace(id_after(change.id), change.id);
    }
    for (const Tier& tier : done.columns_after.tiers) {
      if (std::ranges::count(done.columns_before.tiers, tier.key, &Tier::key) == 0)
        note_change(who, tier.key, "", "there");
    }
    for (const Tier& tier : done.columns_before.tiers) {
      if (std::ranges::count(done.columns_after.tiers, tier.key, &Tier::key) > 0) continue;
      note_change(who, tier.key, "there", "");
      promises_[tier.key].is_contested = true;  // It stays in the files that this window does not show.
    }
  }

  /// As a colleague finds it, who has only the folder.
  std::map<std::string, std::multiset<std::string>> things_in_folder() const {
    const UserFolders colleague;
    std::map<std::string, std::multiset<std::string>> found;
    const auto add_notes = [&](const std::filesystem::path& subject, int recording) {
      for (const auto& [option, value] : read_notes_file(notes_path(subject)))
        found[fmt::format("{} of {}", option, recording)].insert(value.text);
    };
    add_notes(site_.folder(), -1);
    for (int recording = 0; recording < TroubledSite::recordings; ++recording) {
      add_notes(site_.path_of(recording), recording);
      const LabelSnapshot labels =
          DocumentStore({site_.path_of(recording)}, LabelKeeper::Access::read_only).sync({}, {}).labels;
      for (const Tier& tier : labels->columns.tiers) found[tier.key] = {"there"};
      for (const auto& [id, label] : labels->entries) {
        found[name_of_label(id)].insert(version_of(*label, recording, label->start_s));
        if (label->search != SearchId() && labels->find_review(label->search) == nullptr)
          found["a verdict without its review"] = {"!"};
      }
    }
    for (const auto& entry : std::filesystem::directory_iterator(site_.other_card())) {
      if (entry.path().extension() == ".json") found["on the other card"].insert(entry.path().filename().string());
    }
    return found;
  }

  void check() {
    site_.end_all_trouble();
    is_disk_full_ = false;
    log_.emplace_back("all is well");
    for (const int who : {0, 1}) {
      sync(who);
      ASSERT_THAT(windows_.at(who).unacknowledged, testing::IsEmpty()) << story();
    }
    const Input whole = open_any(InputSpec::of({site_.folder()}));
    make_label_keeper(whole, LabelKeeper::Access::read_write)->sync({}, {});
    NoteStore(whole).gather();

    auto found = things_in_folder();
    std::set<std::string> in_doubt;  // A conflict, or a kill in the middle of a move, may leave these as second labels.
    for (const auto& [thing, promise] : promises_) {
      std::multiset<std::string> versions = std::exchange(found[thing], {});
      ++(promise.is_contested ? counts_.contested : counts_.checked);
      if (promise.is_contested || promise.versions.size() > 1)
        in_doubt.insert(promise.versions.begin(), promise.versions.end());
      if (promise.is_contested) continue;

      if (versions.empty()) versions.emplace();
      const std::multiset allowed(promise.versions.begin(), promise.versions.end());
      ASSERT_TRUE(std::ranges::includes(allowed, versions))
          << fmt::format("{} is {}, not {}\n{}", thing, versions, allowed, story());
    }
    for (const auto& [thing, versions] : found) {
      for (const std::string& version : versions)
        ASSERT_TRUE(in_doubt.contains(version)) << fmt::format("Nobody made {}: {}\n{}", thing, version, story());
    }
  }

  std::string story() const { return fmt::format("{}", fmt::join(log_, "\n")); }

  std::mt19937 random_;
  SimulationCounts& counts_;
  UserFolders user_;
  TroubledSite site_{random_};
  std::array<SimulatedWindow, 2> windows_;
  std::map<std::string, Promise> promises_;
  std::map<LabelId, LabelId> first_ids_;
  std::vector<std::string> log_;
  bool is_disk_full_ = false;
  int serial_ = 0;
};

unsigned number_from_environment(const char* name, unsigned otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

TEST(Simulation, EveryAcknowledgedEditIsThereOnceOnTheRightRecording) {
  const WithoutPrivileges ordinary_user;
  const unsigned first = number_from_environment("HOPSCOPE_SIMULATION_FIRST", 1);
  const unsigned seeds = number_from_environment("HOPSCOPE_SIMULATION_SEEDS", 40);
  SimulationCounts counts;
  for (unsigned seed = first; seed < first + seeds; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Simulation(seed, counts).run();
  }
  fmt::print(
      "{} seeds: {} edits, {} acknowledged; {} failed saves, {} questions, {} kills; {} things checked, {} contested\n",
      seeds, counts.edits, counts.acknowledged, counts.failed_saves, counts.questions, counts.kills, counts.checked,
      counts.contested);
  EXPECT_GT(counts.checked, 2 * counts.contested);
}

}  // namespace
}  // namespace hopscope::test
