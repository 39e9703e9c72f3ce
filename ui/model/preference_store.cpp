#include "ui/model/preference_store.hpp"

namespace hopscope {

PreferenceStore::PreferenceStore(std::filesystem::path path, Activities& activities, Messages& messages)
    : path_(std::move(path)),
      messages_(messages),
      preferences_(path_.empty() ? Preferences() : Preferences::load(path_)),
      saving_(activities, QObject::tr("Saving settings"), Priority::ordinary, Task::Order::all_in_turn) {}

void PreferenceStore::update(const std::function<void(Preferences&)>& change) {
  change(preferences_);
  if (path_.empty() || preferences_.read_only) return;

  const auto work = [path = path_, change](const JobControl& job) {
    Preferences::update(path, change, job.stop);
    return true;
  };
  saving_.run(
      work, [](bool /*saved*/) {}, [this](const std::exception_ptr& error) { messages_.report(error); });
}

}  // namespace hopscope
