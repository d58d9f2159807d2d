load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library", "picohlo_test")

package(default_testonly = True)

picohlo_host_library(
    name = "numerics",
    srcs = glob(
        [
            "*.cc",
            "recipes/*.cc",
        ],
        exclude = [
            "*_test.cc",
            "sweep.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    deps = [
        "//:picohlo",
        "//hlo/ir",
        "//hlo/text:parser",
        "//hlo/types",
        "//interp/api:collectives",
        "//interp/collectives:threads",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)

picohlo_binary(
    name = "sweep",
    srcs = ["sweep.cc"],
    deps = [":numerics"],
)

picohlo_test(
    name = "numerics_test",
    size = "large",
    srcs = [
        "bounds_test.cc",
        "numerics_test.cc",
    ],
    deps = [":numerics"],
)
