#include <gtest/gtest.h>

#include <barrier>

#include "interp/api/cancel_flag.h"
#include "interp/collectives/tests/contract.h"
#include "interp/collectives/thread_collectives.h"

namespace picohlo {
namespace {

TEST(ThreadCollectivesTest, KeepsTheContract) {
  ThreadCollectives partitions(test::kContractPartitions);
  std::barrier all(test::kContractPartitions);
  const Status status = partitions.Run([&](Collectives& link) {
    EXPECT_EQ(test::CheckContract(link, [&] { all.arrive_and_wait(); }), "")
        << "on partition " << link.partition();
    return OkStatus();
  });
  EXPECT_TRUE(status.ok());
}

TEST(ThreadCollectivesTest, NobodyWaitsForAPartitionThatHasReturned) {
  ThreadCollectives partitions(3);
  for (const bool fails : {true, false}) {
    const Status status = partitions.Run([&](Collectives& link) {
      if (link.partition() == 2) {
        return fails ? Status(StatusCode::kNotFound, "no weights") : OkStatus();
      }
      EXPECT_FALSE(link.Agree(test::Swap(link, {2}, 8)).ok());
      return link.Agree(OkStatus());
    });
    EXPECT_EQ(status.code(), fails ? StatusCode::kNotFound : StatusCode::kFailedPrecondition);
  }
  EXPECT_TRUE(partitions.Run([](Collectives& link) { return link.Agree(OkStatus()); }).ok());
}

TEST(ThreadCollectivesTest, APartitionMayReturnWhileItsCancelledRunsAreUnsettled) {
  ThreadCollectives partitions(2);
  CancelFlag cancel;
  cancel.Set();
  std::barrier both(2);
  const Status status = partitions.Run([&](Collectives& link) {
    Status last;
    for (int run = 0; run < 3 && link.partition() == 0; ++run) {
      link.Watch(&cancel);
      last = link.Agree(test::Swap(link, {1}, 8));
    }
    both.arrive_and_wait();
    return last;
  });
  EXPECT_EQ(status.code(), StatusCode::kCancelled);
  EXPECT_TRUE(partitions.Run([](Collectives& link) { return link.Agree(OkStatus()); }).ok());
}

}  // namespace
}  // namespace picohlo
