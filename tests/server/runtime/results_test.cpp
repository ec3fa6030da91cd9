// What reaches a backend and the hook when something else has gone wrong, with real threads, sockets and files.
#include <httplib.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include <fstream>

#include <tactus/server.hpp>

#include "play.hpp"
#include "real_time.hpp"
#include "scratch_folder.hpp"
#include "tally.hpp"

namespace tactus::testing {
namespace {

struct Results : ::testing::Test {
  void SetUp() override {
    backend.Post("/results", [this](const httplib::Request& request, httplib::Response&) {
      const auto body = nlohmann::json::parse(request.body);
      const std::scoped_lock lock{mutex};
      results[body["room"]] = body;
    });
    options.result_url = "http://127.0.0.1:" + std::to_string(backend.bind_to_any_port("127.0.0.1")) + "/results";
    backend_thread = std::thread{[this] { backend.listen_after_bind(); }};
    ASSERT_TRUE(eventually([this] { return backend.is_running(); }));
  }
  void TearDown() override {
    server.reset();
    backend.stop();
    backend_thread.join();
  }

  void start(GameType game) {
    server.emplace(std::move(game), options);
    server->start();
  }
  nlohmann::json result_of(const std::string& room) {
    const std::scoped_lock lock{mutex};
    return results[room];
  }

  Script script;
  ScratchFolder folder;
  httplib::Server backend;
  std::thread backend_thread;
  std::mutex mutex;
  std::map<std::string, nlohmann::json> results;
  ServerOptions options{.listen = "127.0.0.1:0", .admin = "", .threads = 1, .max_load = 1};
  std::optional<Server> server;
};

TEST_F(Results, DoNotWaitForJobsWhichAllRunBeforeTheHookAndTheStop) {
  std::promise<void> release;
  std::atomic<int> jobs_done = 0;
  int done_at_hook = 0;
  script.step = [](Tick& tick) {
    for (std::uint32_t id = 0; id < 20; ++id) tick.start_job(id, "");
    tick.set_private_result("loot");
    tick.end_match("won");
  };
  auto game = script.type();
  game.work = [&, released = release.get_future().share()](std::string_view) {
    return released.wait(), std::to_string(++jobs_done);
  };
  options.on_room_closed = [&](const ClosedRoom&) { done_at_hook = jobs_done; };
  start(game);
  server->open_room("final");

  ASSERT_TRUE(eventually([&] { return !result_of("final").is_null(); }));
  EXPECT_EQ(result_of("final")["private_result"], "loot");
  release.set_value();
  EXPECT_FALSE(server->stop(30s).stuck);
  EXPECT_EQ(done_at_hook, 20);
}

TEST_F(Results, ArePostedForEveryRoomOfAThreadThatIsStuck) {
  std::promise<void> release;
  std::atomic<bool> is_stuck = false;
  script.step = [&, released = release.get_future().share()](Tick& tick) {
    tick.set_private_result("loot");
    if (tick.closing_in() == 0 && is_stuck.exchange(true)) released.wait();
  };
  // The thread that is left behind owns the options, so this breaks only when it has ended.
  auto alive = std::make_shared<std::promise<void>>();
  const auto ended = alive->get_future();
  options.log = [alive = std::move(alive)](const LogEntry&) {};
  options.stuck_after = 1h;
  start(script.type());
  options.log = nullptr;
  for (const auto* room : {"ended", "stuck", "neighbour"}) ASSERT_TRUE(server->open_room(room).get().ok());
  ASSERT_TRUE(server->close_room("ended").get().ok());
  ASSERT_TRUE(eventually([&] { return server->rooms().size() == 2 && server->rooms().back().tick > 0; }));
  EXPECT_EQ(server->close_room("stuck").get().status, BackendStatus::timed_out);

  EXPECT_THAT(server->stop(100ms).stuck.value_or(""), HasSubstr(R"(in room "stuck")"));
  EXPECT_EQ(result_of("ended")["reason"], "closed_by_backend");
  EXPECT_EQ(result_of("stuck")["reason"], "room_crashed");
  EXPECT_EQ(result_of("neighbour")["reason"], "server_stopped");
  EXPECT_EQ(result_of("neighbour")["private_result"], "loot");
  release.set_value();
  server.reset();
  EXPECT_EQ(ended.wait_for(30s), std::future_status::ready);
}

TEST_F(Results, GoOutWithoutARecordingWhoseDiskHangs) {
  options.record = folder.path();
  start(GameType::of<Tally>());
  ASSERT_TRUE(server->open_room("final").get().ok());
  ASSERT_TRUE(eventually([&] { return !std::filesystem::is_empty(folder.path()); }));
  // Opening a pipe to write waits for a reader.
  const auto file = std::filesystem::directory_iterator { folder.path() } -> path();
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
  std::filesystem::rename(folder.path() / "pipe", file);
  ASSERT_TRUE(server->close_room("final").get().ok());

  EXPECT_TRUE(eventually([&] { return !result_of("final").is_null(); }));
  EXPECT_EQ(result_of("final")["recording"], "");
  EXPECT_TRUE(eventually([&] { return server->metrics().value("tactus_late_recordings_total") == 1; }));
  EXPECT_GT(server->metrics().value("tactus_recording_stall_seconds"), 0);
  const std::fstream reader{file, std::ios::in | std::ios::out};
  EXPECT_FALSE(server->stop(30s).stuck);
}

TEST_F(Results, NameOnlyARecordingThatExists) {
  options.record = folder.path();
  options.record_limit_bytes = 1;
  start(GameType::of<Tally>());
  ASSERT_TRUE(server->open_room("final", "", 0s).get().ok());
  server->stop(30s);
  EXPECT_EQ(result_of("final")["recording"], "");
  EXPECT_EQ(server->metrics().value("tactus_recordings_total", "stopped"), 1);
}

TEST_F(Results, RetireTheirNamesAcrossARestartAndFreeTheFolder) {
  options.data_dir = folder.path() / "made" / "here";
  options.keys = {test_key};
  start(script.type());
  ASSERT_TRUE(server->open_room("final").get().ok());
  ASSERT_TRUE(server->close_room("final").get().ok());
  server->stop(30s);
  EXPECT_EQ(server->open_room("final").get().status, BackendStatus::draining);

  server->start();
  EXPECT_EQ(server->open_room("final").get().status, BackendStatus::already_ended);
  EXPECT_EQ(server->metrics().value("tactus_started_after_crash"), 0);
}

}  // namespace
}  // namespace tactus::testing
