#include <QMenuBar>

#include "engine/settings/notes.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/window/features.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_recent_files = 10;

void remember_recent_files(Context& context) {
  QObject::connect(&context.loader, &Loader::opened, &context.loader, [&context](const Input& input) {
    if (!input.spec.has_one_path() || input.spec.raw) return;
    context.preferences.update([path = input.spec.arguments().front()](Preferences& preferences) {
      auto& recent = preferences.recent_files;
      std::erase(recent, path);
      recent.insert(recent.begin(), path);
      recent.resize(std::min(recent.size(), most_recent_files));
    });
  });
}

void ask_overrides(const WindowParts& parts) {
  const Input& input = *parts.context.state().side().input;
  if (!input.spec.has_one_path())
    return parts.context.messages.remark(tr("Only a file or a folder can be given a time or a track."));
  make_overrides_dialog(input, &parts.window, [parts, input](const Overrides& overrides) {
    // Only what the user has changed, so that what others have noted meanwhile stays.
    SettingWords changes = to_words(overrides);
    std::erase_if(changes, [before = to_words(input.own_notes)](const auto& word) {
      return before.at(word.first) == word.second;
    });
    parts.context.notes.save(input, input.spec.path, changes, [parts, spec = input.spec, overrides](bool is_saved) {
      InputSpec changed = spec;
      changed.overrides = is_saved ? Overrides() : overrides;
      parts.opener.open(changed);
    });
  })->open();
}

void add_opening(QMenu* menu, const WindowParts& parts) {
  Opener& opener = parts.opener;
  QAction* open = Actions::add_anytime(menu, tr("Open…"), QKeySequence::Open, [&opener] { opener.ask_for_file(); });
  parts.tools.add_button(open, "open", tr("Open"), tr("Open a recording"));
  Actions::add_anytime(menu, tr("Open a folder…"), tr("Ctrl+K"), [&opener] { opener.ask_for_folder(); });
  QMenu* recent = menu->addMenu(tr("Open recent"));
  QObject::connect(menu, &QMenu::aboutToShow, recent, [parts, recent] {
    recent->clear();
    for (const std::string& path : parts.context.preferences.get().recent_files) {
      Actions::add_anytime(recent, menu_text(path), {}, [parts, path] { parts.opener.open(InputSpec::of({path})); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  Actions::add_anytime(menu, tr("Open headerless samples…"), tr("Ctrl+Shift+O"),
                       [&opener] { opener.ask_for_headerless_file(); });
  Actions::add_anytime(menu, tr("Generate a signal…"), tr("Ctrl+G"), [&opener] { opener.show_generator(); });
  Actions::add_anytime(menu, tr("Show the demo"), tr("Ctrl+D"), [&opener] { opener.open_demo(); });
  parts.actions.add(menu, tr("Open again"), Qt::Key_F5, [&opener] { opener.open_again(); });
  QAction* overrides = parts.actions.add(menu, tr("Time and track…"), tr("Shift+T"), [parts] { ask_overrides(parts); });
  QObject::connect(parts.window.findChild<QPushButton*>(overrides_button_name), &QPushButton::clicked, overrides,
                   &QAction::trigger);
  parts.actions.add(menu, tr("Close"), tr("Ctrl+W"), [parts] {
    if (!parts.guard.holds_up_quitting()) parts.context.messages.clear();
    parts.guard.change(lesson_in(parts.context.state()) != nullptr ? end_lesson : close_inputs);
  });
}

void ask_export_figure(const WindowParts& parts) {
  make_export_dialog(parts.saver.plan(), parts.context, &parts.window, [parts](const ExportPlan& plan) {
    ask_save_path(&parts.window, tr("Export a figure"), parts.saver.suggested_name(""),
                  {{"PNG", "png"}, {"SVG", "svg"}, {"PDF", "pdf"}},
                  [parts, plan](const fs::path& path, int) { parts.saver.export_figure(plan, path); });
  })->open();
}

void ask_save_screenshot(const WindowParts& parts) {
  const QImage image = parts.canvas.screenshot(parts.window);
  ask_save_path(&parts.window, tr("Save a screenshot"), parts.saver.suggested_name("-window"), {{"PNG", "png"}},
                [parts, image](const fs::path& path, int) { parts.saver.save_screenshot(image, path); });
}

}  // namespace

void add_file_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("&File"));
  add_opening(menu, parts);
  remember_recent_files(parts.context);
  menu->addSeparator();
  add_file_steps(menu, parts);

  menu->addSeparator();
  QAction* figure =
      parts.actions.add(menu, tr("Export a figure…"), tr("Ctrl+E"), [parts] { ask_export_figure(parts); });
  QAction* copy =
      parts.actions.add(menu, tr("Copy the picture"), tr("Ctrl+C"), [parts] { parts.saver.copy_picture(); });
  parts.tools.add_button(figure, "export", tr("Export"), tr("Export a figure as PNG, SVG or PDF"));
  parts.tools.addSeparator();
  parts.picture_menu.addActions({figure, copy});
  parts.picture_menu.addSeparator();
  parts.actions.add(menu, tr("Copy as command"), tr("Ctrl+Shift+C"), [parts] { parts.saver.copy_command(); });
  Actions::add_anytime(menu, tr("Save a screenshot…"), tr("Ctrl+Shift+E"), [parts] { ask_save_screenshot(parts); });

  menu->addSeparator();
  Actions::add_anytime(menu, tr("Quit"), tr("Ctrl+Q"), [parts] { parts.window.close(); });
}

}  // namespace hopscope
