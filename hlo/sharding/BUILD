load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "sharding",
    srcs = [
        "sharding.cc",
        "sharding_text.cc",
    ],
    hdrs = ["sharding.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)
