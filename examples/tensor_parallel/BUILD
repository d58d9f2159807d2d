load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library")
load("//tools/embed:defs.bzl", "picohlo_embed")

picohlo_embed(
    name = "model",
    files = {"kModule": "block.hlo"},
)

picohlo_host_library(
    name = "block",
    srcs = ["block.cc"],
    hdrs = ["block.h"],
    deps = [
        ":model",
        "//:picohlo",
        "//hlo/base",
        "//hlo/text:parser",
        "//interp/api:collectives",
    ],
)

picohlo_binary(
    name = "threads",
    srcs = ["threads.cc"],
    deps = [
        ":block",
        "//interp/collectives:threads",
    ],
)

picohlo_binary(
    name = "mpi",
    srcs = ["mpi.cc"],
    deps = [
        ":block",
        "//interp/collectives:mpi",
    ],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "threads_test",
    size = "small",
    srcs = ["tensor_parallel_test.sh"],
    args = ["$(rootpath :threads)"],
    data = [":threads"],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "mpi_test",
    srcs = ["tensor_parallel_test.sh"],
    args = [
        "$(rootpath :threads)",
        "$(rootpath //tools/mpi:mpirun.sh)",
        "$(rootpath :mpi)",
    ],
    data = [
        ":mpi",
        ":threads",
        "//tools/mpi:mpirun.sh",
    ],
    tags = [
        "block-network",
        "no-sanitizer",
    ],
)
