#include "message/message_table.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdexcept>

#include "schema/schema_rules.hpp"
#include "util/text.hpp"

namespace tactus {
namespace {

// A message that is only being checked is read into this.
struct Nowhere {
  void set(std::size_t /*field*/, const auto& /*value*/) const noexcept {}
  void set_vector(std::size_t /*field*/, const Vector3& /*value*/) const noexcept {}
  void set_reference(std::size_t /*field*/, std::optional<EntityId> /*value*/) const noexcept {}
  void resize(std::size_t /*field*/, std::size_t /*size*/) const noexcept {}
  [[nodiscard]] Nowhere element(std::size_t /*field*/, std::size_t /*index*/) const noexcept { return *this; }
};

// All that decides their bytes, and what those mean.
std::string signature_of(const std::vector<Field>& fields) {
  std::string signature;
  for (const auto& field : fields) {
    signature += '(' + field.name + ' ' + std::to_string(static_cast<int>(field.type)) + ' ' + number_text(field.min) +
                 ' ' + number_text(field.max) + ' ' + number_text(field.precision) + ' ' + std::to_string(field.size);
    for (const auto& name : field.names) signature += ' ' + name;
    signature += signature_of(field.element) + ')';
  }
  return signature;
}

}  // namespace

std::uint32_t detail::tag_of(const Kind& kind) {
  if (const auto fault = find_message_fault(kind)) throw std::invalid_argument{"the message " + *fault};
  const auto signature = kind.name + signature_of(kind.fields);
  return XXH32(signature.data(), signature.size(), 0);
}

MessageTable::MessageTable(std::vector<Kind> kinds) : kinds_{std::move(kinds)} {
  for (const auto& kind : kinds_) tags_.push_back(detail::tag_of(kind));
}

std::optional<std::size_t> MessageTable::find(std::string_view bytes) const noexcept {
  detail::UnreadBytes unread{bytes};
  const auto found = std::ranges::find(tags_, detail::MessageReader{{}, unread}.take_word());
  if (!unread.ok || found == tags_.end()) return std::nullopt;
  return static_cast<std::size_t>(found - tags_.begin());
}

bool MessageTable::admits(std::string_view bytes) const noexcept {
  if (tags_.empty()) return true;
  const auto kind = find(bytes);
  return kind && read(bytes, *kind, Nowhere{});
}

}  // namespace tactus
