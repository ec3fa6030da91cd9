#pragma once

#include <tactus/limits.hpp>

#include "state_parts.hpp"
#include "util/bits.hpp"

namespace tactus {

// Calls `visit(index, name, values)` for each part of a saved state, up to the first that is malformed.
template <class Visit>
void each_part(Bytes state, Visit visit) {
  BitReader in{state};
  for (std::size_t index = 0; index <= max_state_parts; ++index) {
    const auto name = in.view(static_cast<std::size_t>(in.bits(8)));
    std::size_t size = 0;
    for (unsigned byte = 0; byte < 4; ++byte) size |= static_cast<std::size_t>(in.bits(8)) << (8 * byte);
    const auto values = in.view(size);
    if (!in.ok()) return;
    visit(index, as_text(name), values);
  }
}

// Adds the parts that it is given to the end of a buffer, which must outlive it.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class PartAppender final : public PartSink {
 public:
  explicit PartAppender(Buffer& state) noexcept : state_{&state} {}

  void begin(std::size_t /*index*/, std::string_view name) override {
    state_->push_back(static_cast<std::uint8_t>(name.size()));
    add(as_bytes(name));
    state_->resize(state_->size() + sizeof(std::uint32_t));
    first_value_ = state_->size();
  }

  void add(Bytes values) override { state_->insert(state_->end(), values.begin(), values.end()); }

  void end(Bytes last_values, std::uint64_t /*revision*/) override {
    add(last_values);
    auto* size = state_->data() + first_value_ - sizeof(std::uint32_t);
    detail::store_flat(size, static_cast<std::uint32_t>(state_->size() - first_value_));
  }

 private:
  Buffer* state_;
  std::size_t first_value_ = 0;
};

}  // namespace tactus
