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
    hdrs = ["family.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":kernels",
        "//hlo/base",
        "//hlo/ir",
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
