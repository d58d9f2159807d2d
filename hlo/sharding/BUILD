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

picohlo_library(
    name = "mesh",
    srcs = ["mesh.cc"],
    hdrs = ["mesh.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":sharding",
        "//hlo/base",
    ],
)

picohlo_library(
    name = "sdy",
    srcs = ["sdy.cc"],
    hdrs = ["sdy.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":mesh",
        "//hlo/base",
        "//hlo/text:device_parser",
    ],
)
