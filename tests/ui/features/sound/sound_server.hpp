#pragma once

#include <QStringList>

namespace hopscope::test {

/// A private PulseAudio server whose output "loop" comes back as the input "mic".
class SoundServer {
 public:
  /// Points this process at the private socket, so that no test can reach the user's own server.
  static void reserve();
  /// Also plugs the devices in again, if they are gone. False where it cannot be started.
  static bool start();
  /// Whether Qt lists the devices that are there now.
  static bool is_known_to_qt();
  static void stop();
  /// Runs pactl, and returns what it printed.
  static QString control(const QStringList& arguments);
};

}  // namespace hopscope::test
