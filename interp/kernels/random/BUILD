load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "generators",
    srcs = [
        "bit_generators.cc",
        "ciphers.h",
        "distributions.cc",
    ],
    hdrs = ["generators.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)

picohlo_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        ":generators",
        "//hlo/base",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "family",
    srcs = ["family.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":kernels",
        "//hlo/ir",
        "//interp/kernels:families",
        "//interp/lower:lowering",
    ],
)

picohlo_test(
    name = "random_test",
    srcs = ["random_test.cc"],
    deps = [
        ":generators",
        "//hlo/types",
        "//tools/testing:engines",
    ],
)
