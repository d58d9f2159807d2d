load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "dynamic",
    srcs = [
        "demand.cc",
        "demand.h",
        "family.cc",
        "mask_in_place.cc",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//hlo/analysis",
        "//hlo/analysis:call_graph",
        "//hlo/base",
        "//hlo/clone:instruction_map",
        "//hlo/dynamic:size_calls",
        "//hlo/ir",
        "//hlo/ir:attention",
        "//interp/kernels/dynamic",
        "//interp/lower:lowering",
        "//interp/lower/schedule",
    ],
)

picohlo_test(
    name = "demand_test",
    srcs = ["demand_test.cc"],
    deps = [
        "//tools/testing:compiled",
        "//tools/testing:engines",
    ],
)
