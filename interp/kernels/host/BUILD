load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        "//interp/api",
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
        "//hlo/ir",
        "//interp/kernels:families",
        "//interp/lower:lowering",
    ],
)

picohlo_test(
    name = "host_test",
    srcs = ["host_test.cc"],
    deps = [
        "//:picohlo",
        "//tools/testing:engines",
    ],
)
