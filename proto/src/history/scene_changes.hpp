#pragma once

#include "history/packed_scene.hpp"
#include "snapshot/record_coder.hpp"

namespace tactus {

// Saves a scene as the records in which it differs from the one before, with the codes of a snapshot.
class SceneChangeCoder {
 public:
  // The format must outlive it.
  explicit SceneChangeCoder(const SnapshotFormat& format) : format_{&format}, states_{format} {}

  // The first scene of a row follows an empty one.
  void save(Writer& out, const PackedScene& before, const PackedScene& scene);
  void load(Reader& in, const PackedScene& before, PackedScene& scene);

 private:
  void write_records(BitWriter& out, const PackedScene& before, const PackedScene& scene) noexcept;
  void read_records(BitReader& in, const PackedScene& before, PackedScene& scene);

  const SnapshotFormat* format_;
  StateCoder states_;
  Buffer bytes_;
};

}  // namespace tactus
