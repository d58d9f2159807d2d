load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "host",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    visibility = ["//interp:__subpackages__"],
    deps = [
        "//interp/api",
        "//interp/runtime:frame",
    ],
)
