load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "clone",
    srcs = ["clone.cc"],
    hdrs = ["clone.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":instruction_map",
        "//hlo/ir",
    ],
)

picohlo_library(
    name = "instruction_map",
    hdrs = ["instruction_map.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/ir"],
)
