// The code that an image imports.
#ifndef PICOHLO_INTERP_RUNTIME_KERNEL_H_
#define PICOHLO_INTERP_RUNTIME_KERNEL_H_

#include <cstdint>
#include <string_view>

#include "interp/runtime/target.h"

namespace picohlo {

class Frame;

using AnyFunction = void (*)();

// The unit of linking: a firmware that runs a stored image links only the kernels that it names.
// A kernel is one function, or several variants of it, such as the elementwise ops of one type.
struct Kernel {
  // Gives null for a variant that it lacks. It never asks the CPU. For an instruction set that this
  // library is not built for it answers as for one that it is, so that any host can lower for any
  // target. So whether a variant exists may depend on `isa` only where lowering knows the rule.
  using Finder = AnyFunction (*)(Isa isa, uint32_t variant);

  constexpr Kernel(std::string_view constant_name, Finder finder)
      : name(constant_name), find(finder) {}

  // The name of the C++ constant, so that a build can write the list that an image needs.
  std::string_view name;
  Finder find;
};

// A kernel whose variants are StepFunctions that take these parameters.
template <typename Params>
struct StepKernel : Kernel {
  using Kernel::Kernel;
  using Parameters = Params;
};

template <typename Function>
AnyFunction Erase(Function* function) {
  return reinterpret_cast<AnyFunction>(function);
}

// Makes a StepFunction of a function that takes its parameters by their type.
template <typename Params, void (*kRun)(const Params&, Frame&)>
void RunStep(const void* params, Frame& frame) {
  kRun(*static_cast<const Params*>(params), frame);
}

// The Finder of a step that has one function for every instruction set.
template <typename Params, void (*kRun)(const Params&, Frame&)>
AnyFunction FindOnlyStep(Isa /*isa*/, uint32_t variant) {
  return variant == 0 ? Erase(RunStep<Params, kRun>) : nullptr;
}

}  // namespace picohlo

// Defines a kernel that a header has declared, as in `extern const Kernel kF32MathKernel;`. It also
// needs a row in interp/kernels/catalog.h.
#define PICOHLO_DEFINE_KERNEL(name, ...) constinit decltype(name) name = {#name, __VA_ARGS__}

// The same for a StepKernel with one function, which takes its parameters by their type.
#define PICOHLO_DEFINE_STEP(name, ...) \
  PICOHLO_DEFINE_KERNEL(name, ::picohlo::FindOnlyStep<decltype(name)::Parameters, __VA_ARGS__>)

#endif  // PICOHLO_INTERP_RUNTIME_KERNEL_H_
