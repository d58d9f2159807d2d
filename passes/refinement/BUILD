load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "refinement",
    srcs = [
        "dynamic_ops.cc",
        "refinement.cc",
        "site.cc",
    ],
    hdrs = [
        "extension.h",
        "refinement.h",
        "site.h",
    ],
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
        "//hlo/unrefined:encoding",
        "//interp/reference:evaluator",
        "//passes/support:dead_code",
    ],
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
