#pragma once

#include <tactus/detail/record_layout.hpp>

namespace tactus {

using Cell = detail::Cell;
using RecordLayout = detail::RecordLayout;

// By its type and range alone. The other cells of a vector or a reference are like it.
[[nodiscard]] Cell first_cell_of(const Field& field) noexcept;

}  // namespace tactus
