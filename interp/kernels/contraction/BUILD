load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library", "picohlo_test")

package(default_visibility = ["//interp/kernels:__pkg__"])

picohlo_library(
    name = "rules",
    srcs = glob(["rules/*.cc"]),
    hdrs = ["tables.h"] + glob(["rules/*.h"]),
    deps = [
        ":common",
        ":compute",
        "//hlo/ir",
        "//hlo/types",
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
        "//interp/kernels:families",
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
    deps = ["//hlo/ir"],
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
        "//interp/kernels/simd:vec",
        "//interp/runtime:frame",
    ],
)

picohlo_test(
    name = "contraction_test",
    srcs = glob(["tests/*"]),
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//tools/arrays",
        "//tools/testing:engines",
    ],
)
