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
        "dynamic/*.cc",
        "dynamic/*.h",
        "ops/*.cc",
        "ops/*.h",
    ]),
    hdrs = ["evaluator.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/base:numbered_text",
        "//hlo/dynamic:size_calls",
        "//hlo/ir",
        "//hlo/ir:attention",
        "//hlo/ir:dequantize",
        "//hlo/ir:quantized",
        "//hlo/ir:ragged_dot",
        "//hlo/shapes:shape_inference",
        "//hlo/types",
        "//hlo/types:broadcast",
        "//interp/api",
        "//interp/api:collectives",
        "//interp/math:scalar",
        "//passes/dynamic:options",
    ],
)
