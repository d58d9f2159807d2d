load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "bounding",
    srcs = glob(
        [
            "*.cc",
            "*.h",
            "rules/*",
        ],
        exclude = [
            "*_test.cc",
            "bounding.h",
        ],
    ),
    hdrs = ["bounding.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/clone:instruction_map",
        "//hlo/dynamic:size_calls",
        "//hlo/ir",
        "//hlo/ir:linear_algebra_calls",
        "//hlo/shapes:verifier",
        "//hlo/unrefined:decoding",
        "//hlo/unrefined:encoding",
        "//interp/reference:evaluator",
        "//passes:identity_calls",
        "//passes/bounding/sizes",
        "//passes/dynamic:options",
        "//passes/dynamic/support",
        "//passes/refinement",
        "//passes/refinement:extension",
    ],
)

picohlo_test(
    name = "bounding_test",
    srcs = ["bounding_test.cc"],
    deps = [
        ":bounding",
        "//:picohlo",
        "//interp/reference:evaluator",
        "//tools/testing:arenas",
        "//tools/testing/symbolic:check",
    ],
)
