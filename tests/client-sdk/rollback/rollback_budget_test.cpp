#include "rollback/rollback_budget.hpp"

#include <gtest/gtest.h>

namespace tactus::testing {
namespace {

using namespace std::chrono_literals;

int seconds_until_rollback_resumes(RollbackBudget& budget) {
  int seconds = 1;
  while (budget.allowance(1) == 0 && seconds < 1000) ++seconds;
  return seconds;
}

TEST(RollbackBudget, WaitsTwiceAsLongAfterEachFailureUpToAMinute) {
  RollbackBudget budget{Rate{60}, 400ms};
  for (const int expected : {2, 4, 8, 16, 32, 64, 64}) {
    budget.suspend("it threw");
    EXPECT_EQ(seconds_until_rollback_resumes(budget), expected);
  }
}

TEST(RollbackBudget, SpendsAThousandthOfItsTimeOnTryingARestoreThatIsTooSlow) {
  RollbackBudget budget{Rate{60}, 400ms};
  for (int count = 0; count < 3; ++count) budget.note_overhead(50ms);
  EXPECT_NEAR(seconds_until_rollback_resumes(budget), 150, 1);
}

}  // namespace
}  // namespace tactus::testing
