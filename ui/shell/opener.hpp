#pragma once

#include "ui/model/lessons.hpp"
#include "ui/shell/leave_guard.hpp"
#include "ui/shell/shell_models.hpp"

namespace hopscope {

/// Every way in which the user brings in another input. Each asks first if the one that it replaces would be lost.
class Opener {
 public:
  Opener(ShellModels& models, LeaveGuard& guard, LiveInput& live, QWidget& window)
      : models_(models), guard_(guard), live_(live), window_(window) {}

  /// Options from the command line, for the next input that is opened.
  void use_for_next_input(const SettingsChoice& choice) { next_choice_ = choice; }

  void open(const InputSpec& spec, Loader::Gaps gaps = Loader::Gaps::as_suits);
  /// With the view that is there now.
  void open_alike(const InputSpec& spec);
  void open_lesson(const Lesson& lesson);
  void open_demo() { open_lesson(lessons().front()); }
  /// The active side's file, as it now is on disk.
  void open_again();
  /// Several make a timeline.
  void ask_for_file();
  void ask_for_folder();
  void ask_for_headerless_file();
  void show_generator();
  /// From the device that Recorder::find_device gives for this name.
  void start_live(const QString& device_name);

 private:
  ShellModels& models_;
  LeaveGuard& guard_;
  LiveInput& live_;
  QWidget& window_;
  std::optional<SettingsChoice> next_choice_;
  QPointer<QDialog> generator_;
};

}  // namespace hopscope
