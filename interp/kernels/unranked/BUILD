load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "kernels",
    srcs = [
        "dispatch.cc",
        "minimum_broadcast.cc",
    ],
    hdrs = [
        "dispatch.h",
        "minimum_broadcast.h",
    ],
    visibility = ["//interp:__subpackages__"],
    deps = [
        "//hlo/types:broadcast",
        "//interp/kernels/loop",
        "//interp/runtime:frame",
    ],
)
