load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    # The speed of an interpreter is in its dispatch, which optimising for size would merge.
    copts = ["-O2"],
    textual_hdrs = ["ops.inc"],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/small:__pkg__",
    ],
    deps = [
        "//interp/kernels/tile",
        "//interp/runtime:frame",
    ],
)
