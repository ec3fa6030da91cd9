#include "snapshot/record_coder.hpp"

#include <algorithm>
#include <cstdlib>

namespace tactus {
namespace {

using Form = RecordHeading::Form;

constexpr unsigned skip_order = 4;
constexpr unsigned age_order = 2;
constexpr unsigned run_order = 0;
constexpr unsigned sparse_gap_order = 3;
// No baseline is older than this, at any rate.
constexpr std::int64_t max_baseline_age = 1 << 14;

// Carries each word on in the line through its two baselines.
class Extrapolation {
 public:
  explicit Extrapolation(const RecordHeading& heading) noexcept
      : gap_{heading.gap},
        factor_{gap_ > 0 ? (static_cast<std::uint32_t>(heading.age) << 16U) / static_cast<std::uint32_t>(gap_) : 0} {}

  [[nodiscard]] Word operator()(const WordFormat& format, Word newer, Word older) const noexcept {
    if (format.motion == WordFormat::Motion::jumps) return newer;
    const auto levels = static_cast<std::int64_t>(format.levels);
    const auto moved = wrapped_distance(older, newer, format.levels);
    // An angle that changed faster than this was set, and is not turning.
    if (format.motion == WordFormat::Motion::turns && 96 * std::abs(moved) > levels * gap_) return newer;
    const auto word = newer + ((moved * factor_ + 0x8000) >> 16);
    return static_cast<Word>(word >= 0 && word < levels ? word : (word % levels + levels) % levels);
  }

 private:
  std::int64_t gap_;
  std::int64_t factor_;  // in 65,536ths
};

// Sparse words go as runs of those that differ from the baseline's, or with no baseline from 0.
[[gnu::noinline]] void write_sparse(BitWriter& out, std::span<const WordFormat> formats, const Word* baseline,
                                    const Word* words) noexcept {
  const auto differs = [&](std::size_t at) { return words[at] != (baseline != nullptr ? baseline[at] : 0); };
  for (std::size_t done = 0;;) {
    auto first = done;
    while (first < formats.size() && !differs(first)) ++first;
    if (!out.flag(first < formats.size())) return;
    auto end = first + 1;
    while (end < formats.size() && differs(end)) ++end;
    out.golomb(first - done, sparse_gap_order);
    out.golomb(end - first - 1, run_order);
    for (done = first; done < end; ++done) out.bits(words[done], bits_for(formats[done].levels));
  }
}

[[gnu::noinline]] void read_sparse(BitReader& in, std::span<const WordFormat> formats, const Word* baseline,
                                   Word* words) noexcept {
  baseline != nullptr ? std::copy_n(baseline, formats.size(), words) : std::fill_n(words, formats.size(), 0);
  for (std::uint64_t at = 0; in.flag();) {
    at += in.golomb(sparse_gap_order);
    const auto end = at + in.golomb(run_order) + 1;
    if (end > formats.size()) in.fail();
    for (; at < end && in.ok(); ++at) {
      const auto levels = formats[static_cast<std::size_t>(at)].levels;
      const auto word = in.bits(bits_for(levels));
      words[at] = static_cast<Word>(word < levels ? word : in.fail());
    }
  }
}

}  // namespace

void HeadingCoder::write(BitWriter& out, EntityKey key, const RecordHeading& heading, std::size_t run) noexcept {
  assert(key >= next_key_);
  const bool alike = run == 0 && heading == heading_ && space_of(key) == space_of(next_key_);
  if (run_ > 0) {
    --run_;
  } else if (!out.flag(alike && key == next_key_)) {
    if (out.flag(alike)) {
      out.golomb(key - next_key_ - 1, skip_order);
    } else {
      out.flag(true);
      write_heading(out, key, heading);
      out.golomb(run_ = run, run_order);
    }
  }
  next_key_ = key + 1;
}

void HeadingCoder::write_heading(BitWriter& out, EntityKey key, const RecordHeading& heading) noexcept {
  heading_ = heading;
  out.bits(static_cast<std::uint64_t>(heading.form), 2);
  out.golomb(static_cast<std::uint64_t>(space_of(key)), 0);
  out.golomb(key - gap_origin(space_of(key)), 1);
  out.count(heading.age, age_order);
  if (heading.form == Form::delta) out.count(heading.gap, age_order);
  if (heading.form == Form::gone) return;
  out.flag(heading.resting);
  out.count(heading.woke_age, 0);
}

bool HeadingCoder::read(BitReader& in) noexcept {
  if (run_ > 0) {
    --run_;
  } else if (!in.flag()) {
    if (in.flag()) {
      next_key_ += in.golomb(skip_order) + 1;
    } else if (in.flag()) {
      read_heading(in);
    } else {
      return false;
    }
  }
  const bool no_such_player = space_of(next_key_) == Space::player && index_of_key(next_key_) >= max_room_size;
  if (!heading_ || no_such_player || next_key_ > make_key(Space::room, 0)) in.fail();
  ++next_key_;
  return in.ok();
}

void HeadingCoder::read_heading(BitReader& in) noexcept {
  auto& heading = heading_.emplace(RecordHeading{.form = static_cast<Form>(in.bits(2))});
  const auto space = in.golomb(0);
  if (space > static_cast<std::uint64_t>(Space::room)) in.fail();
  next_key_ = gap_origin(static_cast<Space>(space)) + in.golomb(1);
  heading.age = in.count(age_order);
  if (heading.form == Form::delta) heading.gap = in.count(age_order);
  if (heading.form != Form::gone) {
    heading.resting = in.flag();
    heading.woke_age = in.count(0);
  }
  const auto run = in.golomb(run_order);
  const bool too_old = heading.form == Form::delta && heading.age + heading.gap > max_baseline_age;
  if (next_key_ >> 32U != space || too_old || run > max_run) in.fail();
  run_ = static_cast<std::size_t>(run);
}

inline unsigned StateCoder::Model::order() const noexcept {
  return static_cast<unsigned>(std::max(width - 10, 0) / 16);
}

// The first code sets the width, and later ones move it by a half, then a quarter, then an eighth.
inline void StateCoder::Model::add(std::uint64_t code) noexcept {
  static constexpr std::array<std::uint8_t, 5> shifts{0, 1, 2, 2, 3};
  const auto code_width = static_cast<int>(std::bit_width(2 * code + 1)) - 1;  // with no branch for 0, a common code
  width = static_cast<std::uint16_t>(width + ((16 * code_width - width) >> shifts[count]));
  if (count + 1U < shifts.size()) ++count;
}

void StateCoder::write_full(BitWriter& out, const Table& table, const Word* state) noexcept {
  out.golomb(state[owner_word], 0);
  out.golomb(state[teleports_word], 0);
  if (!table.sparse_words().empty()) write_sparse(out, table.sparse_words(), nullptr, state + first_field_word);
  for (auto word = table.sparse_words().size(); word < table.words.size(); ++word) {
    const auto value = state[first_field_word + word];
    // Most of a text is padding.
    if (out.flag(value != 0)) out.bits(value, bits_for(table.words[word].levels));
  }
}

void StateCoder::read_full(BitReader& in, const Table& table, std::span<Word> state) noexcept {
  const auto below = [&](std::uint64_t value, std::uint64_t bound) {
    return static_cast<Word>(value < bound ? value : in.fail());
  };
  state[owner_word] = below(in.golomb(0), UINT16_MAX + 2);
  state[teleports_word] = below(in.golomb(0), UINT8_MAX + 1);
  if (!table.sparse_words().empty()) read_sparse(in, table.sparse_words(), nullptr, &state[first_field_word]);
  for (auto word = table.sparse_words().size(); word < table.words.size(); ++word) {
    const auto levels = table.words[word].levels;
    state[first_field_word + word] = in.flag() ? below(in.bits(bits_for(levels)), levels) : 0;
  }
}

[[gnu::flatten]] void StateCoder::write_delta(BitWriter& out, const Table& table, const RecordHeading& heading,
                                              Baselines baselines, const Word* state) noexcept {
  const Extrapolation predict{heading};
  auto* model = models_.data() + table.first_model;
  const auto sparse = table.sparse_words();
  if (!sparse.empty()) write_sparse(out, sparse, baselines.newer + first_field_word, state + first_field_word);
  auto writer = out;  // a local one can stay in registers
  for (auto at = first_field_word + sparse.size(); const auto& format : table.dense_words()) {
    const auto predicted = predict(format, baselines.newer[at], baselines.older[at]);
    const auto code = zigzag(wrapped_distance(predicted, state[at++], format.levels));
    writer.golomb(code, model->order());
    model++->add(code);
  }
  out = writer;
}

[[gnu::flatten]] void StateCoder::read_delta(BitReader& in, const Table& table, const RecordHeading& heading,
                                             Baselines baselines, std::span<Word> state) noexcept {
  const Extrapolation predict{heading};
  auto* model = models_.data() + table.first_model;
  const auto sparse = table.sparse_words();
  std::copy_n(baselines.newer, first_field_word, state.begin());
  if (!sparse.empty()) read_sparse(in, sparse, baselines.newer + first_field_word, &state[first_field_word]);
  auto reader = in;
  for (auto at = first_field_word + sparse.size(); const auto& format : table.dense_words()) {
    auto code = reader.golomb(model->order());
    if (code >= format.levels) code = reader.fail();
    model++->add(code);

    const auto levels = static_cast<std::int64_t>(format.levels);
    const auto word = predict(format, baselines.newer[at], baselines.older[at]) + unzigzag(code);
    state[at++] = static_cast<Word>(word < 0 ? word + levels : word >= levels ? word - levels : word);
  }
  in = reader;
}

}  // namespace tactus
