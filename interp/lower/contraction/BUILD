load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

package(default_visibility = ["//interp:__subpackages__"])

picohlo_library(
    name = "rules",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "dim_orders.h",
            "work.h",
        ],
    ),
    deps = [
        ":common",
        "//hlo/analysis",
        "//hlo/ir",
        "//hlo/types",
        "//interp/kernels:sum_order",
        "//interp/kernels/contraction",
        "//interp/lower:lowering",
        "//interp/runtime:frame",
    ],
)

[picohlo_library(
    name = name,
    srcs = ["families/%s.cc" % name],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":rules",
        "//interp/kernels:families",
    ],
) for name in [
    "f32_products",
    "f64_products",
    "int8_products",
    "matmul",
    "narrow_products",
    "winograd",
]]

picohlo_library(
    name = "general_products",
    srcs = ["families/general_products.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":common",
        "//hlo/ir",
        "//hlo/types:accumulator",
        "//interp/kernels:families",
        "//interp/kernels/contraction:general",
        "//interp/lower:lowering",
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

picohlo_test(
    name = "contraction_test",
    srcs = glob(["tests/*"]),
    deps = [
        "//:picohlo",
        "//hlo/base",
        "//hlo/ir",
        "//interp/kernels/contraction",
        "//interp/lower:compiled",
        "//interp/simd:isa",
        "//tools/arrays",
        "//tools/testing:engines",
    ],
)
