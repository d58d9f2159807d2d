#include "interp/plan/offsets.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace picohlo {
namespace {

using Buffers = std::vector<Lifetime>;

// Checks alignment, disjointness and both figures by replaying the steps.
void ExpectSound(const Buffers& buffers, PlanSize size) {
  std::multimap<int64_t, const Lifetime*> events;
  for (const Lifetime& buffer : buffers) {
    if (buffer.bytes == 0) continue;
    events.emplace(int64_t{2} * buffer.first_step, &buffer);
    events.emplace(int64_t{2} * buffer.last_step + 1, &buffer);
  }
  std::map<int64_t, int64_t> live;
  int64_t live_bytes = 0;
  PlanSize seen;
  for (const auto& [time, buffer] : events) {
    if (time % 2 != 0) {
      live.erase(buffer->offset);
      live_bytes -= buffer->bytes;
      continue;
    }
    const int64_t end = buffer->offset + buffer->bytes;
    ASSERT_GE(buffer->offset, 0);
    ASSERT_EQ(buffer->offset % buffer->alignment, 0);
    const auto above = live.lower_bound(buffer->offset);
    ASSERT_TRUE(above == live.end() || above->first >= end);
    ASSERT_TRUE(above == live.begin() || std::prev(above)->second <= buffer->offset);
    live[buffer->offset] = end;
    live_bytes += buffer->bytes;
    seen = {std::max(seen.bytes, end), std::max(seen.lower_bound, live_bytes)};
  }
  EXPECT_EQ(size.bytes, seen.bytes);
  EXPECT_EQ(size.lower_bound, seen.lower_bound);
}

StatusOr<PlanSize> TryPlan(Buffers& buffers, int64_t failing_allocation = -1) {
  std::vector<std::byte> bytes(1024 + 80 * buffers.size());
  Arena arena(bytes);
  arena.FailAllocation(failing_allocation);
  const StatusOr<PlanSize> size = AssignOffsets(buffers, arena);
  if (!size.ok()) return Status(size.status().code(), "");
  return size;
}

PlanSize Plan(Buffers& buffers) {
  const StatusOr<PlanSize> size = TryPlan(buffers);
  EXPECT_TRUE(size.ok());
  ExpectSound(buffers, *size);
  return *size;
}

double Excess(PlanSize size) {
  return static_cast<double>(size.bytes) / static_cast<double>(size.lower_bound) - 1;
}

Buffers RandomBuffers(unsigned seed, int count, int longest) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Buffers buffers;
  for (int i = 0; i < count; ++i) {
    const int first = below(count);
    buffers.push_back({first, first + below(longest), below(2 << below(12)), 1 << below(7)});
  }
  return buffers;
}

// Layers whose sizes drift, with scratch and skip connections.
Buffers RandomNetwork(unsigned seed, int layers) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Buffers buffers;
  int64_t unit = 4096;
  for (int step = 0; step < layers; ++step) {
    if (below(16) == 0) unit = int64_t{1024} << below(4);
    const int length = below(4) == 0 ? 2 + below(8) : 1;
    buffers.push_back({step, step + length, unit * (1 + below(6)), 64});
    if (below(3) == 0) buffers.push_back({step, step, int64_t{64} * (1 + below(32)), 64});
  }
  return buffers;
}

TEST(OffsetsTest, NeedsNothingForEmptyBuffers) {
  Buffers none;
  EXPECT_EQ(Plan(none).bytes, 0);
  Buffers empty = {{0, 3, 0, 64, 77}};
  EXPECT_EQ(Plan(empty).bytes, 0);
  EXPECT_EQ(empty[0].offset, 0);
}

TEST(OffsetsTest, SharesBytesOnlyAfterTheLastStep) {
  Buffers touching = {{0, 1, 8}, {1, 2, 8}};
  EXPECT_EQ(Plan(touching).bytes, 16);
  Buffers apart = {{0, 1, 8}, {2, 3, 8}};
  EXPECT_EQ(Plan(apart).bytes, 8);
}

TEST(OffsetsTest, RandomPlansAreSoundAndRepeatable) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Buffers buffers = RandomBuffers(seed, 1 + static_cast<int>(seed % 70), 1 << seed % 6);
    Plan(buffers);
    Buffers again = buffers;
    Plan(again);
    for (size_t i = 0; i < buffers.size(); ++i) ASSERT_EQ(buffers[i].offset, again[i].offset);
  }
}

TEST(OffsetsTest, NetworksLandNearTheBound) {
  constexpr int kNetworks = 100;
  double total = 0;
  for (unsigned seed = 0; seed < kNetworks; ++seed) {
    Buffers buffers = RandomNetwork(seed, 150);
    const double excess = Excess(Plan(buffers));
    EXPECT_LT(excess, 0.08) << seed;
    total += excess;
  }
  EXPECT_LT(total / kNetworks, 0.01);
}

TEST(OffsetsTest, PlansAVeryLongNetworkTightly) {
  Buffers buffers = RandomNetwork(1, 75'000);
  EXPECT_LT(Excess(Plan(buffers)), 0.08);
}

TEST(OffsetsTest, SweepsWhereMostLifetimesMeet) {
  Buffers buffers = RandomBuffers(2, 100'000, 30'000);
  EXPECT_LT(Excess(Plan(buffers)), 0.3);
}

TEST(OffsetsTest, RefusesSizesThatWouldOverflow) {
  Buffers buffers(3, {0, 0, INT64_MAX / 2});
  EXPECT_EQ(TryPlan(buffers).status().code(), StatusCode::kResourceExhausted);
}

TEST(OffsetsTest, RefusesMalformedBuffers) {
  for (const Lifetime buffer : Buffers{{1, 0, 8}, {0, 0, -1}, {0, 0, 8, 0}, {0, 0, 8, 3}}) {
    Buffers buffers = {buffer};
    EXPECT_EQ(TryPlan(buffers).status().code(), StatusCode::kInternal);
  }
}

TEST(OffsetsTest, ReportsEachFailedAllocation) {
  for (Buffers buffers : {RandomNetwork(3, 20), RandomBuffers(4, 4000, 4000)}) {
    int64_t failing = 0;
    while (TryPlan(buffers, failing).status().code() == StatusCode::kResourceExhausted) ++failing;
    EXPECT_GT(failing, 0);
    EXPECT_TRUE(TryPlan(buffers, failing).ok());
  }
}

}  // namespace
}  // namespace picohlo
