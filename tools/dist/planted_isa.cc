// What no_isa_leaks.sh must reject, once this is compiled for AVX2.

// Baseline code that had its own copy of this could get this one from the linker.
[[gnu::noinline]] inline float PlantedSquare(float x) { return x * x; }

namespace picohlo::PICOHLO_ISA {

volatile float planted_seed = 3;
float planted_square = planted_seed * planted_seed;

float PlantedEntryPoint(float x) { return PlantedSquare(x) + planted_square; }

}  // namespace picohlo::PICOHLO_ISA
