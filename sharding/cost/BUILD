load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "cost",
    srcs = ["cost.cc"],
    hdrs = ["cost.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/ir",
    ],
)
