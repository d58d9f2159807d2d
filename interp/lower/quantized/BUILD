load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "quantized",
    srcs = [
        "describe.cc",
        "describe.h",
        "family.cc",
        "grouped.cc",
        "grouped.h",
        "memory_plan.cc",
        "memory_plan.h",
        "pack.cc",
        "pack.h",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//hlo/analysis",
        "//hlo/ir:quantized",
        "//interp/kernels/grouped",
        "//interp/kernels/quantized",
        "//interp/lower:lowering",
        "//interp/lower/contraction:common",
        "//interp/lower/narrow:packing",
        "//interp/lower/schedule",
        "//interp/math:sum_order",
        "//passes/raising:quantized",
    ],
)
