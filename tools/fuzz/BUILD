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
    # Its own branches say nothing of an input.
    copts = ["-fno-sanitize=all"],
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
        "compile": [
            ":support",
            ":text_mutator",
            "//:picohlo",
            "//hlo/shapes:verifier",
            "//hlo/sharding",
            "//hlo/stablehlo:importer",
            "//hlo/text:parser",
            "//interp/api",
            "//interp/lapack",
            "//interp/reference:evaluator",
            "//passes/refinement",
            "//tools/arrays",
        ],
        "stablehlo_bytecode": [
            ":support",
            "//hlo/stablehlo:bytecode_reader",
        ],
        "stablehlo_parser": [
            ":round_trip",
            ":text_mutator",
            "//hlo/stablehlo:importer",
        ],
        "hlo_parser": [
            ":round_trip",
            ":text_mutator",
        ],
        "load": [
            ":support",
            "//:picohlo",
            "//interp/lapack",
            "//interp/runtime:stored_file",
        ],
        "jax_export": [
            ":support",
            "//hlo/formats:file_kinds",
            "//hlo/formats:jax_export",
        ],
        "safetensors": [
            ":support",
            "//hlo/formats:safetensors",
            "@nlohmann_json//:lib",
        ],
        "npz": [
            ":support",
            "//tools/npz",
        ],
    }.items()
]
