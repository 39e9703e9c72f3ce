#pragma once

#include "ui/model/file_watcher.hpp"
#include "ui/model/gpu_status.hpp"
#include "ui/model/labelling.hpp"
#include "ui/model/marks.hpp"
#include "ui/model/note_keeper.hpp"
#include "ui/model/preference_store.hpp"
#include "ui/model/readings.hpp"
#include "ui/model/sharpness_model.hpp"
#include "ui/model/tier_editing.hpp"
#include "ui/model/trace_model.hpp"
#include "ui/window/feature_models.hpp"

namespace hopscope {

/// Owns a window's models, and must outlive that window. Each may use only those above it, so the order in which they
/// are made and destroyed needs no further care. All belong to the GUI thread.
struct Context {
  struct Storage {
    std::filesystem::path preferences_path;  ///< Empty for none.
    DocumentStore::Access labels = DocumentStore::Access::read_write;

    /// Looks the same for everyone, and changes no file.
    static Storage leaving_no_trace() { return {.labels = DocumentStore::Access::read_only}; }
  };

  Context(Engine& engine, const Storage& storage)
      : engine(engine),
        preferences(storage.preferences_path, activities, messages),
        labels(workspace, activities, messages, storage.labels),
        notes(workspace, loader, activities, messages, storage.labels == DocumentStore::Access::read_write) {}

  const ViewState& state() const { return workspace.state(); }

  Engine& engine;
  Messages messages;
  Activities activities{engine.scheduler()};
  PreferenceStore preferences;
  Workspace workspace{messages};
  ViewMemory views{workspace, preferences};
  Loader loader{workspace, views, activities, messages};
  FileWatcher file_watcher{workspace, loader, activities, messages};
  LabelStore labels;
  NoteKeeper notes;

  Readings readings{workspace, activities, engine};
  PictureModel pictures{workspace, labels, activities, messages, engine};
  GpuStatus gpu{engine, pictures, messages};
  SharpnessModel sharpness{workspace, pictures, activities, messages, engine};

  TraceModel traces{workspace, pictures, activities};

  Navigator navigator{workspace, pictures};
  Labelling labelling{workspace, labels, navigator, messages};
  TierEditing tiers{workspace, labels, labelling, navigator, messages};
  MarkModel marks;
  /// What each part of the window has been given of the above, with the models that it has to itself.
  FeatureModels of_features;
};

}  // namespace hopscope
