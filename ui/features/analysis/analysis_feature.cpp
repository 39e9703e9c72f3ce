#include <QMenuBar>

#include "engine/dsp/methods.hpp"
#include "ui/features/analysis/analysis_feature.hpp"
#include "ui/features/analysis/analysis_strip.hpp"
#include "ui/features/analysis/display_sections.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

/// To the next window for 1, or the previous for -1, past any that the method cannot use.
void turn_window(ViewState& state, int direction) {
  constexpr int count = EnumNames<WindowType>::names.size();
  Analysis& analysis = state.side().analysis;
  for (int tried = 0; tried < count; ++tried) {
    const int next = (static_cast<int>(analysis.window.type) + direction + count) % count;
    analysis.window = analysis.window.with_type(static_cast<WindowType>(next));
    if (suits_its_method(analysis)) return;
  }
}

void add_steps(QMenu* menu, const AnalysisParts& parts) {
  AnalysisModels& models = parts.models;
  Workspace& workspace = models.workspace;
  const auto scale_size = [&workspace](double factor) {
    return [&workspace, factor] {
      workspace.change(set_size, static_cast<int>(workspace.state().side().analysis.size * factor));
    };
  };
  const auto scale_hop = [&models](double factor) {
    return [&models, factor] {
      const double hop = std::max(1.0, static_cast<double>(models.pictures.shown_hop()) * factor);
      models.workspace.change(set_hop, static_cast<std::int64_t>(hop), models.state().side().keeps_overlap);
    };
  };

  Actions& actions = parts.actions;

  actions.add(menu, tr("Double the size"), Qt::Key_BracketRight, scale_size(2));
  actions.add(menu, tr("Halve the size"), Qt::Key_BracketLeft, scale_size(0.5));
  actions.add(menu, tr("Double the hop"), Qt::Key_Period, scale_hop(2));
  actions.add(menu, tr("Halve the hop"), Qt::Key_Comma, scale_hop(0.5));
  actions.add(menu, tr("Automatic hop"), Qt::Key_A,
              [&workspace] { workspace.change(set_hop, Analysis::auto_hop, true); });
  actions.add(menu, tr("Next window"), Qt::Key_W, [&workspace] { workspace.change(turn_window, 1); });
  actions.add(menu, tr("Previous window"), tr("Shift+W"), [&workspace] { workspace.change(turn_window, -1); });
}

Actions::Act applying(const Preset& preset, AnalysisModels& models) {
  return [&models, preset] { models.navigator.jump([&](ViewState& state) { apply_preset(state, preset); }); };
}

/// As --preset compares them.
auto named(const std::string& name) {
  return [name = to_lower(name)](const Preset& preset) { return to_lower(preset.name) == name; };
}

void store_preset(AnalysisModels& models, const Preset& preset) {
  models.preferences.update([preset](Preferences& stored) {
    std::erase_if(stored.presets, named(preset.name));
    stored.presets.push_back(preset);
  });
  if (models.preferences.get().read_only) {
    models.messages.warn(tr("The settings file cannot be changed, so this preset lasts only until you quit."));
  }
}

void ask_preset_name(const AnalysisParts& parts);

void save_preset(const AnalysisParts& parts, const QString& name) {
  AnalysisModels& models = parts.models;
  const Preset preset = make_preset(name.toStdString(), models.state().settings(), models.state().frequencies());
  const bool replaces_own = std::ranges::any_of(models.preferences.get().presets, named(preset.name));
  const bool hides_built_in = std::ranges::any_of(built_in_presets(), named(preset.name));
  if (!replaces_own && !hides_built_in) return store_preset(models, preset);

  const QString detail = replaces_own ? tr("You have a preset named '%1' already. Its settings would be lost.")
                                      : tr("'%1' is a built-in preset. Yours would take its place for --preset, in "
                                           "scripts too, until you delete it.");
  ask_question(
      &parts.window, tr("This name is taken"), detail.arg(name),
      {{.text = tr("Another name…"), .tip = tr("Keep both presets"), .act = [parts] { ask_preset_name(parts); }},
       {.text = tr("Replace"), .tip = tr("Use this name anyway"), .act = [&models, preset] {
          store_preset(models, preset);
        }}});
}

void ask_preset_name(const AnalysisParts& parts) {
  QInputDialog* dialog = input_dialog(&parts.window, tr("Save as a preset"), tr("Name, also for --preset:"));
  QObject::connect(dialog, &QInputDialog::textValueSelected, dialog, [parts](const QString& name) {
    if (!name.trimmed().isEmpty()) save_preset(parts, name.trimmed());
  });
  dialog->open();
}

void fill_own_presets(QMenu* menu, AnalysisModels& models) {
  menu->clear();
  qDeleteAll(menu->findChildren<QMenu*>());
  const std::vector<Preset>& presets = models.preferences.get().presets;
  menu->menuAction()->setVisible(!presets.empty());
  for (const Preset& preset : presets) Actions::add_anytime(menu, menu_text(preset.name), {}, applying(preset, models));

  menu->addSeparator();
  QMenu* removal = menu->addMenu(tr("Delete"));
  for (const Preset& preset : presets) {
    Actions::add_anytime(removal, menu_text(preset.name), {}, [&models, name = preset.name] {
      models.preferences.update([name](Preferences& stored) { std::erase_if(stored.presets, named(name)); });
    });
  }
}

void add_presets(QMenu* menu, const AnalysisParts& parts) {
  int number = 0;
  parts.actions.add(menu, tr("No preset"), Qt::Key_0,
                    [&navigator = parts.models.navigator] { navigator.jump(drop_preset); });
  menu->addSeparator();
  for (const Preset& preset : built_in_presets()) {
    QAction* const action = parts.actions.add(menu, title_of_choice(preset.name), QString::number(++number),
                                              applying(preset, parts.models));
    parts.actions.show_while(action, &ViewState::shows_no_iq);
  }
  menu->addSeparator();
  QMenu* own = menu->addMenu(tr("Your presets"));
  QObject::connect(menu, &QMenu::aboutToShow, own, [own, &models = parts.models] { fill_own_presets(own, models); });
  parts.actions.add(menu, tr("Save as a preset…"), tr("Ctrl+P"), [parts] { ask_preset_name(parts); });
}

/// It shows the name of the preset that holds.
void add_preset_button(QMenu* presets, const AnalysisParts& parts) {
  QAction* const action = presets->menuAction();
  parts.tools.add_button(ToolBar::Group::settings, action, "presets", tr("Preset"),
                         tr("Settings for a kind of sound (1 to 7)"));
  parts.models.workspace.on_change(Aspect::analysis | Aspect::arrangement, action, [&models = parts.models, action] {
    constexpr int most_letters = 24;
    const Preset* const preset = models.state().side().preset();
    if (preset == nullptr) return action->setIconText(tr("Preset"));
    action->setIconText(preset->built_in ? title_of_choice(preset->name) : menu_text(preset->name).left(most_letters));
  });
}

}  // namespace

void add_analysis_feature(const AnalysisParts& parts) {
  AnalysisModels& models = parts.models;
  constexpr auto page = Sidebar::Page::display;
  parts.strip.addWidget(new AnalysisStrip(models));
  parts.panels.add_section({"picture", tr("Picture"), 1}, page, 1, make_picture_section(models));
  parts.panels.add_section({"colour", tr("Colour")}, page, 2, make_colour_section(models));
  parts.panels.add_section({"more", tr("More settings")}, page, 9, make_more_section(models), Panels::Fold::folded);

  QMenu* menu = &parts.menus.analyse;
  QMenu* presets = menu->addMenu(tr("Presets"));
  add_presets(presets, parts);
  add_preset_button(presets, parts);
  parts.actions.add(menu, tr("Sharpest window"), tr("Shift+A"), [&models] { models.sharpness.adopt_best(); });
  add_steps(parts.menus.unlisted.addMenu(tr("Window, size and hop")), parts);
}

}  // namespace hopscope
