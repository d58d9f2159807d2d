load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        "//interp/kernels/collective",
        "//interp/kernels/contraction",
        "//interp/kernels/contraction:general",
        "//interp/kernels/dynamic",
        "//interp/kernels/host",
        "//interp/kernels/image",
        "//interp/kernels/indexing",
        "//interp/kernels/linalg",
        "//interp/kernels/loop",
        "//interp/kernels/random",
        "//interp/kernels/small:machine",
        "//interp/kernels/sorting",
        "//interp/kernels/tile",
        "//interp/kernels/transformer:attention",
        "//interp/kernels/transformer:gelu",
        "//interp/kernels/unranked:kernels",
        "//interp/runtime:image",
    ],
)
