#include <QMenuBar>

#include "engine/dsp/methods.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/window/features.hpp"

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

void add_steps(QMenu* menu, const WindowParts& parts) {
  Context& context = parts.context;
  Workspace& workspace = context.workspace;
  const auto scale_size = [&workspace](double factor) {
    return [&workspace, factor] {
      workspace.change(set_size, static_cast<int>(workspace.state().side().analysis.size * factor));
    };
  };
  const auto scale_hop = [&context](double factor) {
    return [&context, factor] {
      const double hop = std::max(1.0, static_cast<double>(context.pictures.shown_hop()) * factor);
      context.workspace.change(set_hop, static_cast<std::int64_t>(hop), context.state().side().keeps_overlap);
    };
  };

  Actions& actions = parts.actions;
  QAction* best = actions.add(menu, tr("Best size"), tr("Shift+A"), [&context] { context.sharpness.adopt_best(); });
  parts.tools.add_button(best, "best", tr("Best"), tr("Take the sharpest size for the view or the selection"));
  parts.picture_menu.addAction(best);
  actions.add(menu, tr("Double the size"), Qt::Key_BracketRight, scale_size(2));
  actions.add(menu, tr("Halve the size"), Qt::Key_BracketLeft, scale_size(0.5));
  actions.add(menu, tr("Double the hop"), Qt::Key_Period, scale_hop(2));
  actions.add(menu, tr("Halve the hop"), Qt::Key_Comma, scale_hop(0.5));
  actions.add(menu, tr("Automatic hop"), Qt::Key_A,
              [&workspace] { workspace.change(set_hop, Analysis::auto_hop, true); });
  actions.add(menu, tr("Next window"), Qt::Key_W, [&workspace] { workspace.change(turn_window, 1); });
  actions.add(menu, tr("Previous window"), tr("Shift+W"), [&workspace] { workspace.change(turn_window, -1); });
}

/// Ending a comparison drops a side, as does starting a sweep during one. So these go past the guard.
void add_comparing(QMenu* menu, const WindowParts& parts) {
  QAction* compare = parts.actions.add(menu, tr("Compare A and B, or stop"), Qt::Key_C,
                                       [parts] { parts.guard.change(toggle_comparison); });
  parts.tools.add_button(compare, "compare", tr("Compare"), tr("Pin these settings as A and try others as B, or stop"));
  parts.actions.add(menu, tr("Flip between A and B"), Qt::Key_X, [&context = parts.context] {
    if (context.state().comparison == Comparison::off) {
      context.messages.remark(tr("There is nothing to flip to yet. Press C to pin these settings as A."));
    }
    context.workspace.change(flip_sides);
  });
  parts.actions.add(menu, tr("Difference of B and A, or both"), Qt::Key_D, [&context = parts.context] {
    const Comparison now = context.state().comparison;
    if (now == Comparison::off)
      context.messages.remark(tr("There is nothing to subtract yet. Press C to pin these settings as A."));
    context.workspace.change(show_sides, now == Comparison::difference ? Comparison::beside : Comparison::difference);
  });
  const auto add_while_comparing = [&](const QString& text, Qt::Key key, void (*edit)(ViewState&)) {
    Workspace& workspace = parts.context.workspace;
    QAction* action = Actions::add_anytime(menu, text, key, [&workspace, edit] { workspace.change(edit); });
    action->setEnabled(false);
    workspace.on_change(Aspect::arrangement, action,
                        [&workspace, action] { action->setEnabled(workspace.state().comparison != Comparison::off); });
  };
  add_while_comparing(tr("Own ranges for A and B, or shared"), Qt::Key_R,
                      [](ViewState& state) { set_own_ranges(state, !state.other_ranges); });
  add_while_comparing(tr("Change the other side"), Qt::Key_G,
                      [](ViewState& state) { activate_side(state, 1 - state.active); });
  QAction* sweep = parts.actions.add(menu, tr("Sweep…"), Qt::Key_S, [parts] {
    make_sweep_dialog(parts.context.workspace, &parts.window, [parts](const std::vector<SweepAxis>& axes) {
      parts.guard.change([axes](ViewState& state) { set_sweep(state, axes); });
    })->open();
  });
  parts.tools.add_button(sweep, "sweep", tr("Sweep"), tr("Show a grid of sizes, hops or windows"));
}

Actions::Act applying(const Preset& preset, Context& context) {
  return [&context, preset] { context.navigator.jump([&](ViewState& state) { apply_preset(state, preset); }); };
}

/// As --preset compares them.
auto named(const std::string& name) {
  return [name = to_lower(name)](const Preset& preset) { return to_lower(preset.name) == name; };
}

void store_preset(Context& context, const Preset& preset) {
  context.preferences.update([preset](Preferences& stored) {
    std::erase_if(stored.presets, named(preset.name));
    stored.presets.push_back(preset);
  });
  if (context.preferences.get().read_only) {
    context.messages.warn(tr("The settings file cannot be changed, so this preset lasts only until you quit."));
  }
}

void ask_preset_name(const WindowParts& parts);

void save_preset(const WindowParts& parts, const QString& name) {
  Context& context = parts.context;
  const Preset preset = make_preset(name.toStdString(), context.state().settings(), context.state().rate_hz());
  const bool replaces_own = std::ranges::any_of(context.preferences.get().presets, named(preset.name));
  const bool hides_built_in = std::ranges::any_of(built_in_presets(), named(preset.name));
  if (!replaces_own && !hides_built_in) return store_preset(context, preset);

  const QString detail = replaces_own ? tr("You have a preset named '%1' already. Its settings would be lost.")
                                      : tr("'%1' is a built-in preset. Yours would take its place for --preset, in "
                                           "scripts too, until you delete it.");
  ask_question(
      &parts.window, tr("This name is taken"), detail.arg(name),
      {{.text = tr("Another name…"), .tip = tr("Keep both presets"), .act = [parts] { ask_preset_name(parts); }},
       {.text = tr("Replace"), .tip = tr("Use this name anyway"), .act = [&context, preset] {
          store_preset(context, preset);
        }}});
}

void ask_preset_name(const WindowParts& parts) {
  QInputDialog* dialog = input_dialog(&parts.window, tr("Save as a preset"), tr("Name, also for --preset:"));
  QObject::connect(dialog, &QInputDialog::textValueSelected, dialog, [parts](const QString& name) {
    if (!name.trimmed().isEmpty()) save_preset(parts, name.trimmed());
  });
  dialog->open();
}

void fill_own_presets(QMenu* menu, Context& context) {
  menu->clear();
  qDeleteAll(menu->findChildren<QMenu*>());
  const std::vector<Preset>& presets = context.preferences.get().presets;
  menu->setEnabled(!presets.empty());
  for (const Preset& preset : presets)
    Actions::add_anytime(menu, menu_text(preset.name), {}, applying(preset, context));

  menu->addSeparator();
  QMenu* removal = menu->addMenu(tr("Delete"));
  for (const Preset& preset : presets) {
    Actions::add_anytime(removal, menu_text(preset.name), {}, [&context, name = preset.name] {
      context.preferences.update([name](Preferences& stored) { std::erase_if(stored.presets, named(name)); });
    });
  }
}

void add_presets(QMenu* menu, const WindowParts& parts) {
  int number = 0;
  for (const Preset& preset : built_in_presets()) {
    QString name = menu_text(preset.name).replace('-', ' ');
    name[0] = name[0].toUpper();
    parts.actions.add(menu, name, QString::number(++number), applying(preset, parts.context));
  }
  QMenu* own = menu->addMenu(tr("Your presets"));
  QObject::connect(menu, &QMenu::aboutToShow, own, [own, &context = parts.context] { fill_own_presets(own, context); });
  parts.actions.add(menu, tr("Save as a preset…"), tr("Ctrl+P"), [parts] { ask_preset_name(parts); });
}

}  // namespace

void add_analysis_feature(const WindowParts& parts) {
  QMenu* menu = parts.window.menuBar()->addMenu(tr("&Analysis"));
  QMenu* presets = menu->addMenu(tr("Presets"));
  add_presets(presets, parts);
  parts.tools.add_button(presets->menuAction(), "presets", tr("Presets"), tr("Settings for a kind of sound (1 to 7)"));
  menu->addSeparator();
  add_steps(menu, parts);
  menu->addSeparator();
  add_comparing(menu, parts);
}

}  // namespace hopscope
