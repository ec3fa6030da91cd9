#include <prometheus/counter.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <tactus/prometheus.hpp>

#include "play.hpp"
#include "real_time.hpp"

namespace tactus::testing {
namespace {

TEST(AnEmbedder, ScrapesTheServersMetricsBesideItsOwnForAsLongAsTheServerLasts) {
  const auto registry = std::make_shared<prometheus::Registry>();
  prometheus::BuildCounter().Name("shop_sales_total").Help("Sales.").Register(*registry).Add({}).Increment();
  const Script script;
  std::optional<Server> server{std::in_place, script.type(), ServerOptions{.listen = "127.0.0.1:0", .admin = ""}};
  const std::vector<std::shared_ptr<prometheus::Collectable>> registered{registry, prometheus_collectable(*server)};
  const auto scrape = [&] {
    std::string text;
    for (const auto& one : registered) text += prometheus::TextSerializer{}.Serialize(one->Collect());
    return text;
  };
  EXPECT_THAT(scrape(), HasSubstr("\ntactus_clients 0\n"));

  server->start();
  Client client{{.server = server->address(), .connect_timeout = 30s}};
  EXPECT_TRUE(eventually([&] { return client.poll(), scrape().find("\ntactus_clients 1\n") != std::string::npos; }));

  server.reset();
  EXPECT_THAT(scrape(), ::testing::EndsWith("\nshop_sales_total 1\n"));
}

}  // namespace
}  // namespace tactus::testing
