#include "ui/window/main_window.hpp"

#include <fmt/core.h>
#include <QCloseEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QScreen>

#include "engine/audio/measured/measured.hpp"
#include "ui/canvas/gestures.hpp"
#include "ui/canvas/overview_strip.hpp"
#include "ui/model/view_changes.hpp"
#include "ui/shell/application.hpp"
#include "ui/shell/docks_migration.hpp"
#include "ui/shell/lesson_bar.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/shell/welcome_page.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/window/features.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr QSize first_size(1500, 900);
constexpr int welcome_page = 0;
constexpr int viewer_page = 1;

Menus add_menus(QMenuBar& bar, QWidget& window) {
  const auto add = [&](const QString& title) -> QMenu& { return *bar.addMenu(title); };
  // A menu's keys work while a widget that shows has it. Were that the window, the keys that are meant for the picture
  // alone would work in all its children.
  auto* const holder = new QWidget(&window);
  holder->setFixedSize(0, 0);
  auto* const unlisted = new QMenu(holder);
  holder->addAction(unlisted->menuAction());
  QMenu& file = add(tr("&File"));
  return {.file = file,
          .exports = *new QMenu(tr("Export"), &file),
          .edit = add(tr("&Edit")),
          .view = add(tr("&View")),
          .play = add(tr("&Play")),
          .analyse = add(tr("&Analyse")),
          .help = add(tr("&Help")),
          .unlisted = *unlisted};
}

void end_file_menu(const WindowParts& parts, Context& context) {
  QMenu* const menu = &parts.menus.file;
  parts.actions.show_while(menu->addMenu(&parts.menus.exports), &ViewState::has_input);
  menu->addSeparator();
  parts.actions.add(menu, tr("Close"), tr("Ctrl+W"), [parts, &context] {
    if (!parts.guard.holds_up_quitting()) context.messages.clear();
    parts.guard.change(close_inputs);
  });
  Actions::add_anytime(menu, tr("Quit"), tr("Ctrl+Q"), [&window = parts.window] { window.close(); });
}

}  // namespace

MainWindow::MainWindow(Context& context)
    : context_(context),
      shell_models_(context.of_features.make<ShellModels>(
          context.workspace, context.pictures, context.navigator, context.readings, context.labels, context.labelling,
          context.notes, context.loader, context.gpu, context.activities, context.messages, context.engine)),
      canvas_models_(context.of_features.make<CanvasModels>(context.workspace, context.pictures, context.navigator,
                                                            context.readings, context.marks, context.traces,
                                                            context.labelling, context.tiers)) {
  setWindowTitle("Hopscope");
  setAcceptDrops(true);
  lay_out();
  fill_in();
  restore_layout();
  follow_side_a();
  setWindowIcon(QIcon(":/icons/hopscope.svg"));

  context.workspace.on_change(Aspect::recording, this, [this] { follow_side_a(); });
  if (auto* application = qobject_cast<Application*>(QCoreApplication::instance())) {
    connect(application, &Application::exception_caught, this,
            [this](const std::exception_ptr& error) { context_.messages.report(error); });
  }
}

QWidget* MainWindow::make_picture_area() {
  auto* const bars = new QWidget;
  bars->setLayout(bars_);
  bars_->setContentsMargins({});
  bars_->setSpacing(0);
  bars_->addWidget(make_lesson_bar(context_.workspace, opener_));
  QWidget* const area = stacked({bars, new OverviewStrip(canvas_models_), canvas_});
  area->setFocusProxy(canvas_);
  return area;
}

void MainWindow::lay_out() {
  new Gestures(*canvas_, canvas_models_);
  auto* const strip = new QWidget;
  strip->setLayout(strip_);
  strip->setMinimumWidth(1);
  strip_->setContentsMargins({});
  pages_->insertWidget(welcome_page, make_welcome_page(opener_, context_.preferences));
  pages_->insertWidget(viewer_page, panels_);
  // Above the banner, so that a warning does not move a slider from under the pointer.
  QWidget* const lined_strip = stacked({strip, dividing_line(Qt::Horizontal)});
  lined_strip->hide();
  connect(pages_, &QStackedWidget::currentChanged, lined_strip,
          [lined_strip](int page) { lined_strip->setVisible(page == viewer_page); });
  setMenuWidget(tools_);
  setCentralWidget(stacked({lined_strip, banner_, pages_}));
  setStatusBar(status_);
  status_->add_control(panels_->tabs());
}

void MainWindow::fill_in() {
  auto* picture_menu = new QMenu(this);
  picture_menu->setAccessibleName(tr("Picture menu"));
  connect(canvas_->findChild<Gestures*>(), &Gestures::menu_requested, picture_menu,
          [picture_menu](QPoint at) { picture_menu->popup(at); });

  const WindowParts parts{.window = *this,
                          .menus = add_menus(tools_->menus(), *this),
                          .actions = actions_,
                          .tools = *tools_,
                          .picture_menu = *picture_menu,
                          .box_actions = *new QMenu(this),
                          .strip = *strip_,
                          .bars = *bars_,
                          .canvas = *canvas_,
                          .panels = *panels_,
                          .status = *status_,
                          .saver = saver_,
                          .live = live_,
                          .guard = guard_,
                          .opener = opener_};
  add_features(parts, context_);
  end_file_menu(parts, context_);

  // Once a value has been entered, the keys are the picture's again.
  for (const QLineEdit* field : findChildren<QLineEdit*>())
    connect(field, &QLineEdit::returnPressed, canvas_, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
}

void MainWindow::follow_side_a() {
  const auto& input = context_.state().sides[0].input;
  const bool was_empty = pages_->currentIndex() == welcome_page;
  pages_->setCurrentIndex(input ? viewer_page : welcome_page);
  tools_->set_has_input(input != nullptr);
  panels_->tabs()->setVisible(input != nullptr);
  if (was_empty) canvas_->setFocus();

  // Qt takes [*] for the place of a mark of unsaved changes, unless it is doubled.
  const QString name = input ? display_text(input->spec.name()).replace("[*]", "[*][*]") + " — " : "";
  setWindowTitle(name + "Hopscope");
}

bool MainWindow::is_settled() const {
  const bool awaits_picture = !context_.pictures.layout().empty() && !canvas_->is_exact();
  return !awaits_picture && !context_.activities.is_busy() && !guard_.is_waiting() && !panels_->is_stale();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const auto urls = event->mimeData()->urls();
  if (!urls.isEmpty() && urls.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->acceptProposedAction();
  std::vector<fs::path> paths;
  for (const QUrl& url : event->mimeData()->urls()) paths.push_back(to_path(url.toLocalFile()));
  if (paths.empty()) return;
  const fs::path path = paths.front();
  const bool is_table = std::ranges::count(std::array{".txt", ".csv", ".tsv", ".lab", ".textgrid"},
                                           to_lower(path.extension().string())) > 0;
  if (!is_table || !context_.state().has_input()) return opener_.open(InputSpec::of(paths));

  const auto use = [this, paths](bool holds_samples) {
    if (holds_samples) return opener_.open(InputSpec::of(paths));
    if (context_.state().has_input()) saver_.import_labels(paths.front());
  };
  sorting_drop_.run([path](const JobControl&) { return measured::is_table_of_samples(path); }, use,
                    [this](const std::exception_ptr& error) { context_.messages.report(error); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!std::exchange(may_close_, false) && guard_.holds_up_quitting()) {
    event->ignore();
    guard_.before_quitting([this] {
      may_close_ = true;
      QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);  // Qt ignores one from inside this event.
    });
    return;
  }
  store_layout();
  event->accept();
}

/// The frame's size is not known before the window shows, so on a small screen the window manager is left to fit it.
void MainWindow::fit_first_screen() {
  constexpr QSize room_for_frame(16, 48);
  const QSize room = screen()->availableSize() - room_for_frame;
  resize(first_size.boundedTo(room));
  if (size() != first_size) setWindowState(Qt::WindowMaximized);
}

void MainWindow::restore_layout() {
  auto stored = with_docks_migrated(context_.preferences.get().window);
  apply_theme(stored["theme"] == name_of(Theme::light) ? Theme::light : Theme::dark, context_.pictures);
  if (!restoreGeometry(QByteArray::fromBase64(stored["geometry"].c_str()))) fit_first_screen();
  panels_->restore(stored);
  actions_.restore_switches(context_.preferences.get().window);
  if (const auto share = to_number(stored["waveform_share"])) context_.workspace.change(set_waveform_share, *share);

  const std::string& problem = context_.preferences.get().problem;
  if (!problem.empty()) context_.messages.warn(QString::fromStdString(problem));
}

void MainWindow::store_layout() {
  auto stored = actions_.stored_switches();
  stored["theme"] = name_of(context_.pictures.theme());
  if (const auto& share = context_.state().waveform.share) stored["waveform_share"] = fmt::format("{}", *share);
  stored["geometry"] = saveGeometry().toBase64().toStdString();
  stored.merge(panels_->stored());
  context_.preferences.update([stored](Preferences& preferences) {
    for (const auto& [name, value] : stored) preferences.window[name] = value;
  });
}

}  // namespace hopscope
