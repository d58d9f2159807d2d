# Ops that the IR does not have, written with those that it has.

load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "term",
    srcs = ["term.cc"],
    hdrs = ["term.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/build:builder"],
)

picohlo_library(
    name = "accuracy",
    srcs = ["accuracy.cc"],
    hdrs = ["accuracy.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/build:builder"],
)

picohlo_library(
    name = "broadcast_in_dim",
    srcs = ["broadcast_in_dim.cc"],
    hdrs = ["broadcast_in_dim.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/build:builder"],
)

picohlo_library(
    name = "multiply_high",
    srcs = ["multiply_high.cc"],
    hdrs = ["multiply_high.h"],
    visibility = ["//tools/bazel:project"],
    deps = [":term"],
)

picohlo_library(
    name = "ragged_dot",
    srcs = ["ragged_dot.cc"],
    hdrs = ["ragged_dot.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        "//hlo/build:builder",
        "//hlo/ir:ragged_dot",
    ],
)

picohlo_library(
    name = "special_functions",
    srcs = ["special_functions.cc"],
    hdrs = ["special_functions.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":term",
    ],
)
