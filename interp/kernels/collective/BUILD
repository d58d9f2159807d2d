load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "collective",
    srcs = [
        "exchange.cc",
        "kernels.cc",
    ],
    hdrs = [
        "exchange.h",
        "kernels.h",
    ],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/collective:__pkg__",
    ],
    deps = [
        "//hlo/base",
        "//interp/api:collectives",
        "//interp/kernels/tile",
        "//interp/math:sum_order",
        "//interp/runtime:frame",
    ],
)
