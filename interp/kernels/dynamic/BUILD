load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "dynamic",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/dynamic:__pkg__",
    ],
    deps = [
        "//hlo/base",
        "//hlo/base:numbered_text",
        "//hlo/types",
        "//interp/runtime:frame",
    ],
)
