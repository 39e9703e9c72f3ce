#include "ui/features/layouts/layout_feature.hpp"

#include <QInputDialog>

#include "ui/widgets/dialogs.hpp"

namespace hopscope {
namespace {

using Layout = Actions::Stored;
/// A user's layout is stored under this and its name, as "key=value;key=value".
constexpr std::string_view stored_prefix = "layout.";

std::vector<std::pair<QString, Layout>> ready_layouts() {
  const auto over_plain = [](Layout own) {
    own.merge(Layout{
        {"sidebar", ""}, {"drawer", ""}, {"overview", "true"}, {"waveform", "false"}, {"window_outline", "false"}});
    return own;
  };
  return {
      {tr("Picture only"), over_plain({})},
      {tr("Review"), over_plain({{"drawer", "labels"}})},
      {tr("Phonetics"), over_plain({{"sidebar", "display"},
                                    {"folded.picture", "true"},
                                    {"folded.colour", "true"},
                                    {"folded.tracks", "false"},
                                    {"waveform", "true"}})},
      {tr("Teaching"),
       over_plain({{"sidebar", "window"}, {"drawer", "spectrum"}, {"overview", "false"}, {"window_outline", "true"}})}};
}

std::string text_of(const Layout& layout) {
  std::string text;
  for (const auto& [key, value] : layout) text.append(key).append("=").append(value).append(";");
  return text;
}

Layout layout_in(const std::string& text) {
  Layout layout;
  for (const std::string_view pair : split(text, ';')) {
    if (const auto words = split(pair, '='); words.size() == 2) layout.emplace(words[0], words[1]);
  }
  return layout;
}

Actions::Act arranging(const LayoutParts& parts, const Layout& layout) {
  return [parts, layout] {
    parts.actions.restore_switches(layout);
    parts.panels.restore(layout);
  };
}

void save_layout(const LayoutParts& parts, const QString& name) {
  Layout layout = parts.panels.stored();
  layout.merge(parts.actions.stored_switches());
  const std::string key = std::string(stored_prefix) + name.toStdString();
  const auto store = [&preferences = parts.models.preferences, key, text = text_of(layout)] {
    preferences.update([key, text](Preferences& stored) { stored.window[key] = text; });
  };
  if (!parts.models.preferences.get().window.contains(key)) return store();
  ask_question(&parts.window, tr("This name is taken"), tr("You have a layout named '%1' already.").arg(name),
               {{.text = tr("Replace"), .tip = tr("Lose the earlier one"), .act = store}});
}

void ask_layout_name(const LayoutParts& parts) {
  QInputDialog* const dialog = input_dialog(&parts.window, tr("Save this layout"), tr("Its name:"));
  QObject::connect(dialog, &QInputDialog::textValueSelected, dialog, [parts](const QString& name) {
    if (!name.trimmed().isEmpty()) save_layout(parts, name.trimmed());
  });
  dialog->open();
}

void fill_layouts(QMenu* menu, const LayoutParts& parts) {
  menu->clear();
  qDeleteAll(menu->findChildren<QMenu*>());
  for (const auto& [name, layout] : ready_layouts()) Actions::add_anytime(menu, name, {}, arranging(parts, layout));
  menu->addSeparator();

  auto* const removal = new QMenu(tr("Delete"), menu);
  for (const auto& [key, text] : parts.models.preferences.get().window) {
    if (!key.starts_with(stored_prefix)) continue;
    const QString name = menu_text(key.substr(stored_prefix.size()));
    Actions::add_anytime(menu, name, {}, arranging(parts, layout_in(text)));
    Actions::add_anytime(removal, name, {}, [&preferences = parts.models.preferences, key = key] {
      preferences.update([key](Preferences& stored) { stored.window.erase(key); });
    });
  }
  Actions::add_anytime(menu, tr("Save this layout…"), {}, [parts] { ask_layout_name(parts); });
  if (!removal->isEmpty()) menu->addMenu(removal);
}

void add_panel_keys(const LayoutParts& parts) {
  QMenu* const menu = parts.menus.unlisted.addMenu(tr("Panels"));
  std::vector<Panels::Entry> entries = parts.panels.entries();
  std::ranges::stable_sort(entries, {},
                           [](const Panels::Entry& entry) { return entry.key > 0 ? entry.key : 10 - entry.key; });
  for (const Panels::Entry& entry : entries) {
    parts.actions.add(menu, entry.title, entry.key >= 0 ? QString("Ctrl+%1").arg(entry.key) : QString(),
                      [&panels = parts.panels, name = entry.name] { panels.toggle(name); });
  }
}

}  // namespace

void add_layout_feature(const LayoutParts& parts) {
  add_panel_keys(parts);
  QMenu* const menu = &parts.menus.view;
  menu->addSeparator();
  QAction* const sidebar = parts.actions.add(menu, tr("Sidebar"), Qt::Key_F9,
                                             [&panels = parts.panels] { panels.show_sidebar(!panels.has_sidebar()); });
  sidebar->setCheckable(true);
  QObject::connect(&parts.panels, &Panels::sidebar_toggled, sidebar, &QAction::setChecked);
  parts.tools.add_button(ToolBar::Group::end, sidebar, "sidebar", tr("Sidebar"), tr("Settings and measurements"),
                         ToolBar::Text::never);

  QMenu* const layouts = menu->addMenu(tr("Layout"));
  QObject::connect(menu, &QMenu::aboutToShow, layouts, [parts, layouts] { fill_layouts(layouts, parts); });
}

}  // namespace hopscope
