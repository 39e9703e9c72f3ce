#include <QMenuBar>

#include "engine/settings/notes.hpp"
#include "ui/features/files/file_feature.hpp"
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

/// The answer goes into the file's notes once the file has opened with it.
void ask_for_lacking_rates(const FileParts& parts) {
  Loader* const loader = &parts.models.loader;
  const auto answered = std::make_shared<fs::path>();
  const auto ask = [parts, answered](const InputSpec& spec, const std::optional<SettingsChoice>& choice,
                                     const measured::UnknownRate& error) {
    make_rate_dialog(error, &parts.window, [parts, answered, spec, choice](double rate_hz) {
      InputSpec with_rate = spec;
      with_rate.overrides.rate_hz = rate_hz;
      *answered = spec.path;
      if (choice) parts.opener.use_for_next_input(*choice);
      parts.opener.open(with_rate);
    })->open();
  };
  QObject::connect(loader, &Loader::lacks_rate, &parts.window, ask);
  QObject::connect(loader, &Loader::opened, &parts.window, [parts, answered](const Input& input) {
    if (std::exchange(*answered, {}) != input.spec.path || !input.spec.overrides.rate_hz) return;
    parts.models.notes.save(input, input.spec.path, {{"rate", to_words(input.spec.overrides).at("rate")}});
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
      parts.actions.add(menu, tr("Clock and time expansion…"), tr("Shift+T"), [parts] { ask_overrides(parts); });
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
  ask_for_lacking_rates(parts);
}

}  // namespace hopscope
