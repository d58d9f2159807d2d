#ifndef PICOHLO_PASSES_DYNAMIC_TESTS_MODULES_H_
#define PICOHLO_PASSES_DYNAMIC_TESTS_MODULES_H_

#include <string>

namespace picohlo::test {

// The text of a module whose entry has this body, after `callees` and the f32 reducers and
// comparators `sum`, `max`, `last`, `ge` and `lt`. A line `x = f32[3<=5,4]` is the next parameter,
// with a size that no pass can see through; if it is f32, its padding is NaN. `zero`, `lowest`
// and the s32 `i0` to `i9` are there to use.
std::string DynamicModule(const std::string& body, const std::string& callees = "");

}  // namespace picohlo::test

#endif  // PICOHLO_PASSES_DYNAMIC_TESTS_MODULES_H_
