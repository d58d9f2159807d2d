load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "calls",
    hdrs = ["calls.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/ir"],
)

picohlo_library(
    name = "encoding",
    srcs = ["encoding.cc"],
    hdrs = ["encoding.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":calls",
        "//hlo/base",
        "//hlo/build:builder",
        "//hlo/text:scanner",
        "//hlo/text:write_text",
    ],
)
