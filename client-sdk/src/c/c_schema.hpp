#pragma once

#include <tactus/client.hpp>

#include "c/c_scene.hpp"

namespace tactus::c {

// A match's schema as C lists it, with the decoders of its messages.
class LentSchema {
 public:
  static constexpr HandleType handle_type{"schema"};

  // The match must outlive every use.
  explicit LentSchema(const Match& match);

  [[nodiscard]] tactus_match describe_match() const noexcept;
  [[nodiscard]] const tactus_entry& entry(std::uint32_t number) const { return item_of(entries_, number, "entry"); }
  // It ends the last one.
  [[nodiscard]] std::optional<tactus_message> read_message(std::string_view bytes);

 private:
  template <class Child>
  void add_children(std::size_t parent, const std::vector<Child>& children);
  void describe(std::size_t number, const std::string& name);
  void describe(std::size_t number, const Kind& kind);
  void describe(std::size_t number, const Field& field);
  [[nodiscard]] tactus_entry* child_named(std::size_t parent, std::string_view name) noexcept;

  const Match* match_;
  HandleSlot slot_;
  std::vector<tactus_entry> entries_;
  MessageDecoder events_{match_->schema.events};
  MessageDecoder commands_{match_->schema.commands};
  LentScene message_;
};

}  // namespace tactus::c
