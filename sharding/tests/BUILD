load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library")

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
