load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "loop",
    srcs = [
        "apply.cc",
        "control.cc",
        "loop.cc",
        "movement.cc",
    ],
    hdrs = [
        "apply.h",
        "control.h",
        "loop.h",
        "movement.h",
    ],
    visibility = ["//interp:__subpackages__"],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "//interp/kernels/tile",
        "//interp/runtime:frame",
    ],
)
