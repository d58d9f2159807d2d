load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "generators",
    srcs = [
        "bit_generators.cc",
        "ciphers.h",
        "distributions.cc",
    ],
    hdrs = ["generators.h"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)
