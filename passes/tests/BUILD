load("//tools/bazel:defs.bzl", "picohlo_test")

picohlo_test(
    name = "passes_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//hlo/build:builder",
        "//hlo/clone",
        "//hlo/match",
        "//hlo/shapes:verifier",
        "//hlo/text:parser",
        "//interp/reference:evaluator",
        "//passes:algebraic_simplification",
        "//passes:batch_norm_expansion",
        "//passes:bind_weights",
        "//passes:branch_simplification",
        "//passes:constant_folding",
        "//passes:cse",
        "//passes:dce",
        "//passes:inlining",
        "//passes:loop_hoisting",
        "//passes:loop_simplification",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:standard",
        "//passes:tuple_simplification",
        "//passes:weight_folding",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
