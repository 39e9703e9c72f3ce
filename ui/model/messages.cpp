#include "ui/model/messages.hpp"

#include <map>

#include "engine/settings/option_table.hpp"

namespace hopscope {
namespace {

/// For use inside a sentence. A setting that is in neither table has a control of its own name.
std::string window_name_of(const std::string& setting) {
  static const std::map<std::string, std::string> dialog_controls{{"dpi", "the resolution"},
                                                                  {"raw", "'Picture only'"},
                                                                  {"raw-format", "sample format"},
                                                                  {"start-time", "the start time"},
                                                                  {"clock-offset", "the clock's offset"},
                                                                  {"utc-offset", "the zone"},
                                                                  {"time-expansion", "the time expansion"},
                                                                  {"audio-track", "audio track"},
                                                                  {"pick", "the timeline"},
                                                                  {"calibration", "the end-to-end figure"},
                                                                  {"full-scale-volts", "full scale"},
                                                                  {"reference", "medium"},
                                                                  {"every", "the interval"},
                                                                  {"sine", "a sine"},
                                                                  {"chirp", "each end of the chirp"},
                                                                  {"clicks", "clicks per second"}};
  if (dialog_controls.contains(setting)) return dialog_controls.at(setting);

  const SettingOption* option = find_option(setting);
  if (option == nullptr) return setting;
  const std::string title = option->title;
  return to_lower(title.substr(0, 1)) + title.substr(1);
}

QString capitalised(const std::string& text) {
  const QString sentence = QString::fromStdString(text);
  return sentence.left(1).toUpper() + sentence.mid(1);
}

}  // namespace

void Messages::warn(const Warnings& sentences) {
  for (const std::string& sentence : sentences) warn(QString::fromStdString(sentence));
}

void Messages::report(const std::exception_ptr& error) { warn(sentence_for(error)); }

QString sentence_for(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const UsageError& usage) {
    return capitalised(usage.sentence().worded(window_name_of));
  } catch (const FileError& failure) {
    QString sentence = QString::fromUtf8(failure.what());
    if (failure.fault() != FileFault::headerless) return sentence;
    return sentence + Messages::tr(" If it holds bare samples, use File, Open headerless samples.");
  } catch (const BackendError& failure) {
    return Messages::tr("The GPU could not do this: %1.").arg(QString::fromUtf8(failure.what()));
  } catch (const std::bad_alloc&) {
    return Messages::tr("There is not enough memory for this.");
  } catch (const std::exception& other) {
    return QString::fromUtf8(other.what());
  } catch (...) {
    return Messages::tr("Something failed without saying why.");
  }
}

bool is_cancellation(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Cancelled&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace hopscope
