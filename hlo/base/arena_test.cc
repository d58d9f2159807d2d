#include "hlo/base/arena.h"

#include <cstring>
#include <string>

#include "gtest/gtest.h"
#include "hlo/base/poison.h"

namespace picohlo {
namespace {

class ArenaTest : public testing::Test {
 protected:
  alignas(64) std::byte bytes_[4096] = {};
  Arena arena_{bytes_};
};

TEST_F(ArenaTest, AlignsAtBothEnds) {
  TempArena temp(arena_);
  for (size_t alignment = 1; alignment <= 128; alignment *= 2) {
    for (Arena* arena : {&arena_, static_cast<Arena*>(&temp)}) {
      void* memory = arena->Allocate(3, alignment);
      ASSERT_NE(memory, nullptr);
      EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % alignment, 0);
    }
  }
  EXPECT_NE(arena_.Allocate(0, 1), nullptr);
}

TEST_F(ArenaTest, GivesItsLastByteAndNoMore) {
  EXPECT_NE(arena_.Allocate(arena_.free_bytes() - kGuardBytes, 1), nullptr);
  EXPECT_TRUE(arena_.status().ok());
  EXPECT_EQ(arena_.Allocate(1, 1), nullptr);
  EXPECT_EQ(arena_.status().message(), "arena exhausted: 4096 bytes given, at least " +
                                           std::to_string(4097 + kGuardBytes) + " needed");
}

TEST_F(ArenaTest, RunningOutIsStickyAndHidesLaterErrors) {
  {
    TempArena temp(arena_);
    EXPECT_EQ(temp.Allocate(5000, 1), nullptr);
  }
  EXPECT_EQ(arena_.New<int>(), nullptr);
  EXPECT_TRUE(arena_.CopyText("a").empty());
  EXPECT_TRUE(arena_.Copy<int>({1}).empty());
  EXPECT_EQ(InvalidArgument(arena_, "a symptom").code(), StatusCode::kResourceExhausted);
}

TEST_F(ArenaTest, SizesDoNotWrap) {
  for (const int64_t count : {int64_t{-1}, int64_t{1} << 61, int64_t{1} << 29}) {
    std::byte bytes[1024];
    Arena arena(bytes);
    EXPECT_EQ(arena.AllocateArray<int64_t>(count), nullptr) << count;
  }
}

TEST_F(ArenaTest, OneTooSmallForAMessageStillReports) {
  std::byte few[8];
  for (const size_t size : {0, 8}) {
    Arena arena({few, size});
    EXPECT_EQ(arena.Allocate(0, 1), nullptr);
    EXPECT_STREQ(arena.status().message(), "arena exhausted: it is too small for any work");
  }
}

TEST_F(ArenaTest, FailsTheChosenAllocation) {
  arena_.FailAllocation(1);
  EXPECT_NE(arena_.New<int>(), nullptr);
  EXPECT_EQ(arena_.New<int>(), nullptr);
  EXPECT_EQ(arena_.allocation_count(), 2);
}

TEST_F(ArenaTest, AScopeReturnsItsOwnBytesButNotItsParents) {
  const size_t before = arena_.used_bytes();
  std::string_view lasting;
  Status error;
  {
    TempArena temp(arena_);
    temp.Allocate(1000, 1);
    lasting = arena_.CopyText("lasting");
    error = InvalidArgument(temp, "number ", 7);
  }
  EXPECT_EQ(arena_.used_bytes(), before + kGuardBytes + lasting.size());
  EXPECT_GE(arena_.peak_bytes(), before + 1000);
  arena_.NewArray<char>(2000, 'x');
  EXPECT_EQ(lasting, "lasting");
  EXPECT_STREQ(error.message(), "number 7");
}

TEST_F(ArenaTest, WhatAnOuterScopeAllocatesOutlivesInnerOnes) {
  const size_t before = arena_.used_bytes();
  {
    TempArena outer(arena_);
    std::string_view kept;
    {
      TempArena middle(static_cast<Arena&>(outer));
      middle.Allocate(100, 1);
      TempArena inner(static_cast<Arena&>(middle));
      kept = outer.CopyText("kept");
      inner.Allocate(1000, 1);
    }
    EXPECT_LT(arena_.used_bytes(), before + 1000);
    outer.NewArray<char>(2000, 'x');
    EXPECT_EQ(kept, "kept");
  }
  EXPECT_EQ(arena_.used_bytes(), before);
}

TEST_F(ArenaTest, ReleaseGivesAllTheBytes) {
  arena_.Allocate(5000, 1);
  const std::span<std::byte> released = arena_.Release();
  EXPECT_EQ(released.data(), bytes_);
  ASSERT_EQ(released.size(), sizeof(bytes_));
  std::memset(released.data(), 1, released.size());
  EXPECT_TRUE(arena_.status().ok());
  EXPECT_EQ(arena_.used_bytes(), kMessageBytes);
}

#ifdef PICOHLO_ASAN
TEST_F(ArenaTest, PoisonsAllButWhatIsAllocated) {
  char* lasting = arena_.NewArray<char>(8);
  arena_.NewArray<char>(8);
  char* temporary = nullptr;
  {
    TempArena temp(arena_);
    temp.NewArray<char>(8);
    temporary = temp.NewArray<char>(5);
    EXPECT_EQ(__asan_region_is_poisoned(temporary, 5), nullptr);
    EXPECT_TRUE(__asan_address_is_poisoned(temporary - 1));
    EXPECT_TRUE(__asan_address_is_poisoned(temporary + 5));
  }
  EXPECT_TRUE(__asan_address_is_poisoned(temporary));
  EXPECT_EQ(__asan_region_is_poisoned(lasting, 8), nullptr);
  EXPECT_TRUE(__asan_address_is_poisoned(lasting - 1));
  EXPECT_TRUE(__asan_address_is_poisoned(lasting + 8));
}

TEST_F(ArenaTest, LeavesNoPoisonBehind) {
  alignas(8) std::byte bytes[1024];
  { const Arena arena(bytes); }
  EXPECT_EQ(__asan_region_is_poisoned(bytes, sizeof(bytes)), nullptr);
}
#endif

}  // namespace
}  // namespace picohlo
