#pragma once

#include <any>
#include <memory>
#include <vector>

namespace hopscope {

/// Owns a struct of models for each feature, and destroys them in the reverse of the order in which they were made.
class FeatureModels {
 public:
  FeatureModels() = default;
  FeatureModels(const FeatureModels&) = delete;
  FeatureModels& operator=(const FeatureModels&) = delete;
  ~FeatureModels() {
    while (!all_.empty()) all_.pop_back();
  }

  /// From the shared models that the struct refers to, in the order of its members.
  template <class Models, class... Shared>
  Models& make(Shared&... shared) {
    const std::shared_ptr<Models> models(new Models{shared...});
    all_.emplace_back(models);
    return *models;
  }

  /// Null unless they have been made.
  template <class Models>
  Models* find() const {
    for (const std::any& one : all_) {
      if (const auto* const models = std::any_cast<std::shared_ptr<Models>>(&one)) return models->get();
    }
    return nullptr;
  }

 private:
  std::vector<std::any> all_;
};

}  // namespace hopscope
