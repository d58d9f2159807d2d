load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "collective",
    srcs = [
        "family.cc",
        "plan.cc",
        "plan.h",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/types:accumulator",
        "//interp/kernels/collective",
        "//interp/lower:lowering",
        "//interp/lower/schedule",
        "//interp/lower/tile:select",
        "//interp/math:sum_order",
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
