#include "ui/features/inspector/inspector_feature.hpp"

#include "ui/features/inspector/inspector_panel.hpp"

namespace hopscope {

void add_inspector_feature(const InspectorParts& parts) {
  parts.panels.add_section({"inspector", tr("Window inspector"), 3}, Sidebar::Page::window, 1,
                           new InspectorPanel(parts.models), Panels::Fold::none);
}

}  // namespace hopscope
