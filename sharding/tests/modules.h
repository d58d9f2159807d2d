// HLO text that the tests share.
#ifndef PICOHLO_SHARDING_TESTS_MODULES_H_
#define PICOHLO_SHARDING_TESTS_MODULES_H_

#include <string>

namespace picohlo::test {

// An entry with this body, and the computations that it calls.
inline std::string ModuleWithEntry(const std::string& body) {
  const std::string pair = " { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = ";
  std::string text = "HloModule test\nsum" + pair + "f32[] add(a, b) }\n";
  const auto add_if_named = [&](const std::string& name, const std::string& definition) {
    if (body.find("=" + name) != std::string::npos) text += name + definition + "\n";
  };
  add_if_named("narrow_sum",
               " { a = bf16[] parameter(0) b = bf16[] parameter(1) ROOT c = bf16[] add(a, b) }");
  add_if_named("ge", pair + "pred[] compare(a, b), direction=GE }");
  add_if_named("gt", pair + "pred[] compare(a, b), direction=GT }");
  add_if_named("sum_and_max", R"( {
      a = f32[] parameter(0) b = f32[] parameter(1) c = f32[] parameter(2) d = f32[] parameter(3)
      s = f32[] add(a, c) m = f32[] maximum(b, d)
      ROOT t = (f32[], f32[]) tuple(s, m) })");
  add_if_named("is_small", R"( {
      state = f32[5] parameter(0) zero = f32[] constant(0) limit = f32[] constant(30)
      total = f32[] reduce(state, zero), dimensions={0}, to_apply=sum
      ROOT less = pred[] compare(total, limit), direction=LT })");
  add_if_named("grow", R"( {
      old = f32[5] parameter(0) step = f32[5] iota(), iota_dimension=0
      ROOT grown = f32[5] add(old, step) })");
  return text + "ENTRY main {\n" + body + "\n}\n";
}

inline constexpr const char* kSumOfHalves = R"(
    x = f32[4,4] parameter(0)
    top = f32[2,4] slice(x), slice={[0:2], [0:4]}
    bottom = f32[2,4] slice(x), slice={[2:4], [0:4]}
    ROOT y = f32[2,4] add(top, bottom))";

}  // namespace picohlo::test

#endif  // PICOHLO_SHARDING_TESTS_MODULES_H_
