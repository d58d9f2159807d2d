exports_files(
    ["ops.md"],
    visibility = ["//tools/docs:__pkg__"],
)
