load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "support",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//passes:__subpackages__"],
    deps = [
        "//hlo/build:builder",
        "//hlo/dynamic:size_calls",
        "//passes/dynamic:dimension_sizes",
    ],
)
