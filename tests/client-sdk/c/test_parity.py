"""The C API does all that the C++ client does.

Each public member of the client's classes must have a function or a struct's member in tactus.h, or a reason below.
"""
import collections
import json
import pathlib
import re
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[3]
SDK = ROOT / "client-sdk/include/tactus"
CORE = [ROOT / "core/include/tactus" / name
        for name in ("chat.hpp", "message.hpp", "prediction.hpp", "scene.hpp", "schema.hpp")]

# Where a member is looked for under its own name: `client_` as in tactus_client_poll, and `frame.` as in
# tactus_frame.speed. A span may end in `_seconds`.
HOMES = {
    "ChatMessage": "chat.", "Client": "client_ status.", "ClientOptions": "client_options.", "ClientStats": "stats.",
    "Despawned": "despawned.", "Divergence": "diagnosis.divergence_", "Effect": "effect.", "Ending": "status.",
    "Entity": "entity. scene_entity_", "Event": "event.", "Field": "entry.", "Frame": "frame. frame_ changes.",
    "FramePacer": "pacer_ pacing.", "Kind": "entry.", "Match": "match.", "OfflineOptions": "offline_options.",
    "OfflinePlayer": "offline_player.", "OfflineRoom": "offline_", "Pace": "pace.", "PacerOptions": "pacer_options.",
    "Playback": "playback_ recording.", "Player": "player.", "Prediction": "prediction_ step.", "Record": "record_",
    "RecordWriter": "writer_", "Scene": "contents.", "Schema": "match."}

# The members that C has under another name. An overload after the first has its number.
ELSEWHERE = {
    "ChatMessage::from": "chat.sender", "ChatMessage::to": "chat.recipient",
    "Client::closing_time": "status.closing_in_seconds", "Client::desync_file": "diagnosis.desync_file",
    "Client::divergence": "diagnosis.divergence_tick", "Client::ending": "status.reason",
    "Client::frame 2": "client_paced_frame", "Client::rollback_problem": "diagnosis.rollback_problem",
    "ClientOptions::correction_time": "client_options.correction_seconds", "ClientOptions::games": "library_game",
    "ClientOptions::reconnect_time": "client_options.reconnect_seconds",
    "ClientOptions::replay_time": "client_options.replay_seconds",
    "Ending::text": "status.reason_text", "Entity::id": "entity.index", "Entity::parent": "scene_find_parent",
    "EntityTraits::owner": "prediction_spawn", "Event::as": "schema_read_message",
    "Field::element": "entry.first_child", "Field::is_owner_only": "entry.owner_only",
    "Field::is_stepped": "entry.stepped", "Field::names": "entry.first_child", "Field::size": "entry.extent",
    "Field::velocity": "entry.curved_by", "Frame::cancelled_events": "CANCELLED",
    "Frame::confirmed_events": "CONFIRMED", "Frame::effects": "frame_effect", "Frame::entities": "scene_entity",
    "Frame::events": "frame_event", "Frame::players": "scene_player", "Frame::room": "contents.room",
    "Kind::fields": "entry.first_child", "MessageDecoder::decode": "schema_read_message",
    "MessageDecoder::Decoded::kind": "message.kind", "OfflineOptions::clock": "offline_set_time",
    "OfflinePlayer::replay_time": "offline_player.replay_seconds", "Playback::ending": "recording.reason",
    "Prediction::input": "step.axes", "Prediction::number": "step.tick",
    "Record::element": "element_field", "Record::integer": "record_number", "Record::size": "record_list_size",
    "RecordWriter::element": "element_field", "RecordWriter::set 2": "writer_set_number",
    "RecordWriter::set 3": "writer_set_rotation", "RecordWriter::set 4": "writer_set_text",
    "Scene::entities": "scene_entity", "Scene::entity": "scene_find_entity", "Scene::entity_of": "scene_find_owned",
    "Scene::kind_of": "scene_find", "Scene::owned": "scene_find_owned", "Scene::player": "scene_find_player",
    "Scene::players": "scene_player", "Scene::schema": "match.schema",
    "Schema::axes": "AXES", "Schema::buttons": "BUTTONS", "Schema::commands": "COMMANDS", "Schema::events": "EVENTS",
    "Schema::kinds": "KINDS", "Schema::max_press_age": "entry.seconds", "Schema::min_lifetime": "entry.seconds",
    "Schema::peak_axes": "entry.peak", "Schema::player": "PLAYER_FIELDS", "Schema::room": "ROOM_FIELDS",
    "find_named": "scene_find"}

LEFT_OUT = {
    "It takes or gives a C++ struct. C has the same by fields, or as bytes.": """
        Client::set_controls, Effect::as, Entity::as, Entity::is, Prediction::play 2, Prediction::spawn 2,
        RecordWriter::set, from_bytes, to_bytes""",
    "It gives the game's C++ class. What an engine must draw, the game publishes.": """
        Client::game, Client::predicted_game""",
    "It is for a server's game, and no client calls it.": """
        EntityTraits::hidden, EntityTraits::place, EntityTraits::priority, EntityTraits::teleports, Field::angle,
        Field::boolean, Field::bytes, Field::enumeration, Field::integer, Field::list, Field::parent, Field::real,
        Field::reference, Field::rotation, Field::scalar, Field::text, Field::vector2, Field::vector2 2,
        Field::vector3, Field::vector3 2, Place::x, Place::y, Scene::add, Scene::edit_player, Scene::edit_room,
        Scene::publish, Scene::set_view, Scene::show""",
    "It only formats, for a log, what tactus_schema_read_message gives.": "MessageDecoder::describe"}


def tags(source):
    with tempfile.NamedTemporaryFile("w") as file:
        # ctags passes over a member that is set to a value in braces.
        print(re.sub(r"( = [\w:]+)?\{[\w.]*\};", ";", source), file=file, flush=True)
        listing = subprocess.check_output(["ctags", "--output-format=json", "--language-force=C++", "--kinds-C++=+p",
                                           "--fields=+a", "--sort=no", "-f", "-", file.name], text=True)
    return [json.loads(line) for line in listing.splitlines()]


def public_members(source):
    """Without constructors, destructors and operators, which in C are create and destroy."""
    found = tags(source)
    private = {f"{tag['scope']}::{tag['name']}" for tag in found if tag.get("access") == "private"}
    counts = collections.Counter()
    for tag in found:
        scope, name = tag.get("scope", ""), tag["name"]
        if (tag["kind"] in ("function", "prototype", "member") and "detail" not in scope and scope not in private
                and tag.get("access", "public" if tag.get("scopeKind") == "namespace" else "") == "public"
                and not name.startswith("operator") and name.lstrip("~") != scope.split("::")[-1]):
            counts[member := f"{scope}::{name}".removeprefix("tactus::")] += 1
            yield member if counts[member] == 1 else f"{member} {counts[member]}"


def names_in_c():
    return {re.sub("^tactus_|^TACTUS_", "", f"{tag['scope']}.{tag['name']}" if tag["kind"] == "member" else tag["name"])
            for tag in tags((SDK / "tactus.h").read_text())}


def lacking(members):
    offered = names_in_c()
    left_out = {name.strip() for names in LEFT_OUT.values() for name in names.split(",")}

    def is_offered(member):
        owner, _, name = member.rpartition("::")
        usual = [home + name + unit for home in HOMES.get(owner, "").split() for unit in ("", "_seconds")]
        return offered & {*([ELSEWHERE[member]] if member in ELSEWHERE else usual)}

    return [member for member in members if member not in left_out and not is_offered(member)]


class Parity(unittest.TestCase):
    members = list(public_members("".join(path.read_text() for path in (*SDK.glob("*.hpp"), *CORE))))

    def test_c_has_every_member_that_is_not_left_out_for_a_reason(self):
        self.assertEqual(lacking(self.members), [])

    def test_the_lists_here_name_only_members_that_exist(self):
        listed = {*ELSEWHERE, *(name.strip() for names in LEFT_OUT.values() for name in names.split(","))}
        self.assertEqual(listed - set(self.members), set())

    def test_a_new_call_overload_or_option_is_noticed(self):
        source = (SDK / "client.hpp").read_text()
        for old, added in (("void poll();", "void poll(int); [[nodiscard]] int ping() const noexcept;"),
                           ("struct ClientOptions {", "Duration lag = std::chrono::seconds{1}; int hue{};")):
            source = source.replace(old, old + added)
        self.assertEqual(lacking(public_members(source)),
                         ["ClientOptions::lag", "ClientOptions::hue", "Client::poll 2", "Client::ping"])
