load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "frame",
    srcs = [
        "frame.cc",
        "prefix.cc",
    ],
    hdrs = [
        "frame.h",
        "prefix.h",
    ],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        "//hlo/base",
        "//interp/api",
        "//interp/api:collectives",
    ],
)

picohlo_library(
    name = "overlap",
    hdrs = ["overlap.h"],
    visibility = ["//:__pkg__"],
)

picohlo_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":frame",
        ":overlap",
        "//hlo/types:broadcast",
        "//hlo/types:stray_bits",
        "//interp/api:collectives",
    ],
)
