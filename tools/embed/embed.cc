// Usage: embed NAME FILE [NAME FILE]... > header.h
// Writes files as C++ constants. A .npz becomes an array of InputArray, any other a string_view.
#include <cstdio>
#include <string>

#include "tools/cli/support/failure.h"
#include "tools/cli/support/read_file.h"
#include "tools/cli/support/reserved_arena.h"
#include "tools/embed/string_literal.h"
#include "tools/npz/npz_reader.h"

namespace picohlo::cli {
namespace {

void EmbedText(const std::string& name, const std::string& path) {
  const std::string text = ReadFile(path);
  Print(Text("inline constexpr char ", name, "_text[] = ", StringLiteral(text), ";\n"));
  Print(
      Text("inline constexpr std::string_view ", name, "(", name, "_text, ", text.size(), ");\n"));
}

void EmbedArrays(const std::string& name, const std::string& path) {
  ReservedArena arena;
  NpzReader reader(*arena);
  Check(reader.Open(path), path);
  if (!reader.positional() || reader.entries().empty()) {
    throw Failure(StatusCode::kInvalidArgument, path, "it must hold arr_0, arr_1 and so on");
  }
  std::string list;
  for (const NpzEntry& entry : reader.entries()) {
    const Literal array = Check(reader.Read(entry, entry.header.shape.type()), path);
    const std::string_view bytes(reinterpret_cast<const char*>(array.data()),
                                 array.shape().byte_size());
    const std::string variable = Text(name, "_", entry.name);
    Print(
        Text("alignas(16) inline constexpr char ", variable, "[] = ", StringLiteral(bytes), ";\n"));
    list += Text("    {", variable, ", ", bytes.size(), "},  // ", entry.header.Describe(), "\n");
  }
  Print(Text("inline constexpr picohlo::InputArray ", name, "[] = {\n", list, "};\n"));
}

void Embed(List<char*> words) {
  Print("#pragma once\n#include <string_view>\n#include \"interp/api/run_options.h\"\n");
  for (int i = 0; i + 1 < words.size(); i += 2) {
    const std::string path = words[i + 1];
    (path.ends_with(".npz") ? EmbedArrays : EmbedText)(words[i], path);
  }
}

}  // namespace
}  // namespace picohlo::cli

int main(int argc, char** argv) {
  try {
    picohlo::cli::Embed({argv + 1, argc - 1});
    return 0;
  } catch (const std::exception& error) {
    picohlo::cli::PrintError(error.what());
    return 1;
  }
}
