#include <QMenuBar>

#include "engine/audio/radio/sigmf_files.hpp"
#include "engine/settings/notes.hpp"
#include "ui/features/files/file_feature.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_recent_files = 10;

void remember_recent_files(FileModels& models) {
  QObject::connect(&models.loader, &Loader::opened, &models.loader, [&models](const Input& input) {
    if (!input.spec.has_one_path() || input.spec.raw) return;
    models.preferences.update([path = input.spec.arguments().front()](Preferences& preferences) {
      auto& recent = preferences.recent_files;
      std::erase(recent, path);
      recent.insert(recent.begin(), path);
      recent.resize(std::min(recent.size(), most_recent_files));
    });
  });
}

void ask_overrides(const FileParts& parts) {
  const Input& input = *parts.models.state().side().input;
  if (!input.spec.has_one_path())
    return parts.models.messages.remark(tr("Only a file or a folder has a clock and a time expansion."));
  make_overrides_dialog(input, &parts.window, [parts, input](const Overrides& overrides) {
    // Only what the user has changed, so that what others have noted meanwhile stays.
    SettingWords changes = to_words(overrides);
    std::erase_if(changes, [before = to_words(input.own_notes)](const auto& word) {
      return before.at(word.first) == word.second;
    });
    parts.models.notes.save(input, input.spec.path, changes, [parts, spec = input.spec, overrides](bool is_saved) {
      InputSpec changed = spec;
      changed.overrides = is_saved ? Overrides() : overrides;
      parts.opener.open(changed, Loader::Gaps::as_given);
    });
  })->open();
}

void ask_whether_iq(const FileError& doubt, QWidget& window, const std::function<void(const Overrides&)>& chosen) {
  ask_question(&window, tr("Is this a radio's I and Q?"),
               tr("%1 cannot be opened yet: %2. Your answer is kept beside the file, and can be changed with Shift+T.")
                   .arg(display_text(fs::path(doubt.file()).filename().string()), display_text(doubt.cause())),
               {{tr("I and Q"), tr("Show one complex signal, on both sides of its centre"),
                 [chosen] { chosen({.is_iq = true}); }},
                {tr("Two channels"), tr("Show it as ordinary stereo"), [chosen] { chosen({.is_iq = false}); }}});
}

/// The answer goes into the file's notes once the file has opened with it.
void ask_for_what_files_lack(const FileParts& parts) {
  struct Answered {
    fs::path path;
    SettingWords words;
  };
  Loader* const loader = &parts.models.loader;
  const auto answered = std::make_shared<Answered>();
  const auto ask = [parts, answered](const InputSpec& spec, const std::optional<SettingsChoice>& choice,
                                     const FileError& error) {
    const auto open_with = [parts, answered, spec, choice](const Overrides& answer) {
      InputSpec completed = spec;
      completed.overrides = answer.over(spec.overrides);
      *answered = {spec.path, to_words(answer)};
      std::erase_if(answered->words, [](const auto& word) { return word.second.empty(); });
      if (choice) parts.opener.use_for_next_input(*choice);
      parts.opener.open(completed);
    };
    if (error.fault() == FileFault::doubtful_iq) return ask_whether_iq(error, parts.window, open_with);
    make_rate_dialog(error, &parts.window, open_with)->open();
  };
  QObject::connect(loader, &Loader::lacks_answer, &parts.window, ask);
  QObject::connect(loader, &Loader::opened, &parts.window, [parts, answered](const Input& input) {
    const Answered last = std::exchange(*answered, {});
    if (!last.words.empty() && radio::sigmf_data_path(last.path) == radio::sigmf_data_path(input.spec.path))
      parts.models.notes.save(input, input.spec.path, last.words);
  });
}

void add_opening(QMenu* menu, const FileParts& parts) {
  Opener& opener = parts.opener;
  QAction* open = Actions::add_anytime(menu, tr("Open…"), QKeySequence::Open, [&opener] { opener.ask_for_file(); });
  parts.tools.add_button(ToolBar::Group::opening, open, "open", tr("Open"), tr("Open a recording"));
  Actions::add_anytime(menu, tr("Open a folder…"), tr("Ctrl+K"), [&opener] { opener.ask_for_folder(); });
  QMenu* recent = menu->addMenu(tr("Open recent"));
  QObject::connect(menu, &QMenu::aboutToShow, recent, [parts, recent] {
    recent->clear();
    for (const std::string& path : parts.models.preferences.get().recent_files) {
      Actions::add_anytime(recent, menu_text(path), {}, [parts, path] { parts.opener.open(InputSpec::of({path})); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  Actions::add_anytime(menu, tr("Open headerless samples…"), tr("Ctrl+Shift+O"),
                       [&opener] { opener.ask_for_headerless_file(); });
  Actions::add_anytime(menu, tr("Generate a signal…"), tr("Ctrl+G"), [&opener] { opener.show_generator(); });
  menu->addSeparator();
  parts.actions.add(menu, tr("Open again"), Qt::Key_F5, [&opener] { opener.open_again(); });
  QAction* overrides =
      parts.actions.add(menu, overrides_title(nullptr) + "…", tr("Shift+T"), [parts] { ask_overrides(parts); });
  parts.models.workspace.on_change(Aspect::recording | Aspect::arrangement, overrides, [parts, overrides] {
    overrides->setText(overrides_title(parts.models.state().side().input.get()) + "…");
  });
  QObject::connect(parts.window.findChild<QPushButton*>(overrides_button_name), &QPushButton::clicked, overrides,
                   &QAction::trigger);
  menu->addSeparator();
}

}  // namespace

void add_file_feature(const FileParts& parts) {
  QMenu* menu = &parts.menus.file;
  parts.panels.add_section({"properties", tr("Properties"), 6}, Sidebar::Page::measure, 2,
                           make_properties_panel(parts.models));
  add_opening(menu, parts);
  remember_recent_files(parts.models);
  ask_for_what_files_lack(parts);
}

}  // namespace hopscope
