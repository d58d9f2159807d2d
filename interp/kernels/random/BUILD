load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library")

picohlo_isa_library(
    name = "rounds_isa",
    srcs = ["rounds_isa.cc"],
    hdrs = [
        "ciphers.h",
        "rounds.h",
    ],
    deps = [
        "//interp/runtime:frame",
        "//interp/simd:batch",
    ],
)

picohlo_library(
    name = "random",
    srcs = [
        "bit_generators.cc",
        "distributions.cc",
        "kernels.cc",
    ],
    hdrs = [
        "ciphers.h",
        "generators.h",
        "kernels.h",
        "rounds.h",
    ],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/random:__pkg__",
    ],
    deps = [
        ":rounds_isa",
        "//hlo/base",
        "//hlo/types",
        "//interp/runtime:frame",
    ],
)
