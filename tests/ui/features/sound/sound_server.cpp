#include "tests/ui/features/sound/sound_server.hpp"

#include <QAudioDevice>
#include <QMediaDevices>
#include <QProcess>
#include <QThread>

#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

std::unique_ptr<QProcess> server;

int generation = 0;

/// Each plugging-in has its own, which tells the devices from stale entries in a list.
QString device_name() { return QString("test-%1").arg(generation); }

const Scratch& home() {
  static const Scratch folder;
  return folder;
}

}  // namespace

void SoundServer::reserve() {
  std::filesystem::permissions(home().folder(), std::filesystem::perms::owner_all);  // As a runtime folder must be.
  for (const char* variable : {"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"}) qputenv(variable, home().folder().c_str());
  qputenv("PULSE_SERVER", ("unix:" + (home() / "pulse/native").string()).c_str());
}

bool SoundServer::start() {
  if (!server) {
    server = std::make_unique<QProcess>();
    server->start("pulseaudio", {"-n", "--exit-idle-time=-1", "--disable-shm", "-L", "module-native-protocol-unix"});
    for (int tries = 0; server->waitForStarted() && tries < 200 && control({"info"}).isEmpty(); ++tries)
      QThread::msleep(25);
  }

  const auto has_devices = [] { return control({"list", "short", "sources"}).contains("mic"); };
  if (has_devices()) return true;
  ++generation;
  const QString description = "device.description=" + device_name();
  control({"load-module", "module-null-sink", "sink_name=loop", "format=float32le", "rate=48000", "norewinds=1",
           "sink_properties=" + description});
  control({"load-module", "module-remap-source", "master=loop.monitor", "source_name=mic",
           "source_properties=" + description});
  return has_devices();
}

bool SoundServer::is_known_to_qt() {
  const auto is_present_one = [](const QAudioDevice& device) { return device.description() == device_name(); };
  return is_present_one(QMediaDevices::defaultAudioOutput()) &&
         std::ranges::any_of(QMediaDevices::audioInputs(), is_present_one);
}

void SoundServer::stop() {
  if (!server) return;
  server->terminate();
  server->waitForFinished();
  server.reset();
}

QString SoundServer::control(const QStringList& arguments) {
  QProcess pactl;
  pactl.start("pactl", arguments);
  pactl.waitForFinished();
  return QString::fromUtf8(pactl.readAllStandardOutput()).trimmed();
}

}  // namespace hopscope::test
