load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "exchange",
    srcs = ["exchange.cc"],
    hdrs = ["exchange.h"],
    deps = [
        "//hlo/base",
        "//hlo/ir:ops",
        "//interp/api:collectives",
    ],
)

picohlo_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        ":exchange",
        "//hlo/base",
        "//hlo/ir",
    ],
)

picohlo_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        ":exchange",
        "//interp/kernels:sum_order",
        "//interp/kernels/tile",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "family",
    srcs = ["family.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":kernels",
        ":plan",
        "//hlo/ir",
        "//hlo/types:accumulator",
        "//interp/kernels:families",
        "//interp/kernels:sum_order",
        "//interp/lower:lowering",
    ],
)

picohlo_test(
    name = "collective_test",
    srcs = ["collective_test.cc"],
    deps = [
        "//:picohlo",
        "//hlo/text:parser",
        "//interp/collectives:threads",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
        "//tools/testing:engines",
        "//tools/testing:partitions",
    ],
)
