#pragma once

#include "handover/hand_over_context.hpp"
#include "handover/peer_dialer.hpp"

namespace tactus {

// A link to an heir, from the lookup of its name on.
class PeerCall {
 public:
  // The context must outlive it.
  PeerCall(HandOverContext& context, HeirLookup lookup, TimePoint now)
      : context_{&context}, lookup_{std::move(lookup)}, lookup_deadline_{now + longest_lookup} {}

  // False if the datagram is not of this call.
  bool receive(const Datagram& datagram) {
    return link_ ? link_->receive(datagram) : dialer_ && dialer_->receive(datagram);
  }

  // Throws std::runtime_error if there is to be no link.
  void connect(TimePoint now) {
    if (link_) return;
    if (lookup_.wait_for(Duration{}) != std::future_status::ready) {
      if (now > lookup_deadline_) throw std::runtime_error{"the heir's name has not been resolved within 5 s"};
      return;
    }
    const auto& route = value_of(lookup_.get()).route;
    if (!dialer_) dialer_.emplace(context_->keys.get_or_open(), route, context_->entropy, now);
    dialer_->update(now, context_->links.send);
    if (!dialer_->outcome()) return;
    auto setup = value_of(*dialer_->outcome());
    setup.max_datagram_bytes = std::min(setup.max_datagram_bytes, context_->settings.options.max_datagram_bytes);
    link_.emplace(setup, route, now);
  }

  // Null until it is connected, as the next needs it to be.
  [[nodiscard]] PeerLink* link() noexcept { return link_ ? &*link_ : nullptr; }
  [[nodiscard]] const std::string& address_for_clients() const { return value_of(lookup_.get()).for_clients; }

 private:
  static constexpr Duration longest_lookup = std::chrono::seconds{5};

  template <class Value>
  [[nodiscard]] static const Value& value_of(const OrFault<Value>& outcome) {
    if (const auto* fault = std::get_if<std::string>(&outcome)) throw std::runtime_error{*fault};
    return std::get<Value>(outcome);
  }

  HandOverContext* context_;
  HeirLookup lookup_;
  TimePoint lookup_deadline_;
  std::optional<PeerDialer> dialer_;
  std::optional<PeerLink> link_;
};

}  // namespace tactus
