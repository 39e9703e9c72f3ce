#include "ui/window/main_window.hpp"

#include <fmt/core.h>
#include <QCloseEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>

#include "ui/canvas/gestures.hpp"
#include "ui/canvas/overview_strip.hpp"
#include "ui/shell/application.hpp"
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

/// The lower one takes all the height that is left.
QWidget* stacked(QWidget* above, QWidget* below) {
  auto* both = new QWidget;
  auto* layout = new QVBoxLayout(both);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(above);
  layout->addWidget(below, 1);
  return both;
}

Menus add_menus(QMenuBar& bar) {
  const auto add = [&](const QString& title) -> QMenu& { return *bar.addMenu(title); };
  return {add(tr("&File")),    add(tr("&View")),   add(tr("&Analysis")), add(tr("&Sound")),  add(tr("&Labels")),
          add(tr("&Measure")), add(tr("Sea&rch")), add(tr("&Tracks")),   add(tr("&Panels")), add(tr("&Help"))};
}

void add_panel_switches(const WindowParts& parts) {
  QMenu* const menu = &parts.menus.panels;
  int number = 0;
  for (QDockWidget* dock : parts.docks.all()) {
    // One that is open behind another comes forward before it closes.
    const QString key = ++number <= 10 ? QString("Ctrl+%1").arg(number % 10) : QString();
    QAction* action = parts.actions.add(menu, dock->windowTitle(), key, [dock] {
      dock->setVisible(dock->visibleRegion().isEmpty());
      dock->raise();
    });
    action->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow, action, [dock, action] { action->setChecked(!dock->isHidden()); });
  }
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
  docks_.put_away(true);
  setWindowIcon(QIcon(":/icons/hopscope.svg"));

  context.workspace.on_change(Aspect::recording, this, [this] { follow_side_a(); });
  if (auto* application = qobject_cast<Application*>(QCoreApplication::instance())) {
    connect(application, &Application::exception_caught, this,
            [this](const std::exception_ptr& error) { context_.messages.report(error); });
  }
}

void MainWindow::lay_out() {
  new Gestures(*canvas_, canvas_models_);
  pages_->insertWidget(welcome_page, make_welcome_page(opener_, context_.preferences));
  auto* const bars = new QWidget;
  bars->setLayout(bars_);
  bars_->setContentsMargins({});
  bars_->setSpacing(0);
  bars_->addWidget(make_lesson_bar(context_.workspace, opener_));
  pages_->insertWidget(viewer_page, stacked(bars, stacked(new OverviewStrip(canvas_models_), canvas_)));
  setCentralWidget(stacked(banner_, pages_));
  setStatusBar(status_);
  menuBar()->setNativeMenuBar(false);
}

void MainWindow::fill_in() {
  auto* tools = new ToolBar("tools", tr("Tools"), *this);
  auto* picture_menu = new QMenu(this);
  picture_menu->setAccessibleName(tr("Picture menu"));
  connect(canvas_->findChild<Gestures*>(), &Gestures::menu_requested, picture_menu,
          [picture_menu](QPoint at) { picture_menu->popup(at); });

  const WindowParts parts{.window = *this,
                          .menus = add_menus(*menuBar()),
                          .actions = actions_,
                          .tools = *tools,
                          .picture_menu = *picture_menu,
                          .bars = *bars_,
                          .canvas = *canvas_,
                          .docks = docks_,
                          .status = *status_,
                          .saver = saver_,
                          .live = live_,
                          .guard = guard_,
                          .opener = opener_};
  add_features(parts, context_);
  docks_.arrange();
  add_panel_switches(parts);
  parts.menus.file.addSeparator();
  Actions::add_anytime(&parts.menus.file, tr("Quit"), tr("Ctrl+Q"), [this] { close(); });
  tools->addSeparator();
  tools->show_texts_if_room();

  // Once a value has been entered, the keys are the picture's again.
  for (const QLineEdit* field : findChildren<QLineEdit*>())
    connect(field, &QLineEdit::returnPressed, canvas_, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
}

void MainWindow::follow_side_a() {
  const auto& input = context_.state().sides[0].input;
  const bool was_empty = pages_->currentIndex() == welcome_page;
  pages_->setCurrentIndex(input ? viewer_page : welcome_page);
  docks_.put_away(!input);
  if (was_empty) canvas_->setFocus();

  // Qt takes [*] for the place of a mark of unsaved changes, unless it is doubled.
  const QString name = input ? display_text(input->spec.name()).replace("[*]", "[*][*]") + " — " : "";
  setWindowTitle(name + "Hopscope");
}

bool MainWindow::is_settled() const {
  const bool awaits_picture = !context_.pictures.layout().empty() && !canvas_->is_exact();
  return !awaits_picture && !context_.activities.is_busy() && !docks_.is_stale();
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
  if (is_table && context_.state().has_input()) {
    saver_.import_labels(path);
  } else {
    opener_.open(InputSpec::of(paths));
  }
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

void MainWindow::restore_layout() {
  auto stored = context_.preferences.get().window;
  apply_theme(stored["theme"] == name_of(Theme::light) ? Theme::light : Theme::dark, context_.pictures);
  if (!restoreGeometry(QByteArray::fromBase64(stored["geometry"].c_str())))
    resize(first_size.boundedTo(screen()->availableSize()));
  docks_.restore(QByteArray::fromBase64(stored["docks"].c_str()));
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
  stored["docks"] = docks_.layout().toBase64().toStdString();
  context_.preferences.update([stored](Preferences& preferences) {
    for (const auto& [name, value] : stored) preferences.window[name] = value;
  });
}

}  // namespace hopscope
