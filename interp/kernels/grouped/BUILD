load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library")

picohlo_library(
    name = "grouped",
    srcs = ["records.cc"],
    hdrs = ["kernels.h"],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/quantized:__pkg__",
    ],
    deps = [":compute"],
)

picohlo_isa_library(
    name = "compute",
    srcs = [
        "chunk_dots.h",
        "grouped_dot.cc",
    ],
    hdrs = ["kernels.h"],
    deps = [
        "//interp/kernels/contraction:output",
        "//interp/kernels/narrow:per_group",
        "//interp/runtime:frame",
    ],
)
