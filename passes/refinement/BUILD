load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "refinement",
    srcs = [
        "dynamic_ops.cc",
        "extension.h",
        "refinement.cc",
        "site.cc",
        "site.h",
    ],
    hdrs = ["refinement.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/base:numbered_text",
        "//hlo/build:builder",
        "//hlo/expand:broadcast_in_dim",
        "//hlo/ir",
        "//hlo/shapes:verifier",
        "//hlo/text:scanner",
        "//hlo/text:write_text",
        "//hlo/types:broadcast",
        "//hlo/unrefined:decoding",
        "//hlo/unrefined:encoding",
        "//interp/reference:evaluator",
        "//passes:identity_calls",
        "//passes/support:dead_code",
    ],
)

picohlo_library(
    name = "assert_values",
    srcs = ["assert_values.cc"],
    hdrs = ["assert_values.h"],
    visibility = ["//:__pkg__"],
    deps = [
        ":refinement",
        "//hlo/build:builder",
        "//hlo/dynamic:size_calls",
        "//hlo/text:write_text",
    ],
)

# For bounding, which works inside refinement.
picohlo_library(
    name = "extension",
    hdrs = [
        "extension.h",
        "site.h",
    ],
    visibility = ["//passes/bounding:__subpackages__"],
    deps = [":refinement"],
)

picohlo_test(
    name = "refinement_test",
    srcs = ["refinement_test.cc"],
    deps = [
        ":refinement",
        "//:picohlo",
        "//hlo/text:printer",
        "//interp/reference:evaluator",
        "//interp/weights:weight_store",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
