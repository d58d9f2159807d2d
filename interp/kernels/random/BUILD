load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "random",
    srcs = [
        "bit_generators.cc",
        "ciphers.h",
        "distributions.cc",
        "kernels.cc",
    ],
    hdrs = [
        "generators.h",
        "kernels.h",
    ],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/random:__pkg__",
    ],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "//interp/runtime:frame",
    ],
)
