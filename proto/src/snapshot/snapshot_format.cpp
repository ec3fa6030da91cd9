#include "snapshot/snapshot_format.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace tactus {

void refuse_twins(std::uint32_t index) {
  throw std::invalid_argument{"two entities were published with the index " + std::to_string(index)};
}

SnapshotFormat::SnapshotFormat(const Schema& schema, Rate tick_rate, Rate send_rate, FieldSet set)
    : history_ticks_{std::llround(std::ceil(tick_rate.hertz() * std::max(1.0, 8 / send_rate.hertz())))}, set_{set} {
  const auto add = [&](const std::vector<Field>& fields) -> Table& {
    const RecordFormat format{fields, set};
    tables_.push_back(
        {.kind = tables_.size(), .fields = format, .words = format.words(), .tick_seconds = 1 / tick_rate.hertz()});
    return tables_.back();
  };
  for (const auto& kind : schema.kinds) add(kind.fields);
  auto& player_words = add(schema.player).words;
  if (set != FieldSet::for_owner) {
    player_words.push_back({2});  // away
    player_words.insert(player_words.end(), player_name_words, {std::uint64_t{1} << 32U});
  }
  add(schema.room);

  for (auto& table : tables_) {
    table.first_model = model_count_;
    model_count_ += table.dense_words().size();
    most_state_words_ = std::max(most_state_words_, table.state_words());
  }
}

}  // namespace tactus
