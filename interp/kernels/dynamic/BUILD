load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    visibility = ["//interp/lower:__pkg__"],
    deps = [
        "//hlo/dynamic:numbered_text",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "family",
    srcs = ["family.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":kernels",
        "//hlo/base",
        "//hlo/dynamic:size_calls",
        "//interp/kernels:families",
        "//interp/lower:demand",
        "//interp/lower:lowering",
    ],
)
