#ifndef PICOHLO_SHARDING_ALGEBRA_TESTS_FIXTURE_H_
#define PICOHLO_SHARDING_ALGEBRA_TESTS_FIXTURE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "hlo/text/sharding_parser.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

class AlgebraTest : public testing::Test {
 protected:
  const Sharding* Parse(std::string_view text) {
    const StatusOr<const Sharding*> sharding = ParseSharding(text, arena_);
    EXPECT_TRUE(sharding.ok()) << sharding.status().message();
    return sharding.ok() ? *sharding : Sharding::Unknown();
  }

  Module& ParseModule(const std::string& text) {
    const StatusOr<Module*> module = ParseHlo(arena_.CopyText(text), arena_);
    EXPECT_TRUE(module.ok()) << module.status().message();
    return **module;
  }

  static std::string Text(const Piece& piece) {
    char buffer[512];
    TextWriter out(buffer, sizeof(buffer));
    return std::string((out << piece).text());
  }
  static std::string Text(const Sharding* sharding) {
    return sharding != nullptr ? Text(*sharding) : "null";
  }

  HeapArena arena_;
};

}  // namespace picohlo::test

#endif  // PICOHLO_SHARDING_ALGEBRA_TESTS_FIXTURE_H_
