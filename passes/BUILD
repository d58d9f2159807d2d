load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "pass",
    hdrs = ["pass.h"],
    deps = ["//hlo/ir"],
)

picohlo_library(
    name = "standard",
    srcs = ["standard.cc"],
    hdrs = ["standard.h"],
    deps = [
        ":batch_norm_expansion",
        ":cse",
        ":dce",
        ":inlining",
        ":pass",
        ":tuple_simplification",
    ],
)

picohlo_library(
    name = "bind_weights",
    srcs = ["bind_weights.cc"],
    hdrs = ["bind_weights.h"],
    deps = [
        "//hlo/ir",
    ],
)

picohlo_library(
    name = "batch_norm_expansion",
    srcs = ["batch_norm_expansion.cc"],
    hdrs = ["batch_norm_expansion.h"],
    deps = [
        ":pass",
        "//passes/support:rewriter",
    ],
)

picohlo_library(
    name = "cse",
    srcs = ["cse.cc"],
    hdrs = ["cse.h"],
    deps = [
        ":pass",
        "//passes/support:constants",
    ],
)

picohlo_library(
    name = "dce",
    srcs = ["dce.cc"],
    hdrs = ["dce.h"],
    deps = [
        ":pass",
        "//passes/support:dead_code",
    ],
)

picohlo_library(
    name = "inlining",
    srcs = ["inlining.cc"],
    hdrs = ["inlining.h"],
    deps = [
        ":pass",
        "//hlo/clone",
    ],
)

picohlo_library(
    name = "tuple_simplification",
    srcs = ["tuple_simplification.cc"],
    hdrs = ["tuple_simplification.h"],
    deps = [
        ":pass",
        "//passes/support:rewriter",
    ],
)
