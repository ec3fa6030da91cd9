#include "reason_table.hpp"

namespace tactus {

std::string_view name_of(Reason reason) noexcept {
  const auto index = index_of(reason);
  return index < reason_table.size() ? reason_table[index].name : "unknown";
}

std::string_view describe(Reason reason) noexcept {
  const auto index = index_of(reason);
  if (index < reason_table.size()) return reason_table[index].description;
  return is_refusal(reason) ? "the server refused the join" : "the session ended";
}

}  // namespace tactus
