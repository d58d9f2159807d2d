#include <algorithm>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

constexpr char kBackwards[] = "backwards";

StatusOr<size_t> PrepareBackwards(const CustomCallSite& site, void*, Arena&) {
  return static_cast<size_t>(site.operands[0].byte_size());
}

// Gives its two operands in the other order, one of them by way of the scratch.
Status RunBackwards(const CustomCallSite& site, List<const void*> operands, List<void*> results,
                    std::span<std::byte> scratch, void*) {
  const auto copy = [](const void* from, int64_t bytes, void* to) {
    std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
  };
  copy(operands[1], site.operands[1].byte_size(), results[0]);
  copy(operands[0], site.operands[0].byte_size(), scratch.data());
  copy(scratch.data(), site.operands[0].byte_size(), results[1]);
  return OkStatus();
}

constexpr CustomCall kCustomCalls[] = {{kBackwards, PrepareBackwards, RunBackwards}};

}  // namespace

List<CustomCall> CustomCalls() { return kCustomCalls; }

void CallCustom(Scope& s, Opcode opcode) {
  Instruction* operands[] = {s.Any(), s.Any()};
  s.Keep(s.b.Op(s.b.TupleShape({operands[1]->shape(), operands[0]->shape()}), opcode, operands,
                {attr::kCustomCallTarget(kBackwards)}));
}

void Rng(Scope& s, Opcode opcode) {
  const ElementType type = s.AnyType(Info(opcode).type_kinds);
  const bool normal = IsFloat(type) && s.random.OneIn(2);
  const Shape shape = s.b.ArrayShape(type, s.AnyDims());
  s.Keep(s.b.Op(shape, opcode, {s.Small(type, {}), s.Small(type, {})},
                {attr::kDistribution(normal ? Distribution::kNormal : Distribution::kUniform)}));
}

void RngState(Scope& s, Opcode opcode) {
  s.Keep(s.b.Op(opcode, {}, {attr::kDelta(s.random.Choose<int64_t>({1, -1, 4096, INT64_MAX}))}));
}

void RngBitGenerator(Scope& s, Opcode opcode) {
  const auto algorithm = static_cast<RngAlgorithm>(s.random.Between(0, 2));
  const int64_t words = algorithm == RngAlgorithm::kThreeFry ? 2 : s.random.Between(2, 3);
  Instruction* state = s.Get(ElementType::kU64, {words});
  const ElementType type = s.AnyType(kIntegers);
  const Shape shape = s.b.TupleShape({state->shape(), s.b.ArrayShape(type, s.AnyDims())});
  s.Keep(s.b.Op(shape, opcode, {state}, {attr::kAlgorithm(algorithm)}));
}

void Infeed(Scope& s, Opcode opcode) {
  Shape data = s.Any()->shape();
  if (s.random.OneIn(2)) data = s.b.TupleShape({data, s.Any()->shape()});
  Instruction* fed = s.b.Op(s.b.TupleShape({data, Shape::Token()}), opcode, {s.token()});
  s.token() = s.b.Element(fed, 1);
  s.Keep(s.b.Element(fed, 0));
}

void Outfeed(Scope& s, Opcode opcode) {
  Instruction* data = s.random.OneIn(2) ? s.Any() : s.b.Tuple({s.Any(), s.Any()});
  s.token() = s.b.Op(opcode, {data, s.token()});
}

void AddDependency(Scope& s, Opcode opcode) {
  s.Keep(s.b.Op(opcode, {s.Any(), s.b.Op(Opcode::kAfterAll, {s.token()})}));
}

void DeviceId(Scope& s, Opcode opcode) {
  s.Keep(s.b.Op(Shape::Scalar(ElementType::kU32), opcode, {}));
}

}  // namespace picohlo::test::generator
