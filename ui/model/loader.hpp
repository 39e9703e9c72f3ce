#pragma once

#include <list>

#include "engine/platform/file_stamp.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/view_memory.hpp"

namespace hopscope {

/// Opens inputs off the GUI thread, and shows each as it arrives on the side that asked for it.
class Loader : public QObject {
  Q_OBJECT
 public:
  /// What becomes of a timeline's gaps.
  enum class Gaps {
    as_given,
    as_suits,  ///< As they last were, or else closed where they would leave only hairlines of sound.
  };

  Loader(Workspace& workspace, const ViewMemory& views, Activities& activities, Messages& messages);

  /// Into the side that is active now, in place of anything else on its way there. Without a choice, a file gets
  /// the settings that it last had, or else the current ones stay. It clears the warnings, and asks nothing: see
  /// LeaveGuard.
  void open(InputSpec spec, const std::optional<SettingsChoice>& choice = std::nullopt, Gaps gaps = Gaps::as_given);
  /// Likewise, with the size, the channel and the zoom that are there now.
  void open_alike(const InputSpec& spec);
  /// Stops what is on its way to the active side. What has been shown of it stays.
  void cancel();
  bool is_busy() const;

 Q_SIGNALS:
  /// All of it is there. The stamp is the file's from just before it was read.
  void opened(const hopscope::Input& input, const hopscope::FileStamp& stamp, double open_ms);
  /// The user has been told.
  void failed(const std::exception_ptr& error);
  /// After `failed`, where the file lacks only what the user can say: its rate, or whether it is IQ.
  void lacks_answer(const hopscope::InputSpec& spec, const std::optional<hopscope::SettingsChoice>& choice,
                    const hopscope::FileError& error);

 private:
  struct Opening {
    Opening(Activities& activities, SideId side, std::optional<SettingsChoice> choice);

    SideId side;
    std::optional<SettingsChoice> choice;
    std::optional<SettingWords> recalled;
    bool keeps_view = false;
    std::optional<Input> shown;  ///< From the first delivery on, the recording says where the rest goes.
    double expected_s = 0;
    bool is_decoded = false;  ///< Otherwise all its samples are there from the start, and are only being checked.
    Task task;
  };

  void show_part(Opening& opening, const Input& input, std::optional<double> fraction);
  /// Returns false, after giving up, where the settings do not suit the input.
  bool deliver(Opening& opening, const Input& input, double expected_s);
  void give_up(Opening& opening);
  void fail(Opening& opening, const std::exception_ptr& error);
  void ask_for_what_is_lacking(const InputSpec& spec, const std::optional<SettingsChoice>& choice,
                               const std::exception_ptr& error);
  void drop_unwanted();

  Workspace& workspace_;
  const ViewMemory& views_;
  Activities& activities_;
  Messages& messages_;
  std::list<Opening> openings_;
};

}  // namespace hopscope
