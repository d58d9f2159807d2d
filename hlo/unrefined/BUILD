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
        "//hlo/text:write_text",
    ],
)

picohlo_library(
    name = "decoding",
    srcs = ["decoding.cc"],
    hdrs = ["decoding.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":encoding",
        "//hlo/base",
        "//hlo/text:scanner",
    ],
)
