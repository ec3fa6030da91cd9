#include "history/scene_changes.hpp"

#include <algorithm>

namespace tactus {
namespace {

constexpr RecordHeading changed_record{.form = RecordHeading::Form::delta};
constexpr RecordHeading new_record{.form = RecordHeading::Form::full};
constexpr RecordHeading gone_record{.form = RecordHeading::Form::gone};

}  // namespace

void SceneChangeCoder::save(Writer& out, const PackedScene& before, const PackedScene& scene) {
  const bool has_other_sightings = scene.sightings() != before.sightings();
  out.write(scene.tick(), has_other_sightings);
  if (has_other_sightings) out.write(scene.sightings());

  BitWriter records{bytes_};
  write_records(records, before, scene);
  if (records.bits_left() < 0) {
    bytes_.resize(2 * (bytes_.size() + static_cast<std::size_t>(1 - records.bits_left() / 8)));
    write_records(records = BitWriter{bytes_}, before, scene);
  }
  const Bytes written = records.finish();
  out.write(static_cast<std::uint32_t>(written.size()), written);
}

void SceneChangeCoder::write_records(BitWriter& out, const PackedScene& before, const PackedScene& scene) noexcept {
  HeadingCoder headings;
  states_.begin_datagram();
  auto known = before.items().begin();
  for (const auto& item : scene.items()) {
    for (; known != before.items().end() && known->key < item.key; ++known)
      headings.write(out, known->key, gone_record);
    const auto* earlier = known != before.items().end() && known->key == item.key ? &*known++ : nullptr;
    const auto state = scene.state(item);
    const bool goes_on =
        earlier != nullptr && earlier->continues(item) && earlier->hidden == item.hidden &&
        std::ranges::equal(before.state(*earlier).first(first_field_word), state.first(first_field_word));
    if (!goes_on) {
      headings.write(out, item.key, new_record);
      if (space_of(item.key) == Space::entity) write_identity(out, *format_, {item.table->kind, item.generation});
      out.flag(item.hidden);
      StateCoder::write_full(out, *item.table, state.data());
    } else if (const auto baseline = before.state(*earlier); !std::ranges::equal(baseline, state)) {
      headings.write(out, item.key, changed_record);
      states_.write_delta(out, *item.table, changed_record, {baseline.data(), baseline.data()}, state.data());
    }
  }
  HeadingCoder::write_end(out);
}

void SceneChangeCoder::load(Reader& in, const PackedScene& before, PackedScene& scene) {
  std::int64_t tick = 0;
  bool has_other_sightings = false;
  in.read(tick, has_other_sightings);
  scene.begin(tick);
  if (has_other_sightings) {
    in.read(scene.sightings());
  } else {
    scene.sightings() = before.sightings();
  }
  in.read(bytes_);

  BitReader records{bytes_};
  read_records(records, before, scene);
  in.require(records.ok() && scene.is_well_formed(), "a past scene is malformed");
}

void SceneChangeCoder::read_records(BitReader& in, const PackedScene& before, PackedScene& scene) {
  auto known = before.items().begin();
  const auto keep_those_below = [&](EntityKey key) {
    for (; known != before.items().end() && known->key < key; ++known)
      std::ranges::copy(before.state(*known), scene.add(*known).begin());
  };

  states_.begin_datagram();
  for (HeadingCoder headings; scene.items().size() <= max_entities + max_room_size && headings.read(in);) {
    const auto key = headings.key();
    keep_those_below(key);
    const auto* earlier = known != before.items().end() && known->key == key ? &*known++ : nullptr;
    if (headings.heading() == new_record) {
      const auto [kind, generation] = space_of(key) == Space::entity ? read_identity(in, *format_) : EntityIdentity{};
      if (!in.ok()) return;
      const auto& table = format_->table(space_of(key), kind);
      StateCoder::read_full(in, table,
                            scene.add({.key = key, .generation = generation, .table = &table, .hidden = in.flag()}));
    } else if (earlier != nullptr && headings.heading() == changed_record) {
      const auto* baseline = before.state(*earlier).data();
      states_.read_delta(in, *earlier->table, changed_record, {baseline, baseline}, scene.add(*earlier));
    } else if (earlier == nullptr || headings.heading() != gone_record) {
      in.fail();
    }
  }
  keep_those_below(UINT64_MAX);
}

}  // namespace tactus
