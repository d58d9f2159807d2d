load("//tools/bazel:defs.bzl", "picohlo_test")

picohlo_test(
    name = "dynamic_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//:picohlo",
        "//hlo/dynamic:size_calls",
        "//hlo/shapes:verifier",
        "//hlo/text:parser",
        "//passes:dce",
        "//passes:tuple_simplification",
        "//passes/dynamic:bind_sizes",
        "//passes/dynamic:dimension_inference",
        "//passes/dynamic:dimension_simplifier",
        "//passes/dynamic:padder",
        "//passes/dynamic:tensorflow_idioms",
        "//tools/testing:arenas",
        "//tools/testing:engines",
    ],
)
