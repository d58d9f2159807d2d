load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "sharding",
    hdrs = ["sharding.h"],
    visibility = ["//tools/bazel:project"],
)
