#include "results/letter_queue.hpp"

#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <set>

#include "play.hpp"
#include "scratch_folder.hpp"

namespace tactus::testing {
namespace {

// No file can grow while it exists.
class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit none{0, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &none);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }

 private:
  rlimit before_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

struct Letters : ::testing::Test {
  // As after a kill.
  void restart(bool with_folder = true) {
    queue.reset();
    folder.reset();
    if (with_folder) folder.emplace(scratch.path(), 3, log, now);
    queue.emplace(PostKind::result, with_folder ? &*folder : nullptr, log);
  }

  void add(const std::string& id, bool is_draft = false) {
    queue->add({PostKind::result, id, "room", "body " + id}, now, is_draft);
  }

  // Gives the bodies that were sent.
  std::vector<std::string> exchange(const std::function<long(const Letter&)>& status_for) {
    std::vector<std::string> bodies;
    for (const auto* letter : queue->take_due(now)) {
      bodies.push_back(letter->body);
      queue->answer(letter->id, {status_for(*letter)}, now);
    }
    return bodies;
  }
  std::vector<std::string> exchange(long status) {
    return exchange([=](const Letter&) { return status; });
  }

  void pass(Duration span) { now = {now.time + span, now.wall + span}; }
  [[nodiscard]] std::ptrdiff_t logged(const char* text) const {
    return std::ranges::count_if(lines, [&](const std::string& line) { return line.find(text) != std::string::npos; });
  }
  [[nodiscard]] std::string why_no_start() try {
    const DataFolder second{scratch.path(), 3, log, now};
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }

  ScratchFolder scratch;
  Moment now;
  std::vector<std::string> lines;
  RateLimitedLog::Sink sink = [this](const LogEntry& entry) { lines.push_back(entry.text()); };
  RateLimitedLog log{sink};
  std::optional<DataFolder> folder;
  std::optional<LetterQueue> queue;
};

TEST_F(Letters, AreStoredBeforeTheFirstAttemptAndSentAgainAfterAKill) {
  restart();
  add("a");
  add("b");
  EXPECT_EQ(queue->take_due(now).size(), 2U);
  EXPECT_EQ(logged("result stored"), 2);
  queue->answer("a", {200}, now);
  exchange(200);

  restart();
  EXPECT_TRUE(folder->follows_crash());
  EXPECT_THAT(exchange(200), ElementsAre("body b"));
  exchange(200);
  restart();
  EXPECT_THAT(exchange(200), ElementsAre());
}

TEST_F(Letters, HaveOneBodyWhereverAKillFalls) {
  restart();
  add("early", /*is_draft=*/true);
  add("late", /*is_draft=*/true);
  EXPECT_THAT(exchange(200), ElementsAre());
  queue->fix({PostKind::result, "late", "room", "with its recording"});
  EXPECT_THAT(exchange(500), ElementsAre("with its recording"));
  restart();
  EXPECT_THAT(exchange(200), ElementsAre("body early", "with its recording"));
}

TEST_F(Letters, ThatTheBackendFailsOnHoldUpNoOtherAndBackOff) {
  restart();
  for (int id = 0; id < 100; ++id) add("bad " + std::to_string(id));
  std::size_t attempts = 0;
  for (int round = 0; round < 6000; ++round, pass(100ms)) attempts += exchange(500).size();
  EXPECT_THAT(attempts / 100, ::testing::AllOf(::testing::Gt(40U), ::testing::Lt(60U)));
  EXPECT_EQ(logged("posting a result failed"), 1);

  pass(1min);
  add("good");
  EXPECT_EQ(exchange(200).at(0), "body good");
  EXPECT_EQ(queue->status().oldest_made, 0);
}

TEST_F(Letters, WithoutAFolderAreLoggedWholeAfterAMinuteOrAtTheStop) {
  restart(/*with_folder=*/false);
  add("old");
  for (int round = 0; round < 630; ++round, pass(100ms)) exchange(0);
  EXPECT_EQ(logged("result not delivered body=\"body old\""), 1);

  for (std::size_t id = 0; id < LetterQueue::max_in_memory + 10; ++id) add(std::to_string(id));
  exchange(503);
  EXPECT_EQ(logged("too many are waiting"), 10);
  queue->close(now);
  EXPECT_EQ(logged("not delivered"), LetterQueue::max_in_memory + 11);
}

TEST_F(Letters, BeyondWhatMemoryHoldsWaitInTheFolder) {
  restart();
  exchange(200);
  const auto count = 2 * LetterQueue::max_in_memory;
  for (std::size_t id = 0; id < count; ++id) add(std::to_string(id));
  exchange(503);
  EXPECT_EQ(queue->status().waiting, count);

  std::multiset<std::string> delivered;
  for (int round = 0; round < 1000 && !queue->empty(); ++round, pass(100ms)) {
    for (auto& body : exchange(200)) delivered.insert(std::move(body));
  }
  EXPECT_EQ(delivered.size(), count);
  EXPECT_EQ(std::set(delivered.begin(), delivered.end()).size(), count);
}

TEST_F(Letters, ThatKeepFailingTakeTurnsWhenMemoryIsFullOfThem) {
  const auto status_for = [](const Letter& letter) { return letter.id.starts_with("good") ? 200 : 500; };
  restart();
  for (std::size_t id = 0; id < LetterQueue::max_in_memory + 500; ++id) add(std::to_string(id));
  add("good, and last in the folder");
  exchange(500);
  restart();
  for (int round = 0; round < 150; ++round, pass(100ms)) exchange(status_for);
  EXPECT_EQ(queue->status().delivered, 1U);

  add("good, and new");
  for (int round = 0; round < 100; ++round) exchange(status_for);
  EXPECT_EQ(queue->status().delivered, 2U);
  for (int round = 0; round < 1000 && !queue->empty(); ++round, pass(100ms)) exchange(200);
  EXPECT_EQ(queue->status().delivered, LetterQueue::max_in_memory + 502);
}

TEST_F(Letters, ThatAreRefusedAreTriedOnceAtEachStartForAWeek) {
  restart();
  add("a");
  for (const auto wait : {0h, 24h, 7 * 24h}) {
    pass(wait);
    EXPECT_THAT(exchange(403), ElementsAre("body a"));
    pass(1h);
    EXPECT_THAT(exchange(403), ElementsAre());
    restart();
  }
  EXPECT_THAT(exchange(200), ElementsAre());
  EXPECT_EQ(logged("not delivered body=\"body a\" error=\"status 403\""), 3);
}

TEST_F(Letters, GoOutOnAFullDiskAndAreStoredOnceThereIsSpace) {
  std::vector<std::string> sent;
  {
    const FullDisk full;
    restart();
    add("a");
    sent = exchange(500);
  }
  EXPECT_THAT(sent, ElementsAre("body a"));
  EXPECT_EQ(logged("result stored"), 0);
  EXPECT_GT(folder->errors(), 0U);

  pass(2s);
  exchange(500);
  restart();
  EXPECT_THAT(exchange(200), ElementsAre("body a"));
}

TEST_F(Letters, KeepTheirStoredBodyIfTheFixedOneCannotBeWritten) {
  restart();
  add("a", /*is_draft=*/true);
  exchange(200);
  queue->fix({PostKind::result, "a", "room", "with its recording"});
  const auto sent = (FullDisk{}, exchange(500));
  EXPECT_THAT(sent, ElementsAre("body a"));
}

TEST_F(Letters, OfADamagedStoreAreSetAsideAndNotErased) {
  std::filesystem::create_directories(scratch.path());
  std::ofstream{scratch.path() / "tactus.db"} << std::string(8192, 'x');
  restart();
  EXPECT_EQ(folder->errors(), 1U);
  EXPECT_EQ(logged("damaged store set aside"), 1);
  EXPECT_EQ(std::filesystem::file_size(scratch.path() / "damaged-0.db"), 8192U);
  add("a");
  exchange(500);
  EXPECT_EQ(logged("result stored"), 1);
}

TEST_F(Letters, AreNeverLostSilentlyWhateverIsDamaged) {
  const auto damage_after_a_kill = [this](const std::function<void(const std::filesystem::path&)>& damage) {
    const ScratchFolder copy;
    restart();
    add("a");
    exchange(500);
    std::filesystem::copy(scratch.path(), copy.path());
    restart(/*with_folder=*/false);
    std::filesystem::remove_all(scratch.path());
    std::filesystem::rename(copy.path(), scratch.path());
    damage(scratch.path() / "tactus.db");
    pass(1s);
    restart();
    const auto sent = exchange(200).size();
    exchange(200);
    return std::pair{sent, folder->errors()};
  };
  const std::pair<std::size_t, std::uint64_t> delivered{1, 0};
  const std::pair<std::size_t, std::uint64_t> noticed{0, 1};
  EXPECT_EQ(damage_after_a_kill([](const auto& file) { std::fstream{file.string() + "-wal"}.seekp(100) << "xxxx"; }),
            delivered);
  EXPECT_EQ(damage_after_a_kill([](const auto& file) { std::filesystem::resize_file(file, 0); }), noticed);
  EXPECT_EQ(damage_after_a_kill([](const auto& file) { std::filesystem::remove(file); }), noticed);
  EXPECT_EQ(damage_after_a_kill([](const auto& file) { Database{file}.run("DROP TABLE outbox"); }), noticed);
  EXPECT_EQ(damage_after_a_kill([](const auto& file) { Database{file}.run("UPDATE outbox SET body = 'b'"); }), noticed);
}

TEST_F(Letters, NeedAFolderThatIsFreeAndOfAKnownFormat) {
  restart();
  EXPECT_THAT(why_no_start(), ::testing::AllOf(HasSubstr(scratch.path().string()), HasSubstr("another server")));
  restart(/*with_folder=*/false);
  Database{scratch.path() / "tactus.db"}.run("PRAGMA user_version = 2");
  EXPECT_THAT(why_no_start(), HasSubstr("it has format 2"));
}

TEST_F(Letters, RetireTheLatestNames) {
  restart();
  for (const auto* name : {"a", "b", "'); DROP TABLE outbox; --", "d"}) queue->retire(name);
  exchange(200);
  restart();
  EXPECT_THAT(folder->retired_names(), ElementsAre("b", "'); DROP TABLE outbox; --", "d"));
}

TEST_F(Letters, OfTheFirstFormatOpen) {
  std::filesystem::copy(TACTUS_FIXTURES "/data-folder-1", scratch.path());
  restart();
  EXPECT_THAT(exchange(200), ElementsAre(HasSubstr(R"("room":"final")")));
  EXPECT_THAT(folder->retired_names(), ElementsAre("final"));
}

}  // namespace
}  // namespace tactus::testing
