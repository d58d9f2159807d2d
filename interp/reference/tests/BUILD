load("//tools/bazel:defs.bzl", "picohlo_test")

picohlo_test(
    name = "evaluator_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//hlo/ir",
        "//hlo/text:parser",
        "//hlo/types",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
