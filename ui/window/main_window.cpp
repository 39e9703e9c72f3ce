#include "ui/window/main_window.hpp"

#include <fmt/core.h>
#include <QCloseEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>

#include "ui/canvas/gestures.hpp"
#include "ui/canvas/overview_strip.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/window/application.hpp"
#include "ui/window/lesson_bar.hpp"
#include "ui/window/status_bar.hpp"
#include "ui/window/theme.hpp"
#include "ui/window/tier_bar.hpp"
#include "ui/window/welcome_page.hpp"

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

}  // namespace

MainWindow::MainWindow(Context& context) : context_(context) {
  setWindowTitle("Hopscope");
  setAcceptDrops(true);
  lay_out();
  add_features();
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
  new Gestures(*canvas_, context_);
  pages_->insertWidget(welcome_page, make_welcome_page(opener_, context_.preferences));
  pages_->insertWidget(viewer_page,
                       stacked(make_lesson_bar(context_.workspace, opener_),
                               stacked(new TierBar(context_), stacked(new OverviewStrip(context_), canvas_))));
  setCentralWidget(stacked(banner_, pages_));
  setStatusBar(new StatusBar(context_));
  menuBar()->setNativeMenuBar(false);
}

void MainWindow::add_features() {
  auto* tools = new ToolBar("tools", tr("Tools"), *this);
  auto* picture_menu = new QMenu(this);
  picture_menu->setAccessibleName(tr("Picture menu"));
  connect(canvas_->findChild<Gestures*>(), &Gestures::menu_requested, picture_menu,
          [picture_menu](QPoint at) { picture_menu->popup(at); });

  const WindowParts parts{.context = context_,
                          .window = *this,
                          .actions = actions_,
                          .tools = *tools,
                          .picture_menu = *picture_menu,
                          .canvas = *canvas_,
                          .docks = docks_,
                          .saver = saver_,
                          .live = live_,
                          .guard = guard_,
                          .opener = opener_};
  for (const auto add_feature :
       {add_file_feature, add_view_feature, add_analysis_feature, add_sound_feature, add_label_feature,
        add_measure_feature, add_search_feature, add_track_feature, add_panel_feature, add_help_feature}) {
    add_feature(parts);
  }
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
