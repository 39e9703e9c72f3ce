#include "ui/window/main_window.hpp"

#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>

#include "ui/panels/controls_panel.hpp"
#include "ui/panels/panels.hpp"
#include "ui/window/menus.hpp"
#include "ui/window/theme.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_recent_files = 10;
constexpr int layout_version = 1;

}  // namespace

MainWindow::MainWindow(Engine& engine, fs::path preferences_path)
    : engine_(engine),
      preferences_path_(std::move(preferences_path)),
      preferences_(preferences_path_.empty() ? Preferences() : Preferences::load(preferences_path_)),
      canvas_(new Canvas(workspace_, labels_, readings_, engine)),
      strip_(new ContextStrip(workspace_, *canvas_)),
      banner_(new Banner),
      status_(new StatusBar(workspace_, readings_, *canvas_)),
      transport_(new Transport(workspace_, *canvas_)),
      labels_panel_(new LabelsPanel(workspace_, labels_)),
      gestures_(std::make_unique<Gestures>(*canvas_, workspace_, labels_)),
      saver_(std::make_unique<Saver>(workspace_, labels_, *canvas_, engine, *this)),
      live_(std::make_unique<LiveInput>(workspace_, *canvas_)) {
  disk_.setMaxThreadCount(1);
  setWindowTitle("Hopscope");
  setAcceptDrops(true);
  lay_out();
  add_docks();
  new Menus(*this);
  connect_parts();
  restore();
  setWindowIcon(QIcon(":/icons/hopscope.svg"));
}

MainWindow::~MainWindow() {
  // The views refer to the model, so they go first, and not with the base class.
  engine_.stop_reporting();
  live_.reset();
  saver_.reset();
  gestures_.reset();
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete findChild<Menus*>();
  qDeleteAll(docks_);
  delete transport_;
  delete status_;
  delete strip_;
  delete canvas_;
}

void MainWindow::lay_out() {
  auto* viewer = new QWidget;
  auto* centre = new QWidget;
  pages_ = new QStackedWidget;
  pages_->addWidget(make_welcome());
  pages_->addWidget(viewer);
  for (const auto& [parent, above, below] :
       {std::tuple<QWidget*, QWidget*, QWidget*>{viewer, strip_, canvas_}, {centre, banner_, pages_}}) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(above);
    layout->addWidget(below, 1);
  }
  setCentralWidget(centre);
  setStatusBar(status_);
  menuBar()->setNativeMenuBar(false);
  menuBar()->setCornerWidget(transport_);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

QWidget* MainWindow::make_welcome() {
  auto* page = new QWidget;
  page->setBackgroundRole(QPalette::Base);
  page->setAutoFillBackground(true);
  QLabel* name = plain_label("Hopscope");
  QFont font = name->font();
  font.setPointSizeF(font.pointSizeF() * 2.6);
  name->setFont(font);
  QLabel* hint = note_label(tr("Drop a recording here, or"));
  hint->setWordWrap(false);
  QWidget* choices = side_by_side(
      {button(tr("Open a recording…"), tr("Choose a sound file (Ctrl+O)"), [this] { ask_open(); }),
       button(tr("Generate a signal…"), tr("Sines, a chirp, noise or clicks (Ctrl+G)"), [this] { show_generator(); }),
       button(tr("Show the demo"), tr("Close tones and clicks: no one size resolves both"), [this] {
         open({{}, {}, SynthSpec::demo()});
       })});
  for (auto* choice : choices->findChildren<QPushButton*>()) choice->setMinimumSize(160, 36);
  auto* layout = new QVBoxLayout(page);
  layout->setSpacing(14);
  layout->addStretch(2);
  for (QWidget* widget : std::initializer_list<QWidget*>{name, hint, choices})
    layout->addWidget(widget, 0, Qt::AlignHCenter);
  layout->addStretch(3);
  return page;
}

void MainWindow::add_docks() {
  const auto add = [this](const char* name, const QString& title, QWidget* widget, Qt::DockWidgetArea area,
                          bool shown) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(widget);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    addDockWidget(area, dock);
    const auto first =
        std::find_if(docks_.begin(), docks_.end(), [&](QDockWidget* other) { return dockWidgetArea(other) == area; });
    if (first != docks_.end() && area == Qt::BottomDockWidgetArea) tabifyDockWidget(*first, dock);
    dock->setVisible(shown);
    docks_.push_back(dock);
    return dock;
  };
  auto* controls = new QScrollArea;
  controls->setWidget(new ControlsPanel(workspace_, *canvas_));
  controls->setWidgetResizable(true);
  controls->setFrameShape(QFrame::NoFrame);
  controls->setFocusPolicy(Qt::NoFocus);
  controls->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  controls->setMinimumWidth(controls->widget()->minimumSizeHint().width() + 24);
  add("controls", tr("Settings"), controls, Qt::RightDockWidgetArea, true);
  add("spectrum", tr("Spectrum"), make_spectrum_panel(workspace_, readings_, *canvas_), Qt::BottomDockWidgetArea, true);
  add("inspector", tr("Window inspector"), make_inspector_panel(workspace_), Qt::BottomDockWidgetArea, false);
  add("selection", tr("Selection"), make_selection_panel(workspace_, readings_), Qt::RightDockWidgetArea, false);
  labels_dock_ = add("labels", tr("Labels"), labels_panel_, Qt::BottomDockWidgetArea, false);
  add("properties", tr("Properties"), make_properties_panel(workspace_), Qt::RightDockWidgetArea, false);
  add("timing", tr("Timing"), make_timing_panel(workspace_, *canvas_, engine_), Qt::BottomDockWidgetArea, false);
  resizeDocks({docks_[0]}, {controls->minimumWidth()}, Qt::Horizontal);
  resizeDocks({docks_[1]}, {170}, Qt::Vertical);
}

void MainWindow::connect_parts() {
  connect(&workspace_, &Workspace::notice, banner_, &Banner::add);
  connect(canvas_, &Canvas::failed, banner_, &Banner::add);
  connect(&loader_, &Loader::started, banner_, &Banner::dismiss);
  connect(&loader_, &Loader::failed, this, [this](const QString& sentence) {
    banner_->add(sentence.contains("--raw-format") ? sentence + tr(" In this window: File, Open headerless samples.")
                                                   : sentence);
  });
  connect(&loader_, &Loader::progressed, this,
          [this](double fraction) { status_->set_progress(tr("Opening"), std::min(fraction, 0.99)); });
  connect(&loader_, &Loader::stopped, this, [this] { status_->set_progress(tr("Opening"), 1); });
  connect(&loader_, &Loader::opened, this, [this](const InputSpec& spec) {
    if (!spec.is_file() || spec.raw) return;
    remember([path = spec.arguments().front()](Preferences& preferences) {
      auto& recent = preferences.recent_files;
      std::erase(recent, path);
      recent.insert(recent.begin(), path);
      recent.resize(std::min(recent.size(), most_recent_files));
    });
  });
  connect(saver_.get(), &Saver::progressed, this,
          [this](double fraction) { status_->set_progress(tr("Saving"), fraction); });
  connect(saver_.get(), &Saver::live_saved, this, [this](const fs::path& path) { open({path}); });
  connect(status_, &StatusBar::cancel_requested, this, [this] {
    if (saver_->is_busy()) return saver_->cancel();
    if (loader_.is_busy()) return loader_.cancel();
    canvas_->cancel();
    status_->set_progress(tr("Analysing"), 1);
  });
  connect(&workspace_, &Workspace::input_replaced, this, [this] {
    const bool was_shown = pages_->currentIndex() == 1;
    pages_->setCurrentIndex(workspace_.has_input() ? 1 : 0);
    const QString name = workspace_.has_input() ? display_text(workspace_.side(0).input->spec.name()) + " — " : "";
    setWindowTitle(QString(name).replace("[*]", "[*][*]") + "Hopscope");
    if (!was_shown) canvas_->setFocus();
  });
  connect(gestures_.get(), &Gestures::rename_requested, this, &MainWindow::rename_label);
  connect(labels_panel_, &LabelsPanel::editing_finished, canvas_, qOverload<>(&QWidget::setFocus));
  connect(
      this, &MainWindow::gpu_state_changed, this,
      [this] {
        if (engine_.gpu_state() == Engine::GpuState::failed) {
          banner_->add(
              tr("The GPU failed, so the CPU has taken over: %1.").arg(QString::fromStdString(engine_.gpu_problem())));
        }
        canvas_->redo();
      },
      Qt::QueuedConnection);
}

void MainWindow::start_gpu() {
  if (!std::exchange(gpu_started_, true)) engine_.start_gpu([this] { Q_EMIT gpu_state_changed(); });
}

bool MainWindow::is_settled() const {
  const auto is_stale = [](const QDockWidget* dock) {
    const auto* panel = dynamic_cast<const Panel*>(dock->widget());
    return panel != nullptr && panel->is_stale();
  };
  return (!workspace_.has_input() || canvas_->is_exact()) && !BackgroundTask::any_busy() && !labels_.is_busy() &&
         !saver_->is_busy() && std::none_of(docks_.begin(), docks_.end(), is_stale);
}

void MainWindow::open(const InputSpec& spec) { loader_.open(spec, std::exchange(next_choice_, std::nullopt)); }

void MainWindow::ask_open() {
  ask_open_path(this, tr("Open a recording"),
                tr("Recordings (*.wav *.WAV *.flac *.ogg *.opus *.mp3 *.m4a *.aif *.aiff *.caf *.w64 *.webm "
                   "*.mp4);;All files (*)"),
                [this](const fs::path& path, int) { open({path}); });
}

void MainWindow::ask_raw_format(const fs::path& path) {
  make_raw_dialog(this, [this, path](const PcmFormat& format) { open({path, format}); })->open();
}

void MainWindow::show_generator() {
  loader_.cancel();
  make_generator_dialog(workspace_, this)->show();
}

void MainWindow::rename_label() {
  labels_dock_->show();
  labels_dock_->raise();
  labels_panel_->rename_current();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const auto urls = event->mimeData()->urls();
  if (!urls.isEmpty() && urls.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  const fs::path path = to_path(event->mimeData()->urls().value(0).toLocalFile());
  const bool is_table = path.extension() == ".txt" || path.extension() == ".csv" || path.extension() == ".tsv";
  is_table&& workspace_.has_input() ? saver_->import_labels(path) : open({path});
  event->acceptProposedAction();
}

void MainWindow::set_theme(Theme theme) {
  theme_ = theme;
  apply_theme(theme);
  canvas_->set_theme(theme);
  strip_->set_theme(theme);
}

void MainWindow::restore() {
  auto& stored = preferences_.window;
  set_theme(stored["theme"] == "light" ? Theme::light : Theme::dark);
  if (!restoreGeometry(QByteArray::fromBase64(stored["geometry"].c_str())))
    resize(QSize(1500, 900).boundedTo(screen()->availableSize()));
  restoreState(QByteArray::fromBase64(stored["docks"].c_str()), layout_version);
  findChild<Menus*>()->restore(stored);
  if (!preferences_.problem.empty()) banner_->add(QString::fromStdString(preferences_.problem));
}

void MainWindow::remember(const std::function<void(Preferences&)>& change) {
  change(preferences_);
  if (preferences_path_.empty() || preferences_.read_only) return;
  disk_.start([this, change] {
    try {
      Preferences stored = Preferences::load(preferences_path_);
      change(stored);
      stored.save(preferences_path_);
    } catch (const std::exception& error) {
      Q_EMIT workspace_.notice(QString::fromUtf8(error.what()));
    }
  });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  auto state = findChild<Menus*>()->state();
  state["theme"] = name_of(theme_);
  state["geometry"] = saveGeometry().toBase64().toStdString();
  state["docks"] = saveState(layout_version).toBase64().toStdString();
  remember([state](Preferences& preferences) { preferences.window = state; });
  event->accept();
}

}  // namespace hopscope
