load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "match",
    hdrs = ["match.h"],
    visibility = ["//visibility:public"],
    deps = ["//hlo/ir"],
)
