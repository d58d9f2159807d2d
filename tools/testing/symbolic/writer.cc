#include "tools/testing/symbolic/writer.h"

#include <algorithm>
#include <utility>

namespace picohlo::test::symbolic {
namespace {

constexpr const char* kInt = "tensor<i32>";

std::string Joined(const std::vector<Named>& values, std::string Named::*part) {
  std::string text;
  for (const Named& value : values) text += (text.empty() ? "" : ", ") + value.*part;
  return text;
}

}  // namespace

int64_t Size::least() const { return std::ranges::min(in_run); }
int64_t Size::most() const { return std::ranges::max(in_run); }

std::string TypeOf(const Sizes& sizes, const std::string& element) {
  std::string type = "tensor<";
  for (const Size& size : sizes)
    type += size.is_symbolic ? "?x" : std::to_string(size.most()) + "x";
  return type + element + ">";
}

std::string Join(const std::vector<int64_t>& numbers) {
  std::string text;
  for (const int64_t number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return text;
}

Named Writer::Op(const std::string& name, const std::vector<Named>& operands,
                 const std::string& type, const std::string& rest) {
  Named result = {NewName(), type};
  text += result.name + " = \"stablehlo." + name + "\"(" + Joined(operands, &Named::name) + ") " +
          rest + " : (" + Joined(operands, &Named::type) + ") -> " + type + "\n";
  return result;
}

Array Writer::ArrayOp(const std::string& name, const std::vector<Named>& operands,
                      const Sizes& sizes, const std::string& rest) {
  return {Op(name, operands, TypeOf(sizes), rest), sizes};
}

std::string Writer::Region(
    const std::vector<std::string>& argument_types,
    const std::function<std::vector<Named>(const std::vector<Named>&)>& body) {
  const std::string outer = std::exchange(text, "{\n");
  std::vector<Named> arguments;
  for (const std::string& type : argument_types) {
    text += arguments.empty() ? "^bb0(" : ", ";
    arguments.push_back({NewName(), type});
    text += arguments.back().name + ": " + type;
  }
  if (!arguments.empty()) text += "):\n";
  const std::vector<Named> results = body(arguments);
  text += "stablehlo.return " + Joined(results, &Named::name) + " : " +
          Joined(results, &Named::type) + "\n}";
  return std::exchange(text, outer);
}

std::string Writer::Reducer(const std::string& op) {
  const std::string type = TypeOf({});
  return "(" + Region({type, type}, [&](const auto& x) { return std::vector{Op(op, x, type)}; }) +
         ")";
}

Named Writer::Float(const std::string& value) {
  return Op("constant", {}, TypeOf({}), "{value = dense<" + value + "> : tensor<f32>}");
}

Named Writer::Compare(const Named& x, const std::string& direction, const Named& y) {
  return Op("compare", {x, y}, x.type.substr(0, x.type.size() - 4) + "i1>",
            "{comparison_direction = #stablehlo<comparison_direction " + direction + ">}");
}

Size Writer::Int(int64_t value) {
  return {Op("constant", {}, kInt, "{value = dense<" + std::to_string(value) + "> : tensor<i32>}"),
          std::vector<int64_t>(runs_, value)};
}

Size Writer::Calculate(const std::string& op, const Size& x, const Size& y) {
  Size result = {Op(op, {x.value, y.value}, kInt), {}, x.is_symbolic || y.is_symbolic};
  for (int run = 0; run < runs_; ++run) {
    const int64_t a = x.in_run[run];
    const int64_t b = y.in_run[run];
    result.in_run.push_back(op == "add"        ? a + b
                            : op == "subtract" ? a - b
                            : op == "multiply" ? a * b
                            : op == "minimum"  ? std::min(a, b)
                                               : std::max(a, b));
  }
  return result;
}

Size Writer::Over(const Size& x, int64_t divisor) {
  const Named by = Int(divisor).value;
  const Named quotient = Op("divide", {x.value, by}, kInt);
  const Named sign = Op("sign", {x.value}, kInt);
  const Named differ = Compare(sign, "NE", Op("sign", {by}, kInt));
  const Named rest = Op("remainder", {x.value, by}, kInt);
  const Named rounds = Op("and", {differ, Compare(rest, "NE", Int(0).value)}, differ.type);
  Size result = x;
  result.value =
      Op("select", {rounds, Op("subtract", {quotient, Int(1).value}, kInt), quotient}, kInt);
  for (int64_t& value : result.in_run) value = value / divisor - (value % divisor < 0 ? 1 : 0);
  return result;
}

Named Writer::Vector(const std::vector<Named>& scalars) {
  std::vector<Named> parts;
  parts.reserve(scalars.size());
  for (const Named& scalar : scalars) parts.push_back(Op("reshape", {scalar}, "tensor<1xi32>"));
  return Op("concatenate", parts, "tensor<" + std::to_string(parts.size()) + "xi32>",
            "{dimension = 0 : i64}");
}

Named Writer::Vector(const Sizes& sizes) {
  std::vector<Named> scalars;
  for (const Size& size : sizes) scalars.push_back(size.value);
  return Vector(scalars);
}

Named Writer::Splat(const Named& scalar, const Sizes& sizes, const std::string& element) {
  return Op("dynamic_broadcast_in_dim", {scalar, Vector(sizes)}, TypeOf(sizes, element),
            "{broadcast_dimensions = array<i64>}");
}

Named Writer::Iota(const Sizes& sizes, int dimension, const std::string& element) {
  return Op("dynamic_iota", {Vector(sizes)}, TypeOf(sizes, element),
            "{iota_dimension = " + std::to_string(dimension) + " : i64}");
}

}  // namespace picohlo::test::symbolic
