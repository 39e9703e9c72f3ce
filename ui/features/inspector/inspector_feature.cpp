#include "ui/features/inspector/inspector_feature.hpp"

#include "ui/features/inspector/inspector_panel.hpp"

namespace hopscope {

void add_inspector_feature(const InspectorParts& parts) {
  auto* const panel = new InspectorPanel(parts.models);
  parts.docks.add({"inspector", tr("Window inspector"), Docks::Area::bottom, 3}, panel);
  parts.docks.offer_side_by_side(panel->beside_spectrum(), parts.docks.named("spectrum"),
                                 parts.docks.named("inspector"));
}

}  // namespace hopscope
