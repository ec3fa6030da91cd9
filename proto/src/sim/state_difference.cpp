#include "sim/state_difference.hpp"

#include <algorithm>
#include <charconv>

#include "sim/state_layout.hpp"

namespace tactus {
namespace {

using detail::Nesting;
using detail::ValueKind;

// The shortest text that tells it from every other.
template <class Real>
std::string real_text(Real number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string value_text(ValueKind kind, Bytes bytes) {
  std::uint64_t bits = 0;
  for (std::size_t place = 0; place < bytes.size(); ++place) bits |= std::uint64_t{bytes[place]} << 8 * place;
  const auto spare_bits = 64 - 8 * bytes.size();
  if (kind == ValueKind::integer) return std::to_string(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
  if (kind != ValueKind::real) return std::to_string(bits);
  return bytes.size() == sizeof(float) ? real_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                                       : real_text(std::bit_cast<double>(bits));
}

// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class Comparer final : public ValueObserver {
 public:
  Comparer(Bytes theirs, std::size_t max_values) : max_values_{max_values} {
    each_part(theirs, [this](std::size_t /*index*/, std::string_view name, Bytes values) {
      their_parts_.emplace_back(name, values);
    });
  }

  void on_part(std::string_view name, Bytes values) override {
    const auto index = parts_seen_++;
    const bool has_twin = index < their_parts_.size() && their_parts_[index].first == name;
    ours_ = values;
    theirs_ = has_twin ? their_parts_[index].second : Bytes{};
    const bool differs = !has_twin || !std::ranges::equal(ours_, theirs_);
    if (differs) found.push_back({.name = std::string{name}, .obstacle = has_twin ? "" : "the other state lacks it"});
    comparing_ = differs && has_twin;
  }

  void on_entry(Nesting nesting, std::size_t index) override { path_.emplace_back(nesting, index); }
  void on_exit() noexcept override { path_.pop_back(); }

  void on_value(ValueKind kind, Bytes bytes) override {
    if (!comparing_) return;
    const auto offset = static_cast<std::size_t>(bytes.data() - ours_.data());
    if (offset + bytes.size() > theirs_.size()) return stop("the other state's part ends sooner");
    const auto twin = theirs_.subspan(offset, bytes.size());
    if (std::ranges::equal(bytes, twin)) return;

    const bool is_shape = kind == ValueKind::shape;
    const auto* which = !is_shape ? "" : bytes.size() == 1 ? ", its alternative" : ", its size";
    found.back().values.push_back({place() + which, value_text(kind, bytes), value_text(kind, twin)});
    if (is_shape) return stop("from there on, their values do not line up");
    comparing_ = found.back().values.size() < max_values_;
  }

  std::vector<PartDifference> found;

 private:
  void stop(const char* obstacle) {
    found.back().obstacle = obstacle;
    comparing_ = false;
  }

  // Elements count from 0, as in the game's code. Values and members count from 1, as they are listed there.
  [[nodiscard]] std::string place() const {
    std::string text;
    for (const auto& [nesting, index] : path_) {
      if (!text.empty()) text += ", ";
      text += nesting == Nesting::value ? "value " : nesting == Nesting::member ? "member " : "element ";
      text += std::to_string(nesting == Nesting::element ? index : index + 1);
    }
    return text;
  }

  std::size_t max_values_;
  std::vector<std::pair<std::string_view, Bytes>> their_parts_;
  std::size_t parts_seen_ = 0;
  Bytes ours_;
  Bytes theirs_;
  bool comparing_ = false;
  std::vector<std::pair<Nesting, std::size_t>> path_;
};

}  // namespace

std::vector<PartDifference> compare_states(Simulation& simulation, Bytes ours, Bytes theirs, std::size_t max_values) {
  Comparer comparer{theirs, max_values};
  simulation.load(ours, &comparer);
  return std::move(comparer.found);
}

}  // namespace tactus
