#pragma once

#include "peer/peer_messages.hpp"
#include "placement/admission.hpp"
#include "util/recent_table.hpp"
#include "util/text.hpp"

namespace tactus {

// The secrets that clients resume with. This server's own are derived from one, so no key is kept for a seat. Those of
// a seat from another server are kept for a while, by when its client has been given this one's.
class TicketOffice {
 public:
  explicit TicketOffice(const Key& secret) noexcept : secret_{secret} {}

  // Before the first hello: the secret of earlier servers, so that their tickets are still good.
  void set_secret(const Key& secret) noexcept { secret_ = secret; }

  [[nodiscard]] static std::optional<Ticket> ticket_in(std::string_view unsigned_token) noexcept {
    return unsigned_token.starts_with(mark) ? parse_number<Ticket>(unsigned_token.substr(1)) : std::nullopt;
  }

  [[nodiscard]] SplitToken token_for(Ticket ticket) const {
    const auto text = mark + std::to_string(ticket);
    return {text, hmac_sha256(secret_, {as_bytes(text)})};
  }

  // This server's own comes first.
  [[nodiscard]] peer::TicketSecrets secrets_of(Ticket ticket, TimePoint now) {
    peer::TicketSecrets all{ticket, {token_for(ticket).signature}};
    if (const auto* others = inherited_.find(ticket, now))
      all.secrets.insert(all.secrets.end(), others->begin(), others->end());
    return all;
  }

  void inherit(peer::TicketSecrets given, TimePoint now) {
    std::erase(given.secrets, token_for(given.ticket).signature);
    given.secrets.resize(std::min(given.secrets.size(), peer::TicketSecrets::most));
    inherited_.put(given.ticket, std::move(given.secrets), now);
  }

 private:
  // No JWT begins with it.
  static constexpr char mark = '~';

  Key secret_;
  RecentTable<Ticket, std::vector<Key>> inherited_{std::size_t{1} << 17U, ended_seat_lifetime};
};

}  // namespace tactus
