load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "isa",
    hdrs = [
        "instruction_sets.h",
        "isa.h",
    ],
)

picohlo_library(
    name = "unaligned",
    hdrs = ["unaligned.h"],
    textual_hdrs = ["neon_extensions.h"],
    deps = [":isa"],
)

# It has the header of every instruction set, of which vec.h includes one.
picohlo_library(
    name = "vec",
    hdrs = ["vec.h"],
    textual_hdrs = glob(
        ["*.h"],
        exclude = [
            "batch.h",
            "instruction_sets.h",
            "isa.h",
            "neon_extensions.h",
            "unaligned.h",
            "vec.h",
            "vec_float.h",
        ],
    ),
    deps = [
        ":isa",
        ":unaligned",
        "//hlo/base",
        "@eigen",
    ],
)

picohlo_library(
    name = "batch",
    hdrs = [
        "batch.h",
        "widest.h",
    ],
    deps = [":vec"],
)

picohlo_library(
    name = "vec_float",
    hdrs = ["vec_float.h"],
    deps = [":vec"],
)
