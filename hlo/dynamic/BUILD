load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "size_calls",
    hdrs = ["size_calls.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/ir"],
)
