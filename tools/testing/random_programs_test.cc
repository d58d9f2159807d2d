#include <set>

#include "gtest/gtest.h"
#include "tools/testing/engines.h"
#include "tools/testing/generator/generator.h"
#include "tools/testing/random_check.h"

namespace picohlo::test {
namespace {

constexpr uint64_t kPrograms = 500;

bool RunsOnOneDeviceWithStaticShapes(Opcode opcode) {
  return !Info(opcode).Has(OpInfo::kCollective) && opcode != Opcode::kDynamicReshape &&
         opcode != Opcode::kSetDimensionSize;
}

struct Coverage {
  void Add(const Module& module) {
    for (const Computation* computation : module.computations()) {
      for (const Instruction* instruction : computation->instructions()) {
        opcodes.insert(instruction->opcode());
        types.insert(instruction->type());
      }
    }
  }
  void ExpectEveryOpcode() const {
    for (int i = 0; i < kOpcodeCount; ++i) {
      const auto opcode = static_cast<Opcode>(i);
      EXPECT_EQ(opcodes.contains(opcode), RunsOnOneDeviceWithStaticShapes(opcode)) << Name(opcode);
    }
  }

  std::set<Opcode> opcodes;
  std::set<ElementType> types;
};

TEST(RandomPrograms, AgreeOnBothEnginesAndInText) {
  for (uint64_t seed = 0; seed < kPrograms; ++seed) {
    const std::optional<std::string> fault = CheckRandomProgram(seed);
    ASSERT_FALSE(fault.has_value()) << "program " << seed << ": " << *fault;
  }
}

TEST(RandomPrograms, HoldEveryOpcodeAndElementType) {
  Coverage coverage;
  for (uint64_t seed = 0; seed < kPrograms; ++seed) {
    HeapArena arena(size_t{1} << 20);
    const StatusOr<RandomProgram> program = GenerateProgram(seed, arena);
    ASSERT_TRUE(program.ok()) << program.status().message();
    coverage.Add(*program->module);
  }
  coverage.ExpectEveryOpcode();
  EXPECT_EQ(coverage.types.size(), kElementTypeCount - 1);  // All but kInvalid.
}

TEST(RandomPrograms, OfEveryOpcodeSurviveAllocationFailures) {
  Coverage coverage;
  for (uint64_t seed = 0; seed < kOpcodeCount; ++seed) {
    HeapArena arena(size_t{1} << 20);
    StatusOr<RandomProgram> program = GenerateProgram(seed, arena, ProgramSize::kOneOp);
    ASSERT_TRUE(program.ok()) << program.status().message();
    coverage.Add(*program->module);
    program->options.arena_bytes = size_t{2} << 20;
    ExpectSurvivesAllocationFailures(ModuleText(*program->module), program->options);
  }
  coverage.ExpectEveryOpcode();
}

}  // namespace
}  // namespace picohlo::test
