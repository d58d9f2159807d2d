load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "algebra",
    srcs = glob(["*.cc"]),
    hdrs = ["rewrites.h"],
    visibility = ["//passes:__subpackages__"],
    deps = [
        "//hlo/analysis",
        "//hlo/build:builder",
        "//hlo/match",
        "//passes/support:constants",
    ],
)
