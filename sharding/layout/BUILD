load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "layout",
    srcs = ["shard_layout.cc"],
    hdrs = ["shard_layout.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)
