load("//tools/bazel:defs.bzl", "picohlo_host_library", "picohlo_test")

package(default_testonly = True)

picohlo_host_library(
    name = "check",
    srcs = ["check.cc"],
    hdrs = ["check.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        "//:picohlo",
        "//hlo/clone",
        "//interp/lapack",
        "//interp/reference:evaluator",
        "//passes/dynamic:options",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)

picohlo_host_library(
    name = "programs",
    srcs = [
        "programs.cc",
        "recipes.cc",
        "writer.cc",
        "writer.h",
    ],
    hdrs = ["programs.h"],
    # Joining strings is slow to compile with optimisation, and is little of a test's time.
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    visibility = ["//tools/testing:__subpackages__"],
    deps = [
        ":check",
        "//tools/arrays",
    ],
)

picohlo_test(
    name = "symbolic_test",
    srcs = ["symbolic_test.cc"],
    data = glob(["modules/*"]),
    deps = [
        ":check",
        ":programs",
        "//:picohlo",
        "//hlo/clone",
        "//tools/testing:arenas",
    ],
)
