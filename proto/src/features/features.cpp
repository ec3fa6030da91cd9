#include "features/features.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "schema/schema_rules.hpp"

namespace tactus {
namespace {

struct FeatureEntry {
  Feature feature;
  std::string_view name;
  std::optional<GameFeature> declared_as;  // none for one that concerns only a connection
};

constexpr auto feature_table = std::to_array<FeatureEntry>({
    {Feature::rewind_generations, "rewind_generations", GameFeature::rewind_generations},
    {Feature::pause, "pause", GameFeature::pause},
    {Feature::speed, "speed", GameFeature::speed},
    {Feature::timed_commands, "timed_commands"},
    {Feature::state_pieces, "state_pieces"},
    {Feature::one_way_delay, "one_way_delay"},
    {Feature::first_scene, "first_scene"},
    {Feature::drawn_ticks, "drawn_ticks"},
    {Feature::backend_messages, "backend_messages", GameFeature::backend_messages},
    {Feature::recovery_notice, "recovery_notice", GameFeature::recovery_notice},
    {Feature::hand_over, "hand_over"},
    {Feature::field_types, "field_types"},
    {Feature::owner_only_fields, "owner_only_fields"},
    {Feature::unreliable_events, "unreliable_events"},
    {Feature::chat, "chat"},
    {Feature::compact_rewind, "compact_rewind", GameFeature::compact_rewind},
});

}  // namespace

Features supported_features() noexcept {
  Features all;
  for (const auto& entry : feature_table) all = all.with(entry.feature);
  return all;
}

Features features_declared_by(const GameType& game) {
  Features declared;
  for (const auto wanted : game.features) {
    const auto entry = std::ranges::find(feature_table, std::optional{wanted}, &FeatureEntry::declared_as);
    if (entry == feature_table.end()) throw std::invalid_argument{"the game declares a feature that does not exist"};
    declared = declared.with(entry->feature);
  }
  return declared;
}

// A client of the first release skips what it does not know of a schema, such as its messages. It cannot skip a field.
Features features_needed_by(const Schema& schema) {
  Features needed;
  if (has_field(schema, [](const Field& field) { return field.type > Field::Type::text; }))
    needed = needed.with(Feature::field_types);
  return has_owner_only_fields(schema) ? needed.with(Feature::owner_only_fields) : needed;
}

std::string feature_names(Features features) {
  std::string names;
  for (unsigned bit = 0; bit < 64; ++bit) {
    const auto feature = static_cast<Feature>(bit);
    if (!features.has(feature)) continue;
    const auto entry = std::ranges::find(feature_table, feature, &FeatureEntry::feature);
    if (!names.empty()) names += ", ";
    names += entry != feature_table.end() ? std::string{entry->name} : "feature " + std::to_string(bit);
  }
  return names;
}

}  // namespace tactus
