load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "importer",
    srcs = ["importer.cc"] + glob([
        "ops/*",
        "read/*",
    ]),
    hdrs = ["importer.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/build:builder",
        "//hlo/expand:accuracy",
        "//hlo/expand:broadcast_in_dim",
        "//hlo/expand:multiply_high",
        "//hlo/expand:special_functions",
        "//hlo/expand:term",
        "//hlo/ir",
        "//hlo/shapes:shape_inference",
        "//hlo/shapes:verifier",
        "//hlo/sharding",
        "//hlo/text:element_parser",
        "//hlo/text:scanner",
        "//hlo/text:sharding_parser",
        "//hlo/text:write_text",
        "//hlo/types",
        "//hlo/types:accumulator",
        "//hlo/unrefined:calls",
        "//hlo/unrefined:encoding",
    ],
)

picohlo_test(
    name = "importer_test",
    srcs = glob(["tests/*"]),
    deps = [
        ":importer",
        "//hlo/text:parser",
        "//hlo/text:printer",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
