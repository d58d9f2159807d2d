load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "evaluator",
    srcs = [
        "evaluator.cc",
        "interpreter.cc",
        "interpreter.h",
        "value_pool.cc",
        "value_pool.h",
    ] + glob([
        "ops/*.cc",
        "ops/*.h",
    ]),
    hdrs = ["evaluator.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//hlo/types",
        "//interp/api",
        "//interp/kernels/random:generators",
        "//interp/math:scalar",
    ],
)
