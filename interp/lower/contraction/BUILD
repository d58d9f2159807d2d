load("//tools/bazel:defs.bzl", "picohlo_host_library", "picohlo_library", "picohlo_test")

package(default_visibility = ["//interp:__subpackages__"])

picohlo_library(
    name = "rules",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["work.h"],
    ),
    deps = [
        ":common",
        "//hlo/analysis",
        "//hlo/analysis:epilogue",
        "//hlo/ir",
        "//hlo/ir:dequantize",
        "//hlo/types",
        "//interp/kernels/contraction",
        "//interp/lower:lowering",
        "//interp/math:sum_order",
        "//interp/runtime:frame",
        "//passes/raising:epilogues",
    ],
)

[picohlo_library(
    name = name,
    srcs = ["families/%s.cc" % name],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":rules",
        "//interp/lower/schedule",
    ],
) for name in [
    "f32_products",
    "f64_products",
    "int8_products",
    "matmul",
    "winograd",
]]

picohlo_library(
    name = "experts",
    srcs = ["families/experts.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":rules",
        "//interp/lower/schedule",
        "//passes/raising:experts",
    ],
)

picohlo_library(
    name = "general_products",
    srcs = ["families/general_products.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":common",
        "//hlo/ir",
        "//hlo/types:accumulator",
        "//interp/kernels/contraction:general",
        "//interp/lower:lowering",
        "//interp/lower/schedule",
    ],
)

picohlo_library(
    name = "common",
    hdrs = ["work.h"],
    deps = [
        "//hlo/analysis",
        "//hlo/ir",
    ],
)

picohlo_host_library(
    name = "test_modules",
    testonly = True,
    srcs = ["tests/modules.cc"],
    hdrs = ["tests/modules.h"],
    deps = [
        "//hlo/ir",
        "//tools/arrays",
    ],
)

picohlo_test(
    name = "contraction_test",
    srcs = glob(["tests/*_test.cc"]),
    deps = [
        ":test_modules",
        "//:picohlo",
        "//hlo/base",
        "//hlo/ir",
        "//interp/kernels/contraction",
        "//interp/runtime:target",
        "//interp/weights:weight_store",
        "//tools/arrays",
        "//tools/testing:compiled",
        "//tools/testing:engines",
    ],
)
