# libFuzzer targets, which need --config=fuzz. See run.sh.
load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library")

picohlo_host_library(
    name = "support",
    hdrs = ["support.h"],
    deps = ["//hlo/base"],
)

picohlo_host_library(
    name = "round_trip",
    hdrs = ["round_trip.h"],
    deps = [
        ":support",
        "//hlo/text:parser",
        "//hlo/text:printer",
    ],
)

picohlo_host_library(
    name = "text_mutator",
    srcs = ["text_mutator.cc"],
    tags = ["manual"],
    deps = [
        ":support",
        "//tools/arrays",
    ],
    alwayslink = True,
)

[
    picohlo_binary(
        name = name + "_fuzzer",
        srcs = [name + "_fuzzer.cc"],
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = deps,
    )
    for name, deps in {
        "hlo_parser": [
            ":round_trip",
            ":text_mutator",
        ],
        "npz": [
            ":support",
            "//tools/npz",
        ],
    }.items()
]
