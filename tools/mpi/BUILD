exports_files(
    ["mpirun.sh"],
    visibility = ["//tools/bazel:project"],
)
