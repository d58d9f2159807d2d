load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "api",
    srcs = ["custom_call.cc"],
    hdrs = [
        "cancel_flag.h",
        "custom_call.h",
        "run_options.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)

picohlo_library(
    name = "collectives",
    hdrs = ["collectives.h"],
    visibility = ["//visibility:public"],
    deps = ["//hlo/base"],
)
