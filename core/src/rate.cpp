#include <numeric>
#include <stdexcept>
#include <string>

#include <tactus/time.hpp>

#include "util/text.hpp"

namespace tactus {
namespace {

constexpr std::int64_t nanos_per_second = 1'000'000'000;
// Keeps slots × seconds × nanos_per_second inside 63 bits.
constexpr std::int64_t max_term_product = 9'000'000'000;

}  // namespace

Rate::Rate(std::int64_t slots, std::int64_t seconds) : slots_{slots}, seconds_{seconds} {
  if (seconds < 1 || slots < seconds || (slots - 1) / seconds >= 1000) {
    throw std::invalid_argument{"a rate must be from 1 to 1000 a second"};
  }
  const auto divisor = std::gcd(slots, seconds);
  slots_ /= divisor;
  seconds_ /= divisor;
  if (slots_ > max_term_product / seconds_) throw std::invalid_argument{"the rate has too many digits"};
}

std::optional<Rate> Rate::parse(std::string_view text) noexcept try {
  std::optional<std::int64_t> slots;
  std::optional<std::int64_t> seconds = 1;
  if (const auto slash = text.find('/'); slash != std::string_view::npos) {
    slots = parse_number<std::int64_t>(text.substr(0, slash));
    seconds = parse_number<std::int64_t>(text.substr(slash + 1));
  } else if (const auto point = text.find('.'); point != std::string_view::npos) {
    const auto decimals = text.substr(point + 1);
    slots = parse_number<std::int64_t>(std::string{text.substr(0, point)}.append(decimals));
    seconds = parse_number<std::int64_t>(std::string{"1"}.append(decimals.size(), '0'));
  } else {
    slots = parse_number<std::int64_t>(text);
  }
  if (!slots || !seconds) return std::nullopt;
  return Rate{*slots, *seconds};
} catch (const std::exception&) {
  return std::nullopt;
}

// Both conversions take out whole cycles first, so they are exact for any span that Duration can hold.
std::int64_t Rate::slots_in(Duration span) const noexcept {
  const auto cycle = seconds_ * nanos_per_second;
  return span.count() / cycle * slots_ + span.count() % cycle * slots_ / cycle;
}

Duration Rate::span_of(std::int64_t slots) const noexcept {
  const auto cycle = seconds_ * nanos_per_second;
  return Duration{slots / slots_ * cycle + (slots % slots_ * cycle + slots_ - 1) / slots_};
}

}  // namespace tactus
