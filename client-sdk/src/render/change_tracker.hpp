#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tactus/frame.hpp>

#include "render/identity.hpp"

namespace tactus {

// Works out what has spawned, changed and despawned from one frame to the next, but only for a game that asks. It
// outlasts the views whose frames it sees, so neither a recovery nor a seek breaks the account.
class ChangeTracker {
 public:
  struct Changes {
    std::vector<const Entity*> spawned;
    std::vector<const Entity*> changed;
    std::vector<Despawned> despawned;
  };

  // Returns the frame to give to the game, which lasts until the next call.
  [[nodiscard]] const Frame& follow(const Frame& frame) noexcept;
  // Of that frame, since the last one for which this was called.
  [[nodiscard]] const Changes& changes();

 private:
  // The entities of one frame.
  struct Census {
    struct Entry {
      Identity identity;
      std::size_t offset = 0;
      std::size_t size = 0;
    };

    void take(const Scene& scene);
    [[nodiscard]] std::string_view state_of(const Entry& entry) const {
      return std::string_view{states}.substr(entry.offset, entry.size);
    }

    std::vector<Entry> entries;
    std::string states;
  };

  std::optional<Frame> frame_;
  bool is_compared_ = false;
  Census earlier_;
  Census latest_;
  Changes changes_;
};

}  // namespace tactus
