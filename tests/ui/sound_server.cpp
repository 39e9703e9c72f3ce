#include "tests/ui/sound_server.hpp"

#include <QProcess>
#include <QThread>

#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

std::unique_ptr<QProcess> server;

const Scratch& home() {
  static const Scratch folder;
  return folder;
}

}  // namespace

void SoundServer::reserve() {
  for (const char* variable : {"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"}) qputenv(variable, home().folder().c_str());
  qputenv("PULSE_SERVER", ("unix:" + (home() / "pulse/native").string()).c_str());
}

bool SoundServer::start() {
  if (server) return true;
  server = std::make_unique<QProcess>();
  server->start("pulseaudio", {"-n", "--exit-idle-time=-1", "--disable-shm", "-L", "module-native-protocol-unix", "-L",
                               "module-null-sink sink_name=loop format=float32le rate=48000 norewinds=1", "-L",
                               "module-remap-source master=loop.monitor source_name=mic"});
  for (int tries = 0; server->waitForStarted() && tries < 200; ++tries) {
    if (control({"list", "short", "sources"}).contains("mic")) return true;
    QThread::msleep(25);
  }
  stop();
  return false;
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
