#include "handover/incoming_room.hpp"

namespace tactus {
namespace {

using namespace std::chrono_literals;

// The giver may have committed by then, so silence does not end it. No client waits for longer.
constexpr Duration longest_holding = 40s;
// For as long as the giver may still be listening.
constexpr Duration longest_settling = 4s;
// The link waits while the tick thread has this many.
constexpr std::size_t max_unanswered_orders = 16;

void require(bool holds, const std::string& fault) {
  if (!holds) throw std::runtime_error{fault};
}

}  // namespace

void check_same_game(const RoomImage& record, const Settings& settings) {
  const auto& setup = record.setup;
  const auto& game = settings.game;
  const auto& options = settings.options;
  require(
      setup.game == game.name && setup.game_version == game.version,
      "it runs " + game.name + " " + game.version + ", and the room is of " + setup.game + " " + setup.game_version);
  require(game.saves && setup.schema == game.schema && (game.work || record.jobs.empty()),
          "its game has that name and version, but another schema or other methods");
  require(mode_of(setup) == options.mode, "it runs in the other mode");
  require(setup.features == settings.room_features, "its game declares other features");
  require(setup.tick_rate == options.tick_rate && setup.send_rate == settings.send_rate,
          "it has another tick rate or send rate");
  require(!record.is_automatic || setup.origin->room_size == options.room_size,
          "its automatic rooms have another size");
}

void IncomingRoom::serve(TimePoint now) {
  try {
    while (stage_ < Stage::cancelled && !is_unpacking_ && unanswered_orders_ < max_unanswered_orders) {
      auto message = link_.next_message();
      if (!message) break;
      take(std::move(*message), now);
    }
    require(stage_ >= Stage::holding || !link_.is_silent(now), "the other server has been silent for 3 s");
    require(stage_ != Stage::holding || now < deadline_, "the other server has not committed");
  } catch (const std::runtime_error& error) {
    cancel(error.what(), now);
  }
  link_.flush(now, context_->links.send);
  const bool has_said_all = (stage_ == Stage::cancelled || has_told_everybody_came_) && link_.backlog_bytes() == 0;
  if (stage_ >= Stage::started && !holds_room_ && (has_said_all || now >= deadline_)) stage_ = Stage::finished;
}

void IncomingRoom::take(peer::Message message, TimePoint now) {
  if (const auto* cancelled = std::get_if<peer::Cancel>(&message)) {
    cancel("the other server keeps it: " + std::string{clip_text(cancelled->why, 512)}, now);
  } else if (const auto* commit = std::get_if<peer::Commit>(&message)) {
    take_word(commit->word, now);
  } else if (auto* names = std::get_if<peer::RoomNames>(&message)) {
    context_->placement.registry().retire_hashes(names->retired_hashes);
    for (auto& room : context_->placement.forget_moves_to(link_.peer(), std::move(names->in_use), now))
      context_->links.note_move({std::move(room)});
  } else if (auto* offer = std::get_if<peer::Offer>(&message); offer != nullptr && stage_ == Stage::listening) {
    take(std::move(*offer), now);
  } else if (auto* image = std::get_if<peer::Image>(&message); image != nullptr && stage_ == Stage::preparing) {
    is_unpacking_ = true;
    context_->links.ask_keeper({.kind = ImageTask::Kind::unpack, .serial = serial_, .file = std::move(image->file)});
  } else if (auto* frames = std::get_if<peer::Frames>(&message); frames != nullptr && stage_ == Stage::preparing) {
    order({.kind = HandOverOrder::Kind::follow, .frames = std::move(*frames)});
  } else if (auto* final = std::get_if<peer::Final>(&message); final != nullptr && stage_ == Stage::preparing) {
    take(std::move(*final), now);
  } else {
    throw std::runtime_error{"a message between the two servers is out of turn"};
  }
}

void IncomingRoom::take(peer::Offer offer, TimePoint now) {
  room_.name = clip_text(offer.room, max_name_bytes);
  take_record(offer.record, std::move(offer.tickets), now);
  require(is_name(offer.room) && is_name("auto-" + record_->match_id), "the room's name or match id is malformed");
  const auto when_empty = context_->settings.options.empty_rooms;
  require(offer.when_empty == EmptyRooms::close || when_empty == offer.when_empty || when_empty == EmptyRooms::sleep,
          "it would not keep the room once that is empty");
  vet_(record_->match_id, now);
  const auto destination = context_->placement.place_inherited(offer.room, *record_, now);
  if (const auto* refusal = std::get_if<Goodbye>(&destination))
    throw std::runtime_error{refusal->text.empty() ? std::string{describe(refusal->reason)} : refusal->text};
  room_ = std::get<RoomAssignment>(destination);
  holds_room_ = true;
  const auto& own_address = context_->settings.options.public_address;
  address_ = own_address.empty() ? std::string{clip_text(offer.heir, 512)} : own_address;
  stage_ = Stage::preparing;
}

void IncomingRoom::take(peer::Final final, TimePoint now) {
  take_record(final.record, std::move(final.tickets), now);
  book_seats(now);
  word_hash_ = final.word_hash;
  final.live.settled_ns = (now - link_.age_of(final.live.settled_ns, now)).time_since_epoch().count();
  order({.kind = HandOverOrder::Kind::hold, .image = record_, .live = std::move(final.live)});
}

void IncomingRoom::take_record(Bytes file, std::vector<peer::TicketSecrets> tickets, TimePoint now) {
  record_ = std::make_shared<const RoomImage>(decode_room_image(file));
  check_same_game(*record_, context_->settings);
  require(tickets.size() <= 2 * max_room_size, "the room has too many seats");
  for (auto& secrets : tickets) context_->tickets.inherit(std::move(secrets), now);
}

void IncomingRoom::follow(ImageNews news, TimePoint now) {
  is_unpacking_ = false;
  if (stage_ != Stage::preparing) return;
  if (!news.image) return cancel(news.reply.error, now);
  if (!is_game_of(context_->settings.game, news.image->setup)) return cancel("its image is of another game", now);
  order({.kind = HandOverOrder::Kind::stand_by, .image = std::move(news.image)});
}

void IncomingRoom::follow(const HandOverNews& news, TimePoint now) {
  using News = HandOverNews::Kind;
  if (news.kind == News::failed) return cancel(news.text, now);
  if (stage_ == Stage::preparing) {
    --unanswered_orders_;
    if (!has_booked_) book_seats(now);
    if (news.kind == News::progress)
      return link_.send(peer::Progress{news.tick, news.text, context_->settings.options.public_address,
                                       context_->links.web_address()});
    stage_ = Stage::holding;
    deadline_ = now + longest_holding;
    link_.send(peer::Holding{});
  } else if (news.kind == News::started) {
    ++context_->counts.taken;
    context_->placement.note_back(room_.name);
    release_room(/*has_opened=*/true);
    context_->links.log({.message = "room taken over",
                         .fields = {{"room", room_.name}, {"tick", static_cast<double>(record_->setup.tick)}}});
  } else if (stage_ == Stage::started && news.kind >= News::settling) {
    has_told_everybody_came_ = news.kind == News::settled;
    link_.send(peer::Started{has_told_everybody_came_});
  }
}

void IncomingRoom::take_word(const CommitWord& word, TimePoint now) {
  if (stage_ != Stage::holding || hash_of_word(word) != word_hash_) return;
  book_seats(now);
  context_->links.note_move({room_.name});  // it may once have left from here
  stage_ = Stage::started;
  deadline_ = now + longest_settling;
  order({.kind = HandOverOrder::Kind::start, .address = address_});
}

// So that their handshakes lead to the room's thread. A booking that nobody takes up lapses, so it is made anew.
void IncomingRoom::book_seats(TimePoint now) {
  auto& registry = context_->placement.registry();
  for (const auto ticket : std::exchange(booked_, {})) registry.cancel(ticket);
  for (const auto* seats : {&record_->seats, &record_->spectators}) {
    for (const auto& seat : *seats) {
      if (seat.ticket == 0 || registry.is_booked(seat.ticket)) continue;
      registry.book(seat.ticket, {.subject = seat.name, .spectator = seats == &record_->spectators}, room_.id, now);
      booked_.push_back(seat.ticket);
    }
  }
  has_booked_ = true;
}

// A match may end in its very first step here.
void IncomingRoom::on_closed() {
  if (holds_room_) release_room(/*has_opened=*/false);
  if (stage_ == Stage::started && !std::exchange(has_told_everybody_came_, true)) link_.send(peer::Started{true});
}

void IncomingRoom::cancel(const std::string& why, TimePoint now) {
  if (stage_ >= Stage::started) return;
  if (!room_.name.empty()) {
    ++context_->counts.refused;
    context_->links.log({LogLevel::warning, "room not taken over", {{"room", room_.name}, {"cause", why}}});
  }
  link_.send(peer::Cancel{why});
  stage_ = Stage::cancelled;
  deadline_ = now + PeerLink::parting_time;
  if (!holds_room_) return;
  order({HandOverOrder::Kind::stand_down});
  auto& registry = context_->placement.registry();
  for (const auto ticket : booked_) registry.cancel(ticket);
  registry.close(room_.id, Reason::none);
  release_room(/*has_opened=*/false);
}

void IncomingRoom::release_room(bool has_opened) {
  holds_room_ = false;
  context_->placement.registry().release(room_.id, has_opened);
}

void IncomingRoom::order(HandOverOrder step) {
  ++unanswered_orders_;
  context_->order(room_, serial_, std::move(step));
}

}  // namespace tactus
