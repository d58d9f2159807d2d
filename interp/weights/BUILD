load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "weight_store",
    srcs = ["weight_store.cc"],
    hdrs = ["weight_store.h"],
    visibility = ["//visibility:public"],
    deps = ["//hlo/base"],
)
