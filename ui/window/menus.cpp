#include "ui/window/menus.hpp"

#include <QInputDialog>
#include <QMediaDevices>
#include <QMenuBar>
#include <QTreeWidget>

#include "ui/panels/widgets.hpp"

namespace hopscope {
namespace {

/// In a menu, & marks a mnemonic and a tab the key.
QString menu_text(const std::string& text) { return display_text(text).replace('&', "&&"); }

QInputDialog* input_dialog(QWidget* parent, const QString& title, const QString& label) {
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(label);
  return dialog;
}

}  // namespace

Menus::Menus(MainWindow& window) : QObject(&window), window_(window), workspace_(window.workspace_) {
  QMenuBar* bar = window.menuBar();
  add_file_menu(bar->addMenu(tr("&File")));
  add_view_menu(bar->addMenu(tr("&View")));
  add_analysis_menu(bar->addMenu(tr("&Analysis")));
  add_listen_menu(bar->addMenu(tr("&Sound")));
  add_label_menu(bar->addMenu(tr("&Labels")));
  add_panel_menu(bar->addMenu(tr("&Panels")));
  QMenu* help = bar->addMenu(tr("&Help"));
  add(
      help, tr("Keys and gestures"), Qt::Key_F1, [this] { show_keys(); }, Needs::nothing);
  add(
      help, tr("About Hopscope"), {},
      [this] {
        QDialog* dialog = make_dialog(tr("About Hopscope"), &window_);
        dialog->layout()->addWidget(
            plain_label(tr("Hopscope %1, on Qt %2.\nThe source is under the MIT licence. Qt Charts and FFTW\n"
                           "put this program as a whole under the GNU GPL, version 3.")
                            .arg(HOPSCOPE_VERSION, qVersion())));
        dialog->show();
      },
      Needs::nothing);
  const auto follow_input = [this] {
    for (QAction* action : needing_input_) action->setEnabled(workspace_.has_input());
    window_.transport_->setEnabled(workspace_.has_input());
  };
  connect(&workspace_, &Workspace::input_replaced, this, follow_input);
  follow_input();
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& key, const std::function<void()>& act,
                    Needs needs) {
  QAction* action = menu->addAction(text);
  action->setShortcut(key);
  connect(action, &QAction::triggered, this, act);
  if (needs == Needs::input) needing_input_.push_back(action);
  return action;
}

QAction* Menus::add_switch(QMenu* menu, const QString& text, const QKeySequence& key,
                           const std::function<void(bool)>& act, const char* stored_as) {
  QAction* action = menu->addAction(text);
  action->setShortcut(key);
  action->setCheckable(true);
  connect(action, &QAction::triggered, this, act);
  if (stored_as != nullptr) stored_[stored_as] = action;
  return action;
}

QAction* Menus::add_appearance_switch(QMenu* menu, const QString& text, const QKeySequence& key,
                                      bool Appearance::*flag) {
  QAction* action = add_switch(menu, text, key, [this, flag](bool on) {
    Appearance appearance = workspace_.appearance();
    appearance.*flag = on;
    workspace_.set_appearance(appearance);
  });
  connect(&workspace_, &Workspace::changed, action,
          [this, action, flag] { action->setChecked(workspace_.appearance().*flag); });
  return action;
}

std::map<std::string, std::string> Menus::state() const {
  std::map<std::string, std::string> state;
  for (const auto& [name, action] : stored_) state[name] = action->isChecked() ? "true" : "false";
  return state;
}

void Menus::restore(const std::map<std::string, std::string>& state) {
  for (const auto& [name, action] : stored_) {
    if (state.contains(name) && (state.at(name) == "true") != action->isChecked()) action->trigger();
  }
}

void Menus::add_file_menu(QMenu* menu) {
  Saver& saver = *window_.saver_;
  add(
      menu, tr("Open…"), QKeySequence::Open, [this] { window_.ask_open(); }, Needs::nothing);
  QMenu* recent = menu->addMenu(tr("Open recent"));
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const auto& path : window_.preferences_.recent_files)
      add(
          recent, menu_text(path), {}, [this, path] { window_.open({path}); }, Needs::nothing);
    recent->setEnabled(!recent->isEmpty());
  });
  add(
      menu, tr("Open headerless samples…"), tr("Ctrl+Shift+O"),
      [this] {
        ask_open_path(&window_, tr("Open headerless samples"), tr("All files (*)"),
                      [this](const std::filesystem::path& path, int) { window_.ask_raw_format(path); });
      },
      Needs::nothing);
  add(
      menu, tr("Generate a signal…"), tr("Ctrl+G"), [this] { window_.show_generator(); }, Needs::nothing);
  add(
      menu, tr("Show the demo"), tr("Ctrl+D"),
      [this] {
        window_.open({{}, {}, SynthSpec::demo()});
      },
      Needs::nothing);
  add(menu, tr("Open again"), Qt::Key_F5, [this] {
    if (workspace_.side().input->spec.is_file()) window_.open(InputSpec(workspace_.side().input->spec));
  });
  add(menu, tr("Close"), tr("Ctrl+W"), [this] {
    window_.loader_.cancel();
    workspace_.close();
  });
  menu->addSeparator();
  add(menu, tr("Export a figure…"), tr("Ctrl+E"), [&] { saver.ask_export_figure(); });
  add(menu, tr("Copy the picture"), tr("Ctrl+C"), [&] { saver.copy_picture(); });
  add(menu, tr("Copy as command"), tr("Ctrl+Shift+C"), [&] { saver.copy_command(); });
  add(
      menu, tr("Save a screenshot…"), tr("Ctrl+Shift+E"), [&] { saver.ask_save_screenshot(); }, Needs::nothing);
  menu->addSeparator();
  add(
      menu, tr("Quit"), tr("Ctrl+Q"), [this] { window_.close(); }, Needs::nothing);
}

void Menus::add_navigation(QMenu* menu) {
  const auto zoom = [this](double margin, auto part) {
    return [this, margin, part] {
      workspace_.set_view((workspace_.view().*part)(margin, 1 - margin, workspace_.limits()));
    };
  };
  add(menu, tr("Fit all"), Qt::Key_F, [this] { workspace_.fit(); });
  add(menu, tr("Previous view"), Qt::Key_Backspace, [this] { workspace_.go_back(); });
  add(menu, tr("Zoom to the selection"), Qt::Key_Z, [this] {
    if (workspace_.selection())
      workspace_.set_view({workspace_.selection()->box, workspace_.view().scale}, Workspace::Move::jump);
  });
  add(menu, tr("Zoom in on time"), {}, zoom(0.25, &Viewport::time_part))->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
  add(menu, tr("Zoom out of time"), Qt::Key_Minus, zoom(-0.5, &Viewport::time_part));
  add(menu, tr("Zoom in on frequency"), {}, zoom(0.25, &Viewport::frequency_part))
      ->setShortcuts({tr("Alt++"), tr("Alt+=")});
  add(menu, tr("Zoom out of frequency"), tr("Alt+-"), zoom(-0.5, &Viewport::frequency_part));
  QMenu* pan = menu->addMenu(tr("Pan"));
  for (const auto& [text, key, direction] : {std::tuple{tr("Pan left"), Qt::Key_Left, QPoint(-1, 0)},
                                             {tr("Pan right"), Qt::Key_Right, QPoint(1, 0)},
                                             {tr("Pan up"), Qt::Key_Up, QPoint(0, 1)},
                                             {tr("Pan down"), Qt::Key_Down, QPoint(0, -1)}}) {
    Canvas* canvas = window_.canvas_;
    QAction* action = add(pan, text, key, [canvas, step = QPointF(direction) * 0.1] {
      const QSizeF size = canvas->size() * canvas->devicePixelRatioF();
      canvas->pan_pixels(step.x() * size.width(), step.y() * size.height());
    });
    action->setShortcutContext(Qt::WidgetShortcut);  // Sliders and tables keep their arrow keys.
    canvas->addAction(action);
  }
  add(menu, tr("Clear the selection"), Qt::Key_Escape, [this] {
    if (!workspace_.selection()) workspace_.set_sweep({});
    workspace_.select(std::nullopt);
    window_.canvas_->setFocus();
  });
}

void Menus::add_view_menu(QMenu* menu) {
  Canvas* canvas = window_.canvas_;
  add_navigation(menu);
  menu->addSeparator();
  add_switch(
      menu, tr("Overview"), Qt::Key_O, [this](bool on) { window_.strip_->show_overview(on); }, "overview")
      ->setChecked(true);
  add_switch(
      menu, tr("Waveform"), Qt::Key_V, [this](bool on) { window_.strip_->show_waveform(on); }, "waveform");
  add_switch(
      menu, tr("Harmonic cursor"), Qt::Key_H,
      [canvas](bool on) { canvas->edit_marks([on](Marks& marks) { marks.harmonics = on; }); }, "harmonics");
  add_switch(
      menu, tr("Window outline at the pointer"), Qt::Key_E,
      [canvas](bool on) { canvas->edit_marks([on](Marks& marks) { marks.window_extent = on; }); }, "window_outline");
  add_appearance_switch(menu, tr("Note names"), Qt::Key_K, &Appearance::note_axis);
  add(menu, tr("Pitch of A4…"), tr("Shift+K"), [this] { ask_a4(); });
  QAction* clock = add_appearance_switch(menu, tr("Clock time"), Qt::Key_T, &Appearance::clock_axis);
  connect(&workspace_, &Workspace::changed, clock,
          [this, clock] { clock->setEnabled(workspace_.has_input() && workspace_.side().input->info.start); });
  add_appearance_switch(menu, tr("Subtract background"), Qt::Key_B, &Appearance::subtract_background);
  menu->addSeparator();
  add(
      menu, tr("Switch between light and dark"), tr("Ctrl+T"),
      [this] { window_.set_theme(window_.theme_ == Theme::dark ? Theme::light : Theme::dark); }, Needs::nothing);
}

void Menus::add_analysis_menu(QMenu* menu) {
  const auto analysis = [this] { return workspace_.side().analysis; };
  const auto turn_window = [this, analysis](int steps) {
    Analysis next = analysis();
    const int count = static_cast<int>(EnumNames<WindowType>::names.size());
    do {
      next.window =
          next.window.with_type(static_cast<WindowType>((static_cast<int>(next.window.type) + steps + count) % count));
    } while (next.method == Method::reassigned && next.window.type == WindowType::rectangular);
    workspace_.set_analysis(next);
  };
  const auto set_hop = [this](std::int64_t hop) {
    workspace_.set_hop(std::max<std::int64_t>(1, hop), workspace_.side().keeps_overlap);
  };
  add(menu, tr("Double the size"), Qt::Key_BracketRight,
      [this, analysis] { workspace_.set_size(analysis().size * 2); });
  add(menu, tr("Halve the size"), Qt::Key_BracketLeft, [this, analysis] { workspace_.set_size(analysis().size / 2); });
  add(menu, tr("Double the hop"), Qt::Key_Period, [this, set_hop] { set_hop(window_.canvas_->shown_hop() * 2); });
  add(menu, tr("Halve the hop"), Qt::Key_Comma, [this, set_hop] { set_hop(window_.canvas_->shown_hop() / 2); });
  add(menu, tr("Automatic hop"), Qt::Key_A, [this] { workspace_.set_hop(Analysis::auto_hop, true); });
  add(menu, tr("Next window"), Qt::Key_W, [turn_window] { turn_window(1); });
  add(menu, tr("Previous window"), tr("Shift+W"), [turn_window] { turn_window(-1); });
  menu->addSeparator();
  add(menu, tr("Compare A and B, or stop"), Qt::Key_C, [this] { workspace_.toggle_comparison(); });
  add(menu, tr("Flip between A and B"), Qt::Key_X, [this] { workspace_.flip(); });
  add(menu, tr("Sweep…"), Qt::Key_S, [this] { make_sweep_dialog(workspace_, &window_)->open(); });
  menu->addSeparator();
  int number = 0;
  for (const Preset& preset : built_in_presets()) {
    add(menu, tr("Preset: %1").arg(menu_text(preset.name).replace('-', ' ')), QString::number(++number),
        [this, preset] { workspace_.apply(preset); });
  }
  QMenu* own = menu->addMenu(tr("Your presets"));
  connect(menu, &QMenu::aboutToShow, this, [this, own] { fill_presets(own); });
  add(menu, tr("Save as a preset…"), tr("Ctrl+P"), [this] { ask_preset_name(); });
}

void Menus::fill_presets(QMenu* menu) {
  menu->clear();
  qDeleteAll(menu->findChildren<QMenu*>());
  const auto& presets = window_.preferences_.presets;
  menu->setEnabled(!presets.empty());
  for (const Preset& preset : presets)
    add(
        menu, menu_text(preset.name), {}, [this, preset] { workspace_.apply(preset); }, Needs::nothing);
  menu->addSeparator();
  QMenu* removal = menu->addMenu(tr("Delete"));
  for (const Preset& preset : presets) {
    add(
        removal, menu_text(preset.name), {},
        [this, name = preset.name] {
          window_.remember([name](Preferences& stored) {
            std::erase_if(stored.presets, [&](const Preset& other) { return other.name == name; });
          });
        },
        Needs::nothing);
  }
}

void Menus::ask_preset_name() {
  QInputDialog* dialog = input_dialog(&window_, tr("Save as a preset"), tr("Name, also for --preset:"));
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
    if (name.trimmed().isEmpty()) return;
    window_.remember([preset = make_preset(name.trimmed().toStdString(), workspace_.settings(), workspace_.rate_hz())](
                         Preferences& stored) {
      std::erase_if(stored.presets, [&](const Preset& other) { return to_lower(other.name) == to_lower(preset.name); });
      stored.presets.push_back(preset);
    });
    if (window_.preferences_.read_only)
      Q_EMIT workspace_.notice(tr("The settings file cannot be changed, so this preset lasts only until you quit."));
  });
  dialog->open();
}

void Menus::ask_a4() {
  QInputDialog* dialog = input_dialog(&window_, tr("Pitch of A4"), tr("In Hz:"));
  dialog->setDoubleRange(200, 900);
  dialog->setDoubleValue(workspace_.appearance().a4_hz);
  connect(dialog, &QInputDialog::doubleValueSelected, this, [this](double hz) {
    Appearance appearance = workspace_.appearance();
    appearance.a4_hz = hz;
    workspace_.set_appearance(appearance);
  });
  dialog->open();
}

void Menus::add_listen_menu(QMenu* menu) {
  Transport* transport = window_.transport_;
  for (const auto& [action, key] : {std::pair{transport->play_action(), "Space"},
                                    {transport->loop_action(), "L"},
                                    {transport->heterodyne_action(), "Shift+H"}}) {
    action->setShortcut(QKeySequence(key));
    menu->addAction(action);
  }
  add(menu, tr("Slower"), tr("Ctrl+Down"), [transport] { transport->change_speed(-1); });
  add(menu, tr("Faster"), tr("Ctrl+Up"), [transport] { transport->change_speed(1); });
  menu->addSeparator();
  add(menu, tr("Save the selection, or all…"), tr("Ctrl+S"), [this] { window_.saver_->ask_save_sound(false); });
  add(menu, tr("Save the selection's band…"), tr("Ctrl+Shift+S"), [this] { window_.saver_->ask_save_sound(true); });
  menu->addSeparator();
  add_live_items(menu);
}

void Menus::add_live_items(QMenu* menu) {
  LiveInput* live = window_.live_.get();
  const auto start = [this, live](const QString& device) {
    try {
      const QAudioDevice found = Recorder::find_device(device);
      window_.loader_.cancel();
      live->start(found);
    } catch (const std::runtime_error& error) {
      Q_EMIT workspace_.notice(QString::fromUtf8(error.what()));
    }
  };
  QAction* running = add_switch(menu, tr("Live input"), tr("Ctrl+L"), [live, start](bool on) {
    on ? start({}) : live->stop();
    Q_EMIT live->state_changed();
  });
  QMenu* devices = menu->addMenu(tr("Live input from"));
  connect(devices, &QMenu::aboutToShow, this, [this, devices, start] {
    devices->clear();
    for (const QAudioDevice& device : QMediaDevices::audioInputs()) {
      add(
          devices, menu_text(device.description().toStdString()), {},
          [start, id = QString::fromUtf8(device.id())] { start(id); }, Needs::nothing);
    }
    if (devices->isEmpty()) devices->addAction(tr("No input device"))->setEnabled(false);
  });
  QAction* paused = add_switch(menu, tr("Pause the scrolling"), Qt::Key_P, [live](bool on) { live->set_paused(on); });
  paused->setEnabled(false);
  connect(live, &LiveInput::state_changed, this, [this, live, running, paused] {
    running->setChecked(live->is_running());
    paused->setEnabled(live->is_running());
    paused->setChecked(live->is_paused());
    if (live->is_running())
      Q_EMIT workspace_.remark(live->is_paused() ? tr("Paused, and still recording. P scrolls on.")
                                                 : tr("Live. P pauses, Ctrl+S saves, Ctrl+L stops."));
  });
}

void Menus::add_label_menu(QMenu* menu) {
  LabelStore& labels = window_.labels_;
  add(menu, tr("Label the selection or cursor"), tr("Ctrl+B"), [this, &labels] {
    if (labels.add_from_selection()) window_.rename_label();
  });
  add(menu, tr("Rename the label"), Qt::Key_F2, [this] { window_.rename_label(); });
  add(menu, tr("Delete the label"), Qt::Key_Delete, [&] { labels.remove_current(); });
  add(menu, tr("Next label"), Qt::Key_N, [&] { labels.step(1); });
  add(menu, tr("Previous label"), tr("Shift+N"), [&] { labels.step(-1); });
  add(menu, tr("Undo"), tr("Ctrl+Z"), [&] { labels.undo(); });
  add(menu, tr("Redo"), {}, [&] { labels.redo(); })->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
  menu->addSeparator();
  add(menu, tr("Import labels…"), tr("Ctrl+I"), [this] { window_.saver_->ask_import_labels(); });
  add(menu, tr("Export labels…"), tr("Ctrl+Shift+I"), [this] { window_.saver_->ask_export_labels(); });
}

void Menus::add_panel_menu(QMenu* menu) {
  int number = 0;
  for (QDockWidget* dock : window_.docks_) {
    QAction* action = dock->toggleViewAction();
    action->setShortcut(QString("Ctrl+%1").arg(++number));
    connect(action, &QAction::triggered, dock, &QWidget::raise);
    menu->addAction(action);
  }
}

void Menus::show_keys() {
  QDialog* dialog = make_dialog(tr("Keys and gestures"), &window_);
  auto* tree = described(new QTreeWidget, tr("Keys and gestures"), tr("Every action and its key"));
  tree->setColumnCount(2);
  tree->setHeaderHidden(true);
  auto* mouse = new QTreeWidgetItem(tree, {tr("Mouse")});
  for (const QStringList& row : {QStringList{tr("Zoom time"), tr("Wheel, pinch")},
                                 {tr("Zoom frequency"), tr("Alt+wheel, wheel over the axis")},
                                 {tr("Pan"), tr("Shift+wheel, middle drag")},
                                 {tr("Select a box"), tr("Drag")},
                                 {tr("Zoom to a box"), tr("Shift+drag")},
                                 {tr("Set the cursor, choose a label"), tr("Click")},
                                 {tr("Contrast"), tr("Drag the colour bar's ends")}}) {
    new QTreeWidgetItem(mouse, row);
  }
  const std::function<void(QMenu*, QTreeWidgetItem*)> list = [&](QMenu* menu, QTreeWidgetItem* group) {
    for (QAction* action : menu->actions()) {
      if (action->menu() != nullptr) list(action->menu(), group);
      if (!action->shortcut().isEmpty())
        new QTreeWidgetItem(group, {action->text(), action->shortcut().toString(QKeySequence::NativeText)});
    }
  };
  for (QAction* title : window_.menuBar()->actions())
    list(title->menu(), new QTreeWidgetItem(tree, {title->text().remove('&')}));
  tree->expandAll();
  tree->resizeColumnToContents(0);
  dialog->layout()->addWidget(tree);
  tree->setMinimumSize(500, 560);
  dialog->show();
}

}  // namespace hopscope
