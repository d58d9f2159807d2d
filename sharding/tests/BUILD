load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library", "picohlo_test")

package(default_testonly = True)

picohlo_host_library(
    name = "check",
    srcs = [
        "check.cc",
        "random_shardings.cc",
    ],
    hdrs = ["check.h"],
    deps = [
        "//:picohlo",
        "//hlo/clone",
        "//hlo/sharding",
        "//hlo/text:parser",
        "//interp/collectives:threads",
        "//interp/reference:evaluator",
        "//sharding:annotations",
        "//tools/testing:engine_options",
        "//tools/testing:random_check",
        "//tools/testing/generator",
    ],
)

picohlo_binary(
    name = "sweep",
    srcs = ["sweep.cc"],
    deps = [":check"],
)

picohlo_test(
    name = "sharding_test",
    srcs = [
        "modules.h",
        "partition_test.cc",
        "propagation_test.cc",
    ],
    deps = [
        ":check",
        "//:picohlo",
        "//hlo/shapes:verifier",
        "//hlo/sharding",
        "//hlo/text:parser",
        "//sharding/cost",
        "//sharding/propagation",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
