#pragma once

#include <array>
#include <memory>
#include <string>

#include <tactus/limits.hpp>

#include "state_parts.hpp"
#include "util/bytes.hpp"

namespace tactus {

// A hash of each part of a saved state, in order; 0 where there is none.
using PartHashes = std::array<std::uint32_t, max_state_parts + 1>;

struct Digest {
  std::uint64_t whole = 0;
  PartHashes parts{};
  std::size_t state_bytes = 0;
};

[[nodiscard]] std::uint64_t hash_bytes(Bytes bytes) noexcept;
// Both stop at the first part that is malformed.
[[nodiscard]] Digest digest_of(Bytes state) noexcept;
// The name of the first part of the state that hashes differently there, or empty.
[[nodiscard]] std::string differing_part(Bytes state, const PartHashes& ours, const PartHashes& theirs);

// Makes the digest of a state as it is written, so that its bytes need never be gathered. It remembers the hashes of
// the parts that have a revision.
// NOLINTNEXTLINE(*-virtual-class-destructor): it is final
class Digester final : public PartSink {
 public:
  Digester();
  Digester(Digester&& other) noexcept;
  Digester& operator=(Digester&& other) noexcept;
  ~Digester();

  void restart() noexcept { digest_ = {}; }
  // For a game whose parts have changed without a new revision.
  void forget() noexcept { parts_ = {}; }
  [[nodiscard]] const Digest& digest() const noexcept { return digest_; }

 private:
  struct Stream;
  struct Part {
    std::uint64_t revision = 0;
    std::uint64_t hash = 0;
    std::size_t size = 0;
  };

  [[nodiscard]] std::optional<std::size_t> keep(std::size_t index, std::string_view name,
                                                std::uint64_t revision) override;
  void begin(std::size_t index, std::string_view name) override;
  void add(Bytes values) override;
  void end(Bytes last_values, std::uint64_t revision) override;

  Digest digest_;
  std::array<Part, max_state_parts + 1> parts_{};
  std::size_t index_ = 0;
  std::string name_;
  std::unique_ptr<Stream> stream_;  // null until a part comes in several pieces
};

}  // namespace tactus
