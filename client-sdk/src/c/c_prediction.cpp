#include "c/c_prediction.hpp"

namespace tactus::c {
namespace {

RecordWriter edit_predicted(tactus_prediction* handle, std::uint32_t entity) {
  const auto& lent = object_of<LentPrediction>(handle);
  return lent.step().edit(lent.entity(entity));
}

}  // namespace

void LentPrediction::call(tactus_predict callback, void* context, Prediction& step) {
  const auto end_it = [](LentPrediction* lent) { lent->end(); };
  const std::unique_ptr<LentPrediction, decltype(end_it)> until_return{this, end_it};
  slot_.open(*this);
  scene_.lend(step.scene(), LentScene::Texts::may_move);
  step_ = &step;

  const auto& input = step.input();
  const tactus_step described{.size = sizeof described,
                              .player = input.player,
                              .tick = step.number(),
                              .seconds = step.seconds(),
                              .scene = scene_.handle(),
                              .own_entity = scene_.position_of(step.scene().entity_of(input.player)),
                              .buttons = static_cast<std::uint32_t>(input.held.to_ulong()),
                              .axes = input.axes.data(),
                              .presses = input.presses.data()};
  callback(context, &described, slot_.handle<tactus_prediction>());
}

void LentPrediction::end() noexcept {
  step_ = nullptr;
  writers_.end();
  scene_.end();
  slot_.close();
}

}  // namespace tactus::c

using namespace tactus;
using namespace tactus::c;

tactus_result tactus_prediction_set_number(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                           double value) {
  return guarded([&] { set_number(edit_predicted(prediction, entity), field, value); });
}

tactus_result tactus_prediction_set_rotation(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                             const double xyzw[4]) {
  return guarded([&] { set_rotation(edit_predicted(prediction, entity), field, xyzw); });
}

tactus_result tactus_prediction_set_text(tactus_prediction* prediction, uint32_t entity, uint32_t field,
                                         const char* text) {
  return guarded([&] { set_text(edit_predicted(prediction, entity), field, present(text, "text")); });
}

tactus_result tactus_prediction_teleport(tactus_prediction* prediction, uint32_t entity) {
  return guarded([&] {
    const auto& lent = object_of<LentPrediction>(prediction);
    lent.step().teleport(lent.entity(entity));
  });
}

tactus_result tactus_prediction_edit(tactus_prediction* prediction, uint32_t entity, tactus_writer** out) {
  return guarded([&] {
    *present(out, "out") = nullptr;
    *out = object_of<LentPrediction>(prediction).lend(edit_predicted(prediction, entity));
  });
}

tactus_result tactus_prediction_spawn(tactus_prediction* prediction, uint32_t kind, tactus_id id, int32_t owner,
                                      tactus_writer** out) {
  return guarded([&] {
    *present(out, "out") = nullptr;
    auto& lent = object_of<LentPrediction>(prediction);
    if (id.index == UINT32_MAX) throw std::invalid_argument{"a spawn needs an id, and was given that of no entity"};
    *out = lent.lend(lent.step().spawn(kind, {id.index, id.generation}, {.owner = given_player(owner)}));
  });
}

tactus_result tactus_prediction_despawn(tactus_prediction* prediction, uint32_t entity) {
  return guarded([&] {
    const auto& lent = object_of<LentPrediction>(prediction);
    lent.step().despawn(lent.entity(entity));
  });
}

tactus_result tactus_prediction_play(tactus_prediction* prediction, const char* name, int64_t number, const void* data,
                                     size_t size) {
  return guarded([&] {
    if (size > max_message_bytes) throw Failure{TACTUS_ERROR_TOO_LARGE, "an effect holds at most 16,384 bytes"};
    object_of<LentPrediction>(prediction).step().play(present(name, "name"), number, given_bytes(data, size));
  });
}
