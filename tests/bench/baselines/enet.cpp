// The swarm workload as one would write it in a weekend: ENet with its defaults and no encryption, and a full protobuf
// snapshot each tick, serialised once a room. One loop serves all rooms.
#include <enet/enet.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fstream>
#include <new>
#include <numbers>
#include <random>
#include <vector>

#include "common.hpp"
#include "swarm.pb.h"

namespace baseline {
namespace {

using namespace std::chrono_literals;

constexpr int warmup_ticks = 3 * hertz;
constexpr std::size_t wanderers = 30;
constexpr std::size_t entities = 100;
constexpr int heading_levels = 4096;
constexpr float world_metres = 200;
constexpr float step_seconds = 1.F / hertz;
constexpr float pi = std::numbers::pi_v<float>;
constexpr float tau = 2 * pi;

// Written by the bots and read by the server, in memory that their processes share.
struct Arrivals {
  std::atomic<std::size_t> bytes = 0;
  std::atomic<std::size_t> snapshots = 0;
  std::atomic<int> decoded_entities = 0;
};

// From the end of the warm-up.
struct Measurement {
  nanoseconds cpu{};
  std::size_t inputs = 0;
  std::vector<nanoseconds> tick_starts;
};

float uniform(float low, float high) {
  static std::mt19937 random{1};
  return std::uniform_real_distribution{low, high}(random);
}

struct Body {
  void advance() {
    x += speed * step_seconds * std::cos(heading);
    y += speed * step_seconds * std::sin(heading);
  }

  void walk() {
    advance();
    x = std::clamp(x, 0.F, world_metres);
    y = std::clamp(y, 0.F, world_metres);
  }

  void wander() {
    timer -= step_seconds;
    if (timer <= 0) {
      timer = uniform(0.5F, 2);
      speed = uniform(1, 6);
      turn = uniform(-2, 2);
    }
    heading += turn * step_seconds;
    advance();
    if (x < 0 || x > world_metres) {
      x = x < 0 ? -x : 2 * world_metres - x;
      heading = pi - heading;
    }
    if (y < 0 || y > world_metres) {
      y = y < 0 ? -y : 2 * world_metres - y;
      heading = -heading;
    }
  }

  float x = uniform(0, world_metres);
  float y = uniform(0, world_metres);
  float heading = uniform(0, tau);
  float speed = 6;
  float turn = 0;
  float timer = 0;
  ENetPeer* peer = nullptr;
};

// The players come first, then the wanderers. The rest stand still.
using Room = std::array<Body, entities>;

struct Bot {
  ENetHost* host = nullptr;
  ENetPeer* peer = nullptr;
  float timer = 0;
  swarm::Input input;
};

ENetHost* loopback_host(std::size_t peers) {
  const ENetAddress address{ENET_HOST_TO_NET_32(INADDR_LOOPBACK), 0};
  ENetHost* host = enet_host_create(&address, peers, 1, 0, 0);
  require(host != nullptr, "enet_host_create");
  return host;
}

ENetPacket* pack(const google::protobuf::MessageLite& message) {
  ENetPacket* packet = enet_packet_create(nullptr, message.ByteSizeLong(), ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
  message.SerializeWithCachedSizesToArray(packet->data);
  return packet;
}

bool unpack(const ENetPacket& packet, google::protobuf::MessageLite& message) {
  return message.ParseFromArray(packet.data, static_cast<int>(packet.dataLength));
}

// Returns how many inputs there were.
std::size_t receive(ENetHost* host, std::vector<Room>& rooms) {
  std::size_t inputs = 0;
  swarm::Input input;
  for (ENetEvent event{}; enet_host_service(host, &event, 0) > 0;) {
    Body& player = rooms[event.peer->incomingPeerID / room_size][event.peer->incomingPeerID % room_size];
    player.peer = event.type == ENET_EVENT_TYPE_DISCONNECT ? nullptr : event.peer;
    if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
    if (unpack(*event.packet, input)) {
      player.heading = static_cast<float>(input.direction()) * tau / heading_levels;
      ++inputs;
    }
    enet_packet_destroy(event.packet);
  }
  return inputs;
}

void step_and_send(Room& room, int tick, swarm::Snapshot& snapshot) {
  const auto rounded = [](float value) { return static_cast<std::uint32_t>(std::lround(value)); };
  snapshot.Clear();
  snapshot.set_tick(static_cast<std::uint32_t>(tick));
  for (std::uint32_t id = 0; id < entities; ++id) {
    Body& body = room[id];
    if (id < room_size) {
      body.walk();
    } else if (id < room_size + wanderers) {
      body.wander();
    }
    swarm::Entity& entity = *snapshot.add_entities();
    entity.set_id(id);
    entity.set_x(rounded(body.x * 100));
    entity.set_y(rounded(body.y * 100));
    entity.set_heading(rounded(body.heading / tau * heading_levels) % heading_levels);
  }
  ENetPacket* packet = pack(snapshot);
  for (std::size_t id = 0; id < room_size; ++id) {
    if (room[id].peer) enet_peer_send(room[id].peer, 0, packet);
  }
  if (packet->referenceCount == 0) enet_packet_destroy(packet);
}

void steer(Bot& bot) {
  bot.timer -= step_seconds;
  if (bot.timer <= 0) {
    bot.timer = uniform(0.2F, 1);
    bot.input.set_direction(static_cast<std::uint32_t>(uniform(0, heading_levels - 1)));
  }
  if (bot.peer->state == ENET_PEER_STATE_CONNECTED) enet_peer_send(bot.peer, 0, pack(bot.input));
}

// Groups of ten bots are spread over the tick. Only the first bot decodes, so that one CPU can play them all.
void run_bots(std::size_t count, int ticks, nanoseconds start, ENetAddress server, Arrivals& arrivals) {
  std::vector<Bot> bots(count);
  for (Bot& bot : bots) {
    bot.host = loopback_host(1);
    bot.peer = enet_host_connect(bot.host, &server, 1, 0);
  }
  swarm::Snapshot snapshot;
  for (int tick = 0; tick < ticks; ++tick) {
    for (std::size_t id = 0; id < count; ++id) {
      if (id % room_size == 0) sleep_until(start + tick * period + (id + room_size / 2) * period / count);
      steer(bots[id]);
      for (ENetEvent event{}; enet_host_service(bots[id].host, &event, 0) > 0;) {
        if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
        arrivals.bytes += event.packet->dataLength;
        ++arrivals.snapshots;
        if (id == 0 && unpack(*event.packet, snapshot)) arrivals.decoded_entities = snapshot.entities_size();
        enet_packet_destroy(event.packet);
      }
    }
  }
}

Measurement run_server(ENetHost* host, std::vector<Room>& rooms, int ticks, nanoseconds start, Arrivals& arrivals) {
  swarm::Snapshot snapshot;
  Measurement measured;
  nanoseconds cpu_before{};
  for (int tick = 0;; ++tick) {
    sleep_until(start + tick * period);
    if (tick == warmup_ticks) {
      cpu_before = cpu_time();
      arrivals.bytes = arrivals.snapshots = measured.inputs = 0;
    }
    if (tick >= warmup_ticks) measured.tick_starts.push_back(now());
    if (tick == ticks) break;
    measured.inputs += receive(host, rooms);
    for (Room& room : rooms) step_and_send(room, tick, snapshot);
    enet_host_flush(host);
  }
  measured.cpu = cpu_time() - cpu_before;
  return measured;
}

double resident_mebibytes() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> total_pages >> resident_pages;
  return resident_pages * getpagesize() / (1 << 20);
}

void print(Load load, const Measurement& measured, const Arrivals& arrivals) {
  const auto& starts = measured.tick_starts;
  std::vector<nanoseconds> intervals;
  for (std::size_t i = 1; i < starts.size(); ++i) intervals.push_back(starts[i] - starts[i - 1]);
  std::ranges::sort(intervals);
  const double seconds = in<std::ratio<1>>(starts.back() - starts.front());
  const double client_seconds = static_cast<double>(load.clients) * seconds;
  const auto rate = [&](std::size_t count) { return static_cast<double>(count) / client_seconds; };
  std::printf(R"({"name":"enet-protobuf","clients":%zu,"seconds":%d,"cpu_us_per_client_tick":%.2f,)"
              R"("down_bytes_per_client_s":%.0f,"send_hz":%.2f,"input_hz":%.2f,"tick_hz":%.2f,)"
              R"("tick_interval_ms_p99":%.2f,"tick_interval_ms_max":%.2f,"rss_mib":%.1f,"entities_decoded":%d})"
              "\n",
              load.clients, load.seconds, in<std::micro>(measured.cpu) / client_seconds / hertz, rate(arrivals.bytes),
              rate(arrivals.snapshots), rate(measured.inputs), static_cast<double>(intervals.size()) / seconds,
              in<std::milli>(quantile(intervals, 0.99)), in<std::milli>(intervals.back()), resident_mebibytes(),
              arrivals.decoded_entities.load());
}

void run(Load load) {
  require(enet_initialize() == 0, "enet_initialize");
  void* shared = mmap(nullptr, sizeof(Arrivals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(shared != MAP_FAILED, "mmap");
  Arrivals& arrivals = *new (shared) Arrivals;
  ENetHost* host = loopback_host(load.clients);
  const int ticks = warmup_ticks + load.seconds * hertz;
  const nanoseconds start = now() + 200ms;

  const pid_t child = fork_clients();
  if (child == 0) return run_bots(load.clients, ticks, start, host->address, arrivals);
  std::vector<Room> rooms(load.clients / room_size);
  const Measurement measured = run_server(host, rooms, ticks, start, arrivals);
  waitpid(child, nullptr, 0);
  print(load, measured, arrivals);
}

}  // namespace
}  // namespace baseline

int main(int argc, char** argv) try {
  const auto load = argc == 3 ? baseline::parse_load(argv[1], argv[2]) : std::nullopt;
  if (!load) {
    std::fputs("usage: enet CLIENTS SECONDS   (CLIENTS: 10, 20, ... 1000)\n", stderr);
    return 2;
  }
  baseline::run(*load);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "enet: %s\n", error.what());
  return 1;
}
