#include "web/web_client.hpp"

#include <nlohmann/json.hpp>

#include "schema/schema_json.hpp"
#include "session/client_internals.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;
using PageJson = nlohmann::json;

// A browser draws whenever it has called, so no callback is too late, and it chooses its own rate. It rounds its
// stamps.
constexpr PacerOptions browser_pacing{.stamps = PacerOptions::Stamps::noisy, .late_limit = 1h, .half_rate = false};

ClientOptions read_options(const PageJson& given) {
  ClientOptions options;
  for (const auto& [name, text] : {std::pair{"token", &options.token},
                                   {"name", &options.name},
                                   {"room", &options.room},
                                   {"game", &options.game},
                                   {"gameVersion", &options.game_version}}) {
    *text = given.value(name, *text);
  }
  for (const auto& [name, span] : {std::pair{"correctionMs", &options.correction_time},
                                   {"maxExtrapolationMs", &options.max_extrapolation},
                                   {"connectTimeoutMs", &options.connect_timeout},
                                   {"timeoutMs", &options.timeout},
                                   {"reconnectMs", &options.reconnect_time},
                                   {"maxRollbackMs", &options.max_rollback},
                                   {"inputDelayMs", &options.input_delay},
                                   {"starvationCostMs", &options.starvation_cost},
                                   {"replayMs", &options.replay_time}}) {
    *span = from_seconds(std::clamp(given.value(name, 1000 * to_seconds(*span)) / 1000, -1e6, 1e6));
  }
  options.spectate = given.value("spectate", false);
  return options;
}

std::string page_text(const PageJson& value) { return value.dump(-1, ' ', false, PageJson::error_handler_t::replace); }

}  // namespace

WebClient::WebClient(const FlatImage& request, const double& now_ms, std::vector<GameType> games)
    : request_{&request}, now_ms_{&now_ms}, client_{open(std::move(games))}, pacer_{browser_pacing} {
  client_.poll();
}

Client WebClient::open(std::vector<GameType> games) {
  const auto given = PageJson::parse(request_->characters);
  auto options = read_options(given);
  options.games = std::move(games);
  if (given.value("predicts", false)) {
    options.predict = [this](Prediction& step) {
      static_cast<void>(scenes());
      step_ = &step;
      const bool has_returned = tactus_page_predict();
      step_ = nullptr;
      if (!has_returned) throw std::runtime_error{request_->characters};
    };
  }
  auto transport = std::make_unique<PageTransport>(*now_ms_);
  transport_ = transport.get();
  return make_client(options, std::move(transport));
}

FlatScenes& WebClient::scenes() {
  if (scenes_) return *scenes_;
  if (client_.match() == nullptr) throw std::logic_error{"the client has no seat yet"};
  return scenes_.emplace(client_.match()->schema);
}

void WebClient::set_input() {
  Input input{.buttons = whole_number(request_->cells.at(max_axes))};
  std::copy_n(request_->cells.begin(), max_axes, input.axes.begin());
  client_.set_input(input);
}

void WebClient::frame(FlatImage& out) {
  const auto pace = pacer_.begin(page_time(request_->cells.at(0)), page_time(*now_ms_));
  const auto& frame = client_.frame(pace);
  pacer_.end(page_time(*now_ms_));
  out.clear();
  scenes().add_frame(out, frame, present_ = pace.present);
}

void WebClient::replay_frame(FlatImage& out) {
  const auto& frame = client_.replay_frame(request_->cells.at(0));
  out.clear();
  scenes().add_frame(out, frame, present_);
}

SendResult WebClient::send_typed(std::size_t kind) {
  const auto& layout = scenes().command(kind);
  if (!commands_) commands_.emplace(client_.match()->schema.commands);
  return client_.send_command(commands_->write(kind, FlatReader{*request_, layout, 0}));
}

SendResult WebClient::send_chat() {
  const auto to = request_->cells.at(0);
  return client_.send_chat({request_->characters,
                            to < 0 ? std::nullopt : std::optional{static_cast<PlayerId>(whole_number(to, spectators))},
                            static_cast<std::uint8_t>(whole_number(request_->cells.at(1), UINT8_MAX))});
}

std::string WebClient::describe_match() const {
  const auto* match = client_.match();
  if (match == nullptr) return "null";
  return page_text({{"room", match->room},
                    {"player", match->player == spectators ? PageJson{} : PageJson(match->player)},
                    {"tickRate", match->tick_rate.hertz()},
                    {"mode", match->mode == Mode::lockstep ? "lockstep" : "snapshot"},
                    {"schema", describe_schema<PageJson>(match->game, match->game_version, match->schema)}});
}

std::string WebClient::describe_state() const {
  const auto stats = client_.stats();
  const auto ms = [](Duration span) { return 1000 * to_seconds(span); };
  const auto count = [](std::uint64_t value) { return static_cast<double>(value); };
  const std::map<std::string, double> numbers{{"roundTripMs", ms(stats.round_trip)},
                                              {"jitterMs", ms(stats.jitter)},
                                              {"lossUp", stats.loss_up},
                                              {"lossDown", stats.loss_down},
                                              {"serverLostMs", ms(stats.server_lost)},
                                              {"serverPausedMs", ms(stats.server_paused)},
                                              {"bytesSent", count(stats.bytes_sent)},
                                              {"bytesReceived", count(stats.bytes_received)},
                                              {"datagramsDropped", count(stats.datagrams_dropped)},
                                              {"commandsSent", count(stats.commands_sent)},
                                              {"commandsConfirmed", count(stats.commands_confirmed)},
                                              {"stalePresses", count(stats.stale_presses)},
                                              {"resumes", count(stats.resumes)},
                                              {"recoveries", count(stats.recoveries)},
                                              {"handOvers", count(stats.hand_overs)},
                                              {"desyncs", count(stats.desyncs)},
                                              {"repairs", count(stats.repairs)},
                                              {"rollbackDepthMs", ms(stats.rollback_depth)},
                                              {"resimulatedSteps", count(stats.resimulated_steps)},
                                              {"mispredictions", count(stats.mispredictions)},
                                              {"mispredictionSize", stats.misprediction_size},
                                              {"maxMispredictionSize", stats.max_misprediction_size},
                                              {"predictionErrors", count(stats.prediction_errors)},
                                              {"droppedFrames", count(pacer_.dropped_frames())}};
  const auto& [reason, text] = client_.ending();
  const auto closing = client_.closing_time();
  PageJson state;
  state["stats"] = numbers;
  state["stats"]["congested"] = stats.congested;
  state["ending"] = {{"reason", name_of(reason)}, {"message", describe(reason)}, {"text", text}};
  state["joinProgress"] = client_.join_progress();
  if (closing) state["closingTime"] = ms(closing->time_since_epoch());
  return page_text(state);
}

Prediction& WebClient::step() const {
  if (step_ == nullptr) throw std::logic_error{"a step can be used only while predict runs"};
  return *step_;
}

void WebClient::read_step(FlatImage& out) const {
  const auto& input = step().input();
  out.clear();
  out.add({static_cast<double>(step().number()), step().seconds(), static_cast<double>(input.held.to_ulong())});
  out.cells.insert(out.cells.end(), input.axes.begin(), input.axes.end());
  out.cells.insert(out.cells.end(), input.presses.begin(), input.presses.end());
}

void WebClient::read_predicted_scene(FlatImage& out, bool only_own) const {
  const auto& scene = step().scene();
  out.clear();
  scenes_->add_scene(out, scene, only_own ? std::optional{step().input().player} : std::nullopt);
}

const Entity& WebClient::entity_in(const FlatImage& image, std::size_t first_cell) const {
  const auto* entity =
      step().scene().entity({whole_number(image.cells.at(first_cell)), whole_number(image.cells.at(first_cell + 1))});
  if (entity == nullptr) throw std::invalid_argument{"the entity is not in this step's scene"};
  return *entity;
}

void WebClient::set_given_fields(std::size_t kind, std::size_t first_flag, RecordWriter out) {
  const auto& layout = scenes().kind(kind);
  const FlatReader given{*request_, layout, first_flag + layout.fields.size()};
  for (std::size_t field = 0; field < layout.fields.size(); ++field) {
    if (request_->cells.at(first_flag + field) != 0) copy_field(layout.fields[field], field, given, out);
  }
}

void WebClient::edit(FlatImage& image, std::size_t first_cell, bool is_teleport) {
  const auto& entity = entity_in(image, first_cell);
  set_given_fields(entity.kind, 0, is_teleport ? step().teleport(entity) : step().edit(entity));
  image.put_record(first_cell + FlatScenes::entity_heading_cells, scenes().kind(entity.kind), entity);
}

void WebClient::spawn(std::size_t kind) {
  const auto& cells = request_->cells;
  EntityTraits traits;
  if (cells.at(2) >= 0) traits.owner = static_cast<PlayerId>(whole_number(cells[2], max_room_size));
  set_given_fields(kind, 3, step().spawn(kind, {whole_number(cells[0]), whole_number(cells[1])}, traits));
}

void WebClient::play() {
  const std::string_view both = request_->characters;
  const auto name_bytes = whole_number(request_->cells.at(1));
  step().play(both.substr(0, name_bytes), std::llround(request_->cells[0]), both.substr(name_bytes));
}

}  // namespace tactus
