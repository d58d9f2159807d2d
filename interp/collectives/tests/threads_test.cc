#include <gtest/gtest.h>

#include <barrier>
#include <chrono>
#include <thread>
#include <vector>

#include "interp/api/cancel_flag.h"
#include "interp/collectives/tests/contract.h"
#include "interp/collectives/thread_collectives.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"
#include "tools/testing/heap_arena.h"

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

TEST(ThreadCollectivesTest, EitherEngineStopsWaitingWhenItIsCancelled) {
  constexpr char kGather[] = R"(HloModule m, num_partitions=2
    ENTRY e { x = u32[] partition-id()  y = u32[1] reshape(x)
              ROOT z = u32[2] all-gather(y), dimensions={0}, channel_id=1 })";
  test::HeapArena scratch;
  test::HeapArena persistent;
  const Program* program = *Compile(kGather, {}, scratch, persistent);
  const Module* module = *ParseModule(kGather, scratch);
  std::vector<std::byte> workspace(program->workspace_bytes());
  for (const bool tiled : {true, false}) {
    ThreadCollectives partitions(2);
    const auto run = [&](int partition, const CancelFlag* cancel) {
      const RunOptions options = {.collectives = &partitions.link(partition), .cancel = cancel};
      uint32_t ids[2];
      test::HeapArena arena;
      return tiled ? program->Run({}, {{ids, 8}}, workspace, options).code()
                   : EvaluateModule(*module, {}, arena, {.run = options}).status().code();
    };
    CancelFlag cancel;
    const std::jthread timer([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      cancel.Set();
    });
    EXPECT_EQ(run(0, &cancel), StatusCode::kCancelled);
    EXPECT_EQ(run(1, nullptr), StatusCode::kAborted);
  }
}

}  // namespace
}  // namespace picohlo
