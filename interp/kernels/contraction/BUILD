load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library", "picohlo_test")

package(default_visibility = ["//interp/kernels:__subpackages__"])

picohlo_library(
    name = "rules",
    srcs = glob(["rules/*.cc"]),
    hdrs = ["tables.h"] + glob(["rules/*.h"]),
    deps = [
        ":common",
        ":compute",
        "//hlo/ir",
        "//hlo/types",
        "//interp/kernels:sum_order",
        "//interp/lower:lowering",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "general",
    srcs = glob(["general/*"]),
    deps = [
        ":common",
        "//hlo/ir",
        "//hlo/types",
        "//hlo/types:accumulator",
        "//interp/kernels:families",
        "//interp/kernels:sum_order",
        "//interp/lower:lowering",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "common",
    hdrs = [
        "dim_orders.h",
        "work.h",
    ],
    visibility = ["//interp/kernels:__subpackages__"],
    deps = ["//hlo/ir"],
)

# For other kernels that finish sums in the same way.
picohlo_library(
    name = "output",
    hdrs = [
        "compute/output.h",
        "compute/widths.h",
    ],
    deps = [
        ":compute",
        "//interp/simd:vec",
    ],
)

picohlo_isa_library(
    name = "compute",
    srcs = glob(
        ["compute/*"],
        exclude = ["compute/kernels.h"],
    ),
    hdrs = ["compute/kernels.h"],
    deps = [
        "//hlo/types",
        "//interp/kernels:sum_order",
        "//interp/runtime:frame",
        "//interp/simd:vec",
        "//interp/simd:vec_float",
    ],
)

# For the sources of other picohlo_isa_library targets.
picohlo_library(
    name = "tile",
    hdrs = ["compute/tile.h"],
    visibility = ["//interp/kernels:__subpackages__"],
    deps = [":output"],
)

picohlo_test(
    name = "contraction_test",
    srcs = glob(["tests/*"]),
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//interp/lower:compiled",
        "//interp/simd:isa",
        "//tools/arrays",
        "//tools/testing:engines",
    ],
)
