load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

# What the parser and the printer agree on.
picohlo_library(
    name = "syntax",
    hdrs = [
        "callee_spelling.h",
        "characters.h",
        "window_fields.h",
    ],
    visibility = ["//hlo:__subpackages__"],
    deps = ["//hlo/ir:ops"],
)

picohlo_library(
    name = "scanner",
    srcs = ["parse/scanner.cc"],
    hdrs = ["parse/scanner.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":syntax",
        "//hlo/base",
    ],
)

picohlo_library(
    name = "element_parser",
    srcs = ["parse/element_parser.cc"],
    hdrs = ["parse/element_parser.h"],
    # The assertions of fast_float would bring in stdio.
    local_defines = ["NDEBUG"],
    visibility = ["//hlo:__subpackages__"],
    deps = [
        ":scanner",
        "//hlo/types",
        "@fast_float",
    ],
)

picohlo_library(
    name = "write_text",
    hdrs = ["write_text.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/base"],
)

picohlo_library(
    name = "device_parser",
    srcs = ["parse/device_parser.cc"],
    hdrs = ["parse/device_parser.h"],
    visibility = ["//hlo:__subpackages__"],
    deps = [
        ":scanner",
        "//hlo/sharding:mesh",
    ],
)

picohlo_library(
    name = "sharding_parser",
    srcs = ["sharding_parser.cc"],
    hdrs = ["sharding_parser.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":device_parser",
        "//hlo/base",
        "//hlo/sharding",
    ],
)

picohlo_library(
    name = "parser",
    srcs = ["parser.cc"] + glob(
        ["parse/*"],
        exclude = [
            "parse/device_parser.*",
            "parse/element_parser.*",
            "parse/scanner.*",
        ],
    ),
    hdrs = ["parser.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":device_parser",
        ":element_parser",
        ":scanner",
        ":sharding_parser",
        ":syntax",
        "//hlo/base",
        "//hlo/build:builder",
        "//hlo/expand:accuracy",
        "//hlo/expand:multiply_high",
        "//hlo/ir",
        "//hlo/shapes:shape_inference",
        "//hlo/shapes:verifier",
        "//hlo/types",
    ],
)

picohlo_library(
    name = "literal_printer",
    srcs = ["literal_printer.cc"],
    hdrs = ["literal_printer.h"],
    # The assertions of Dragonbox would bring in stdio.
    local_defines = ["NDEBUG"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "@dragonbox",
    ],
)

picohlo_library(
    name = "printer",
    srcs = ["printer.cc"] + glob(["print/*"]),
    hdrs = ["printer.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":literal_printer",
        ":syntax",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/sharding",
        "//hlo/types",
    ],
)

picohlo_test(
    name = "text_test",
    srcs = glob(["tests/*"]),
    deps = [
        ":literal_printer",
        ":parser",
        ":printer",
        ":sharding_parser",
        "//hlo/build:builder",
        "//hlo/ir",
        "//hlo/sharding",
        "//interp/reference:evaluator",
        "//tools/testing:arenas",
    ],
)
