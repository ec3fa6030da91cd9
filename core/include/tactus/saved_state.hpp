#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include <tactus/detail/state_traits.hpp>

// A game's state as bytes that are the same on every platform.
//
// Both classes take numbers, enums and bools; the standard strings and containers, pair, tuple, optional, variant and
// bitset; and any class that is empty or lists its members as
//
//   static auto members(auto& self) { return std::tie(self.x, self.y); }
//
// Without that, a struct of tactus/fields.hpp is saved by the members that its `fields` lists.
// Use integers of a fixed width: `long` and `size_t` differ between platforms.
namespace tactus {

class PartSink;
class PartSource;
class ValueObserver;

// Stands for the contents of a large part that seldom changes. It is never saved itself.
class PartRevision {
 public:
  PartRevision() noexcept { bump(); }

  // Call it whenever a step changes the part.
  void bump() noexcept;

 private:
  friend class Reader;
  friend class Writer;

  std::uint64_t number_ = 0;  // that no other contents have had in this process
};

class Writer {
 public:
  // Begins a named part, which a desync report can point at. Every value goes in one.
  // Throws std::length_error past max_state_parts, or for a name over max_name_bytes.
  void part(std::string_view name);
  // The same, unless Tactus still has that revision of the part. Write the part's values only if this is true.
  [[nodiscard]] bool part_if_changed(std::string_view name, const PartRevision& revision);

  // Throws std::length_error past max_state_bytes, and std::logic_error outside a part.
  template <class... Values>
  void write(const Values&... values) {
    (write_one(values), ...);
  }

 private:
  friend class PlainValues;
  friend class Simulation;

  struct Entry {
    std::size_t begin;
    std::size_t end;
  };

  template <class T>
  void write_one(const T& value) {
    if constexpr (detail::Flat<T>) {
      detail::store_flat(claim(detail::flat_size<T>()), value);
    } else if constexpr (detail::HasMembers<T>) {
      std::apply([this](const auto&... members) { this->write(members...); }, detail::members_of(value));
    } else if constexpr (detail::Tuple<T>) {
      std::apply([this](const auto&... members) { this->write(members...); }, value);
    } else if constexpr (detail::is_a<T, std::optional>) {
      write_one(value.has_value());
      if (value) write_one(*value);
    } else if constexpr (detail::is_a<T, std::variant>) {
      static_assert(std::variant_size_v<T> <= 256, "a saved variant has at most 256 alternatives");
      write_one(static_cast<std::uint8_t>(value.index()));
      std::visit([this](const auto& alternative) { this->write_one(alternative); }, value);
    } else if constexpr (detail::is_bitset<T>) {
      write_bits(value);
    } else if constexpr (detail::Adaptor<T>) {
      write_one(detail::container_of(value));
    } else if constexpr (detail::Iterable<T>) {
      if constexpr (detail::Resizable<T> || detail::Keyed<T>) write_one(detail::count_of(value));
      write_elements(value);
    } else {
      static_assert(std::is_empty_v<T>, "this type cannot be saved: give it a static members(self)");
    }
  }

  template <class T>
  void write_elements(const T& range) {
    if constexpr (detail::Bulk<const T>) {
      append(std::ranges::data(range), std::ranges::size(range) * sizeof(detail::ElementOf<const T>));
    } else if constexpr (detail::PackedBools<T>) {
      for (const bool element : range) write_one(element);
    } else if constexpr (detail::Hashed<T>) {
      const auto first = begin_unordered();
      for (const auto& element : range) {
        const auto begin = size_;
        write_one(element);
        entries_.push_back({begin, size_});
      }
      end_unordered(first);
    } else {
      for (const auto& element : range) write_one(element);
    }
  }

  template <std::size_t Size>
  void write_bits(const std::bitset<Size>& bits) {
    for (std::size_t first = 0; first < Size; first += 8) {
      unsigned byte = 0;
      for (auto bit = first; bit < std::min(first + 8, Size); ++bit) byte |= unsigned{bits[bit]} << (bit - first);
      write_one(static_cast<std::uint8_t>(byte));
    }
  }

  [[nodiscard]] std::uint8_t* claim(std::size_t bytes) {
    if (limit_ - size_ < bytes) make_room(bytes);
    return waiting_.data() + std::exchange(size_, size_ + bytes);
  }

  void append(const void* data, std::size_t bytes);
  void make_room(std::size_t bytes);
  void require_room(std::size_t bytes) const;
  void pass_on(std::span<const std::uint8_t> bytes);
  // The entries between these two are put in the order of their bytes, which no hash function decides.
  [[nodiscard]] std::size_t begin_unordered() noexcept;
  void end_unordered(std::size_t first_entry);

  void begin(PartSink& sink) noexcept;
  void count_part(std::string_view name);
  void end_part();

  PartSink* sink_ = nullptr;
  std::size_t parts_ = 0;
  bool in_part_ = false;
  std::uint64_t revision_ = 0;  // of that part, or 0
  std::size_t passed_ = 0;      // the size of the state before the values that are waiting

  // Values go to the sink a cache's worth at a time.
  std::vector<std::uint8_t> waiting_;
  std::size_t size_ = 0;
  std::size_t limit_ = 0;

  std::size_t unordered_depth_ = 0;
  std::vector<Entry> entries_;
  std::vector<std::uint8_t> sorted_;
};

// Reads parts and values in the order that they were written. Damage throws std::runtime_error, with the offset.
class Reader {
 public:
  void part(std::string_view name);
  // The same, unless the game holds the part already. Read the part's values only if this is true.
  [[nodiscard]] bool part_if_changed(std::string_view name, const PartRevision& revision);

  template <class... Values>
  void read(Values&... values) {
    (read_at(detail::Nesting::value, values_++, values), ...);
  }

  // The `version` of the game that wrote the state. Only a save or a sleeping room can be of another than this game's.
  [[nodiscard]] std::string_view game_version() const noexcept { return game_version_; }

  // For the game's own checks. Saved states come from files and servers: check whatever is used as an index or a size.
  void require(bool holds, std::string_view what) const {
    if (!holds) refuse(what);
  }

 private:
  friend class PlainValues;
  friend class Simulation;
  Reader(std::span<const std::uint8_t> bytes, ValueObserver* observer) noexcept : bytes_{bytes}, observer_{observer} {}
  explicit Reader(PartSource& source) noexcept : source_{&source} {}

  template <class T>
  void read_at(detail::Nesting nesting, std::size_t index, T& value) {
    if (observer_ != nullptr) note_entry(nesting, index);
    read_one(value);
    if (observer_ != nullptr) note_exit();
  }

  template <class T>
  void read_one(T& value) {
    if constexpr (detail::Scalar<T>) {
      read_scalar(value, detail::kind_of<T>);
    } else if constexpr (detail::HasMembers<T>) {
      if constexpr (detail::Flat<T>) {
        if (observer_ == nullptr) return read_flat(value);
      }
      read_members(detail::members_of(value));
    } else if constexpr (detail::Tuple<T>) {
      read_members(value);
    } else if constexpr (detail::is_a<T, std::optional>) {
      value.reset();
      if (read_shape<bool>()) read_one(value.emplace());
    } else if constexpr (detail::is_a<T, std::variant>) {
      read_alternative(value, read_shape<std::uint8_t>());
    } else if constexpr (detail::is_bitset<T>) {
      read_bits(value);
    } else if constexpr (detail::Adaptor<T>) {
      read_one(detail::container_of(value));
    } else if constexpr (detail::Resizable<T>) {
      read_sequence(value, read_shape<std::uint32_t>());
    } else if constexpr (detail::Mapped<T>) {
      read_entries<std::pair<typename T::key_type, typename T::mapped_type>>(value);
    } else if constexpr (detail::Keyed<T>) {
      read_entries<typename T::key_type>(value);
    } else if constexpr (detail::Iterable<T>) {
      read_elements(value);
    } else {
      static_assert(std::is_empty_v<T>, "this type cannot be loaded: give it a static members(self)");
    }
  }

  template <class T>
  void read_flat(T& value) {
    const auto* in = take(detail::flat_size<T>());
    require(detail::load_flat(in, value), "a bool is neither true nor false");
  }

  template <class T>
  void read_scalar(T& value, detail::ValueKind kind) {
    read_flat(value);
    if (observer_ != nullptr) note_value(kind, sizeof value);
  }

  template <class T>
  [[nodiscard]] T read_shape() {
    T shape{};
    read_scalar(shape, detail::ValueKind::shape);
    return shape;
  }

  template <class Members>
  void read_members(Members&& members) {
    std::apply(
        [this](auto&... each) {
          [[maybe_unused]] std::size_t index = 0;
          (this->read_at(detail::Nesting::member, index++, each), ...);
        },
        members);
  }

  template <std::size_t Index = 0, class Variant>
  void read_alternative(Variant& value, std::size_t index) {
    if constexpr (Index == std::variant_size_v<Variant>) {
      refuse("a variant has no such alternative");
    } else if (index == Index) {
      read_one(value.template emplace<Index>());
    } else {
      read_alternative<Index + 1>(value, index);
    }
  }

  template <std::size_t Size>
  void read_bits(std::bitset<Size>& bits) {
    for (std::size_t first = 0; first < Size; first += 8) {
      std::uint8_t byte = 0;
      read_at(detail::Nesting::element, first / 8, byte);
      for (auto bit = first; bit < std::min(first + 8, Size); ++bit, byte /= 2) bits[bit] = byte % 2 != 0;
      require(byte == 0, "a bitset has more bits than its type");
    }
  }

  template <class T>
  void read_elements(T& range) {
    if constexpr (detail::Bulk<T>) {
      if (observer_ == nullptr)
        return copy_to(std::ranges::data(range), std::ranges::size(range) * sizeof(detail::ElementOf<T>));
    }
    for (std::size_t index = 0; auto& element : range) read_at(detail::Nesting::element, index++, element);
  }

  template <class T>
  void read_sequence(T& sequence, std::size_t count) {
    if constexpr (detail::PackedBools<T> || !detail::HasBack<T>) {
      using Element = typename T::value_type;
      std::vector<std::tuple<Element>> plain;
      read_sequence(plain, count);
      sequence.resize(count);
      std::transform(plain.begin(), plain.end(), sequence.begin(),
                     [](auto& one) { return std::get<0>(std::move(one)); });
    } else if constexpr (detail::Flat<std::remove_cvref_t<decltype(sequence.back())>>) {
      using Element = std::remove_cvref_t<decltype(sequence.back())>;
      require(count <= (part_end_ - position_) / detail::flat_size<Element>(), "a list is longer than its part");
      if constexpr (!detail::Scalar<Element>) sequence.clear();  // for the members that are not saved
      sequence.resize(static_cast<std::uint32_t>(count));
      read_elements(sequence);
    } else {
      // Grown as it is read, so a damaged count runs out of bytes before it runs out of memory.
      for (sequence.clear(); static_cast<std::size_t>(sequence.size()) < count;) {
        sequence.resize(sequence.size() + 1);
        read_listed(static_cast<std::size_t>(sequence.size()) - 1, sequence.back());
      }
    }
  }

  template <class Entry, class T>
  void read_entries(T& container) {
    container.clear();
    for (std::size_t index = 0, count = read_shape<std::uint32_t>(); index < count; ++index) {
      Entry entry{};
      read_listed(index, entry);
      container.insert(container.end(), std::move(entry));
      require(container.size() > index, "a key is there twice");
    }
  }

  template <class T>
  void read_listed(std::size_t index, T& element) {
    const auto before = position_;
    read_at(detail::Nesting::element, index, element);
    if (position_ == before) count_empty(sizeof element);
  }

  [[nodiscard]] const std::uint8_t* take(std::size_t bytes) {
    require(bytes <= part_end_ - position_, "load reads past the end of a part");
    return bytes_.data() + std::exchange(position_, position_ + bytes);
  }

  void copy_to(void* data, std::size_t bytes);
  // Elements that take no bytes never run out, so the memory that they take is bounded instead.
  void count_empty(std::size_t memory_bytes);
  [[noreturn]] void refuse(std::string_view what) const;
  void skip_rest_of_part() noexcept { position_ = part_end_; }
  void finish() const;

  void note_entry(detail::Nesting nesting, std::size_t index);
  void note_exit() noexcept;
  void note_value(detail::ValueKind kind, std::size_t bytes);

  std::span<const std::uint8_t> bytes_;
  PartSource* source_ = nullptr;  // if set, the bytes are only those of one part
  ValueObserver* observer_ = nullptr;
  std::size_t position_ = 0;
  std::size_t part_end_ = 0;
  std::size_t values_ = 0;  // of this part
  std::size_t empty_bytes_ = 0;
  std::string_view game_version_;
};

}  // namespace tactus
