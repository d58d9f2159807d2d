load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library", "picohlo_test")

package(default_testonly = True)

picohlo_host_library(
    name = "contract",
    srcs = ["contract.cc"],
    hdrs = ["contract.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        "//interp/api",
        "//interp/api:collectives",
    ],
)

picohlo_test(
    name = "threads_test",
    srcs = ["threads_test.cc"],
    deps = [
        ":contract",
        "//:picohlo",
        "//interp/collectives:threads",
        "//interp/reference:evaluator",
        "//tools/testing:arenas",
    ],
)

picohlo_binary(
    name = "mpi_contract",
    srcs = ["mpi_contract.cc"],
    deps = [
        ":contract",
        "//interp/collectives:mpi",
    ],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "mpi_test",
    srcs = ["//tools/mpi:mpirun.sh"],
    args = [
        "4",
        "$(rootpath :mpi_contract)",
    ],
    data = [":mpi_contract"],
    tags = [
        "block-network",
        "no-sanitizer",
    ],
)
