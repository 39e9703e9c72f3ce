#include "ui/model/loader.hpp"

#include <sys/stat.h>

#include "engine/base/errors.hpp"
#include "engine/base/stopwatch.hpp"

namespace hopscope {
namespace {

constexpr double update_ms = 120;
constexpr int watch_ms = 1000;

}  // namespace

Loader::FileStamp Loader::FileStamp::of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {true, status.st_ino, status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

Loader::Loader(Workspace& workspace) : workspace_(workspace) {
  connect(&watch_timer_, &QTimer::timeout, this, &Loader::check_file);
}

void Loader::open(const InputSpec& spec, const std::optional<SettingsChoice>& choice) {
  cancel();
  choice_ = choice;
  expected_s_ = 0;
  Q_EMIT started();
  Q_EMIT progressed(-1);
  // A time range can only be checked against the whole length.
  const bool shows_early = !choice || !choice->words.contains("time");
  const auto on_progress = [this, shows_early](const Input& input, std::optional<double> fraction) {
    Q_EMIT progressed(fraction.value_or(-1));
    // Each new estimate changes the zoom, so it is revised only when the signal outgrows it.
    const double so_far_s = input.recording->duration_s();
    if (so_far_s > expected_s_) expected_s_ = so_far_s / std::clamp(fraction.value_or(0.3) / 1.03, 1e-4, 1.0);
    if (shows_early) deliver(input, input.recording->is_growing() ? expected_s_ : 0);
  };
  const auto work = [spec, on_progress, post = task_.poster()](const std::stop_token& stop) {
    const Stopwatch stopwatch;
    const auto stamp = spec.is_file() ? FileStamp::of(spec.path) : FileStamp{};
    double next_ms = update_ms;
    const Input input = open_input(spec, stop, [&](const Input& so_far, std::optional<double> fraction) {
      if (stopwatch.elapsed_ms() < next_ms) return;
      next_ms = stopwatch.elapsed_ms() + update_ms;
      post([on_progress, so_far, fraction] { on_progress(so_far, fraction); });
    });
    return std::tuple{input, stamp, stopwatch.elapsed_ms()};
  };
  const auto done = [this](const auto& result) {
    const auto& [input, stamp, open_ms] = result;
    if (!deliver(input, 0)) return;
    shown_.reset();
    watch_task_.cancel();
    watched_ = input.spec.path;
    stamp_ = stamp;
    stamp.exists ? watch_timer_.start(watch_ms) : watch_timer_.stop();
    for (const auto& sentence : input.info.warnings) Q_EMIT workspace_.notice(QString::fromStdString(sentence));
    Q_EMIT stopped();
    Q_EMIT opened(input.spec, open_ms);
  };
  task_.run(work, done, [this](const QString& sentence) {
    cancel();
    Q_EMIT failed(sentence, 1);
  });
}

bool Loader::deliver(const Input& input, double expected_s) {
  try {
    shown_ ? workspace_.update(input, expected_s) : workspace_.show(input, choice_, expected_s);
  } catch (const UsageError& error) {
    cancel();
    Q_EMIT failed(QString::fromUtf8(error.what()), 2);
    return false;
  }
  shown_ = input;
  return true;
}

void Loader::cancel() {
  task_.cancel();
  if (const auto partial = std::exchange(shown_, std::nullopt)) {
    workspace_.update(*partial);
    Q_EMIT workspace_.notice(tr("Opening stopped early, so only the first %1 s are shown.")
                                 .arg(partial->recording->duration_s(), 0, 'f', 1));
  }
  Q_EMIT stopped();
}

void Loader::check_file() {
  if (!workspace_.has_input() || workspace_.side().input->spec.path != watched_) return;
  watch_task_.run(
      [path = watched_](const std::stop_token&) { return FileStamp::of(path); },
      [this](const FileStamp& now) {
        if (now == stamp_) return;
        watch_timer_.stop();
        const QString name = QString::fromStdString(watched_.filename().string());
        if (!now.exists) {
          Q_EMIT workspace_.notice(tr("'%1' was removed or moved. What was opened is still shown.").arg(name));
        } else {
          const QString what =
              now.inode != stamp_.inode ? tr("replaced") : (now.size < stamp_.size ? tr("cut short") : tr("changed"));
          Q_EMIT workspace_.notice(tr("'%1' was %2 by another program. Press F5 to open it again.").arg(name, what));
        }
      });
}

}  // namespace hopscope
