load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library", "picohlo_test")

package(default_testonly = True)

picohlo_host_library(
    name = "programs",
    srcs = [
        "chain.cc",
        "chain.h",
        "programs.cc",
        "recipes.cc",
    ],
    hdrs = ["programs.h"],
    deps = [
        "//hlo/build:builder",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
        "//tools/testing:differential",
        "//tools/testing:random_check",
    ],
)

picohlo_binary(
    name = "sweep",
    srcs = ["sweep.cc"],
    deps = [
        ":programs",
        "//tools/testing/symbolic:programs",
    ],
)

picohlo_test(
    name = "dynamic_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":programs",
        "//tools/testing:engines",
    ],
)
