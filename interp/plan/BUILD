load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "offsets",
    srcs = [
        "offsets.cc",
        "sweep.cc",
        "timeline.cc",
        "timeline.h",
    ],
    hdrs = ["offsets.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = ["//hlo/base"],
)

picohlo_test(
    name = "offsets_test",
    srcs = ["offsets_test.cc"],
    deps = [":offsets"],
)
