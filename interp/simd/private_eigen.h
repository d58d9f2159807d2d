// Eigen's packet primitives, `half` and `bfloat16`, in a namespace of this instruction set's own so
// that the linker never merges the copies. The rest of <Eigen/Core> is slow to compile.
#ifndef PICOHLO_INTERP_SIMD_PRIVATE_EIGEN_H_
#define PICOHLO_INTERP_SIMD_PRIVATE_EIGEN_H_

#include "interp/simd/unaligned.h"

#define PICOHLO_EIGEN_NAMESPACE_OF(isa) picohlo_eigen_##isa
#define PICOHLO_EIGEN_NAMESPACE(isa) PICOHLO_EIGEN_NAMESPACE_OF(isa)
// NOLINTNEXTLINE(readability-identifier-naming)
#define Eigen PICOHLO_EIGEN_NAMESPACE(PICOHLO_ISA)
#define EIGEN_NO_DEBUG
#define EIGEN_NO_IO

// These are not self-contained: the order is that of <Eigen/Core>.
// clang-format off
#include <Eigen/src/Core/util/DisableStupidWarnings.h>
#include <Eigen/src/Core/util/Macros.h>
#include <Eigen/src/Core/util/ConfigureVectorization.h>
#include <array>
#include <climits>
#include <complex>
#include <cstring>
#include <limits>
#include <Eigen/src/Core/util/Constants.h>
#include <Eigen/src/Core/util/Meta.h>
#include <Eigen/src/Core/util/ForwardDeclarations.h>
#include <Eigen/src/Core/util/StaticAssert.h>
#include <Eigen/src/Core/util/XprHelper.h>
#include <Eigen/src/Core/NumTraits.h>
#include <Eigen/src/Core/MathFunctions.h>
#include <Eigen/src/Core/GenericPacketMath.h>
#include <Eigen/src/Core/arch/Default/Half.h>
#include <Eigen/src/Core/arch/Default/BFloat16.h>
#include <Eigen/src/Core/arch/Default/GenericPacketMathFunctionsFwd.h>
#include <Eigen/src/Core/util/ReenableStupidWarnings.h>
// clang-format on

// These are Eigen's internal headers, and which of its primitives are exact was checked for 3.4.
static_assert(EIGEN_WORLD_VERSION == 3 && EIGEN_MAJOR_VERSION == 4, "picohlo needs Eigen 3.4");

#endif  // PICOHLO_INTERP_SIMD_PRIVATE_EIGEN_H_
