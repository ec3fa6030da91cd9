#include "snapshot_format.hpp"

#include <algorithm>
#include <cmath>

namespace tactus {
namespace {

constexpr std::uint64_t end_form = 3;
constexpr unsigned age_order = 2;

unsigned order_for(std::uint64_t mean) noexcept { return static_cast<unsigned>(std::bit_width(mean / 2)); }

}  // namespace

SnapshotFormat::SnapshotFormat(const Schema& schema, Rate tick_rate, Rate send_rate)
    : history_ticks_{std::llround(std::ceil(tick_rate.hertz() * std::max(1.0, 8 / send_rate.hertz())))} {
  const auto add = [&](const std::vector<Field>& fields) -> Table& {
    const RecordFormat format{fields};
    tables_.push_back({.kind = tables_.size(), .fields = format, .levels = format.levels()});
    return tables_.back();
  };
  for (const auto& kind : schema.kinds) add(kind.fields);
  auto& player_levels = add(schema.player).levels;
  player_levels.push_back(2);  // away
  player_levels.insert(player_levels.end(), player_name_words, std::uint64_t{1} << 32U);
  add(schema.room);

  for (auto& table : tables_) {
    table.first_model = model_count_;
    model_count_ += table.levels.size();
  }
}

void HeadingCoder::write(BitWriter& out, EntityKey key, const RecordHeading& heading) noexcept {
  assert(key >= next_key_);
  if (!out.flag(key == next_key_ && heading == heading_)) {
    out.bits(static_cast<std::uint64_t>(heading.form), 2);
    out.golomb(static_cast<std::uint64_t>(space_of(key)), 0);
    out.golomb(key - gap_origin(space_of(key)), 0);
    out.count(heading.age, age_order);
    if (heading.form != RecordHeading::Form::gone) {
      out.flag(heading.resting);
      out.count(heading.woke_age, 0);
    }
  }
  next_key_ = key + 1;
  heading_ = heading;
}

void HeadingCoder::write_end(BitWriter& out) noexcept {
  out.flag(false);
  out.bits(end_form, 2);
}

bool HeadingCoder::read(BitReader& in) noexcept {
  if (!in.flag()) {
    const auto form = in.bits(2);
    if (form == end_form) return false;
    const auto space = in.golomb(0);
    if (space > static_cast<std::uint64_t>(Space::room)) in.fail();
    next_key_ = gap_origin(static_cast<Space>(space)) + in.golomb(0);
    if (next_key_ >> 32U != space) in.fail();

    heading_ = RecordHeading{.form = static_cast<RecordHeading::Form>(form), .age = in.count(age_order)};
    if (heading_->form != RecordHeading::Form::gone) {
      heading_->resting = in.flag();
      heading_->woke_age = in.count(0);
    }
  }
  const bool no_such_player = space_of(next_key_) == Space::player && index_of_key(next_key_) >= max_room_size;
  if (!heading_ || no_such_player || next_key_ > make_key(Space::room, 0)) in.fail();
  ++next_key_;
  return in.ok();
}

void StateCoder::begin_datagram() noexcept { std::ranges::fill(means_, 0); }

void StateCoder::write_full(BitWriter& out, const Table& table, Words state) noexcept {
  out.golomb(state[owner_word], 0);
  out.golomb(state[teleports_word], 0);
  for (std::size_t word = 0; word < table.levels.size(); ++word) {
    const auto value = state[first_field_word + word];
    // Most of a text is padding.
    if (out.flag(value != 0)) out.bits(value, bits_for(table.levels[word]));
  }
}

void StateCoder::read_full(BitReader& in, const Table& table, std::span<Word> state) noexcept {
  const auto below = [&](std::uint64_t value, std::uint64_t bound) {
    return static_cast<Word>(value < bound ? value : in.fail());
  };
  state[owner_word] = below(in.golomb(0), UINT16_MAX + 2);
  state[teleports_word] = below(in.golomb(0), UINT8_MAX + 1);
  for (std::size_t word = 0; word < table.levels.size(); ++word) {
    const auto levels = table.levels[word];
    state[first_field_word + word] = in.flag() ? below(in.bits(bits_for(levels)), levels) : 0;
  }
}

void StateCoder::write_delta(BitWriter& out, const Table& table, Words baseline, Words state) noexcept {
  for (std::size_t word = 0; word < table.levels.size(); ++word) {
    auto& mean = means_[table.first_model + word];
    const auto at = first_field_word + word;
    const auto code = zigzag(wrapped_distance(baseline[at], state[at], table.levels[word]));
    out.golomb(code, order_for(mean));
    mean = (mean + code) / 2;
  }
}

void StateCoder::read_delta(BitReader& in, const Table& table, std::span<Word> state) noexcept {
  for (std::size_t word = 0; word < table.levels.size(); ++word) {
    auto& mean = means_[table.first_model + word];
    auto code = in.golomb(order_for(mean));
    if (code >= table.levels[word]) code = in.fail();
    mean = (mean + code) / 2;

    const auto levels = static_cast<std::int64_t>(table.levels[word]);
    auto& value = state[first_field_word + word];
    value = static_cast<Word>((value + unzigzag(code) + levels) % levels);
  }
}

}  // namespace tactus
