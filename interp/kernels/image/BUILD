load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library")

picohlo_library(
    name = "image",
    srcs = [
        "layer_group.cc",
        "records.cc",
    ],
    hdrs = [
        "kernels.h",
        "layer_group.h",
    ],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/image:__pkg__",
    ],
    deps = [
        ":compute",
        "//interp/kernels/contraction",
        "//interp/kernels/loop",
        "//interp/runtime:frame",
    ],
)

picohlo_isa_library(
    name = "compute",
    srcs = [
        "depthwise.cc",
        "lines.h",
        "pool.cc",
    ],
    hdrs = ["kernels.h"],
    deps = [
        "//interp/kernels/contraction",
        "//interp/kernels/contraction:output",
        "//interp/runtime:frame",
    ],
)
