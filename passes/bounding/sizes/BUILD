load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "sizes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//passes/bounding:__subpackages__"],
    deps = [
        "//hlo/base",
        "//hlo/build:builder",
        "//passes/dynamic/support",
    ],
)
