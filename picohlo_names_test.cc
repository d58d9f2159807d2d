// Artifacts and named weights through the library. testdata/exports/generate.py made the files.
#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "picohlo.h"
#include "picohlo.hpp"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

using Floats = std::vector<float>;

class NamesTest : public testing::Test {
 protected:
  // With a shift, the file is not aligned.
  std::string_view File(const std::string& name, int shift = 0) {
    const std::string bytes =
        (std::ostringstream() << std::ifstream("testdata/exports/" + name).rdbuf()).str();
    char* start = static_cast<char*>(files_.Allocate(bytes.size() + shift, 64)) + shift;
    return {static_cast<char*>(std::memcpy(start, bytes.data(), bytes.size())), bytes.size()};
  }

  std::vector<NamedArray> Arrays(const std::string& name, int shift = 0) {
    const auto arrays =
        ReadSafetensors(std::as_bytes(std::span(File(name + ".safetensors", shift))), files_);
    EXPECT_TRUE(arrays.ok()) << arrays.status().message();
    return {arrays->begin(), arrays->end()};
  }

  // The scratch is gone afterwards.
  const Program& Compiled(std::string_view text, const CompileOptions& options) {
    test::HeapArena scratch;
    const StatusOr<const Program*> program = Compile(text, options, scratch, persistent_);
    if (!program.ok()) throw std::runtime_error(program.status().message());
    const std::span<std::byte> bytes = scratch.Release();
    std::memset(bytes.data(), 0xff, bytes.size());
    return **program;
  }

  // Runs the model on its inputs, and compares each result with JAX's.
  void ExpectAnswer(const Program& program, const std::string& model, int shift = 0) {
    const auto inputs = MatchInputs(program, Arrays(model + "_inputs", shift), files_);
    ASSERT_TRUE(inputs.ok()) << inputs.status().message();
    std::vector<OutputArray> outputs;
    for (const ArrayInfo& output : program.outputs()) {
      const auto bytes = static_cast<size_t>(output.shape.byte_size());
      outputs.push_back({files_.Allocate(bytes, 8), bytes, files_.New<DimVector>()});
    }
    std::vector<std::byte> workspace(program.workspace_bytes());
    const Status status = program.Run(*inputs, outputs, workspace);
    ASSERT_TRUE(status.ok()) << status.message();
    const std::vector<NamedArray> expected = Arrays(model + "_expected");
    ASSERT_EQ(expected.size(), outputs.size());
    for (const NamedArray& array : expected) {
      const std::string name =
          array.name == "result" ? "result" : "result['" + std::string(array.name) + "']";
      const OutputArray& output = outputs[program.outputs()[0].name == name ? 0 : 1];
      EXPECT_EQ(program.outputs()[&output - outputs.data()].name, name);
      ASSERT_TRUE(*output.dims == array.dims);
      const Shape shape = Shape::View(array.type, array.dims, 0);
      for (int i = 0; i < shape.element_count(); ++i) {
        EXPECT_NEAR(Literal(shape, output.data).GetDouble(i),
                    Literal(shape, array.data).GetDouble(i), 2e-5);
      }
    }
  }

  test::HeapArena files_;
  test::HeapArena persistent_;
};

TEST_F(NamesTest, GivesTheAnswerOfFlaxAtAnyAlignmentOfTheFiles) {
  for (const int shift : {0, 1}) {
    for (const bool in_place : {false, true}) {
      const Program& program =
          Compiled(File("net.jaxexport", shift), {.named_weights = Arrays("net", shift),
                                                  .example_inputs = Arrays("net_inputs"),
                                                  .lower = {.weights_in_place = in_place}});
      ExpectAnswer(program, "net", shift);
    }
  }
}

TEST_F(NamesTest, BoundsASymbolicSizeByItsName) {
  const std::string_view artifact = File("net.jaxexport");
  const Program& program =
      Compiled(artifact, {.named_weights = Arrays("net"), .size_bounds = {{"batch", 5}}});
  EXPECT_EQ(program.inputs()[0].shape.dim(0), 5);
  ExpectAnswer(program, "net");
  EXPECT_STREQ(
      Compile(artifact, {.size_bounds = {{"b", 5}}}, files_, persistent_).status().message(),
      "no argument has a dimension of the symbolic size b");
}

TEST_F(NamesTest, OnlyAnUnusedWeightMayBeLeftOut) {
  std::vector<NamedArray> weights = Arrays("net");
  const std::vector<NamedArray> inputs = Arrays("net_inputs");
  ASSERT_EQ(std::erase_if(weights, [](const NamedArray& w) { return w.name == "params.spare"; }),
            1U);
  ExpectAnswer(
      Compiled(File("net.jaxexport"), {.named_weights = weights, .example_inputs = inputs}), "net");
  std::erase_if(weights, [](const NamedArray& w) { return w.name == "params.Dense_9.kernel"; });
  EXPECT_STREQ(Compile(File("net.jaxexport"), {.named_weights = weights}, files_, persistent_)
                   .status()
                   .message(),
               "the arrays do not match the parameters. Missing: "
               "variables['params']['Dense_9']['kernel'] bf16[8,8]");
}

std::string NamesOf(List<ArrayInfo> arrays) {
  std::string names;
  for (const ArrayInfo& array : arrays) names += std::string(array.name) + " ";
  return names;
}

TEST_F(NamesTest, InputsAndOutputsHaveTheirKeyPaths) {
  const Program& program = Compiled(File("trees.jaxexport"), {});
  EXPECT_EQ(NamesOf(program.inputs()),
            "x params['box'].inner params['box'][1] params['list'][0] params['list'][1] "
            "params['ordered']['z'] params['ordered']['a'] params['pair'].low params['pair'].high "
            "args[3] last ");
  EXPECT_EQ(NamesOf(program.outputs()), "result.low['total'] result.high[0] result.high[2] ");
}

TEST_F(NamesTest, ADonationSurvivesTheArgumentsThatAreAddedAndRemoved) {
  const float x[] = {1, 2};
  const Program& program =
      Compiled(File("tokens.jaxexport"), {.named_weights = {{"x", x, sizeof(x)}}});
  ASSERT_EQ(NamesOf(program.inputs()), "args[0] y ");
  EXPECT_EQ(program.inputs()[0].alias, -1);
  EXPECT_EQ(program.inputs()[1].alias, 0);
}

TEST_F(NamesTest, PackedWeightsMayBeUsedWhereTheyLie) {
  const std::vector<NamedArray> weights = Arrays("packed");
  ExpectAnswer(Compiled(File("packed.jaxexport"), {.named_weights = weights}), "packed");
  const Program& program = Compiled(
      File("packed.jaxexport"), {.named_weights = weights, .lower = {.weights_in_place = true}});
  ExpectAnswer(program, "packed");
  // With the caller's bytes cleared, so is the result.
  for (const NamedArray& weight : weights)
    std::memset(const_cast<void*>(weight.data), 0, weight.bytes);
  Floats y = {1, 1, 1};
  std::vector<std::byte> workspace(program.workspace_bytes());
  ASSERT_TRUE(
      program
          .Run(*MatchInputs(program, Arrays("packed_inputs"), files_), {{y.data(), 12}}, workspace)
          .ok());
  EXPECT_EQ(y, Floats(3));
}

TEST_F(NamesTest, PackedWeightsGoByPositionTooInATupleOrAsTheResult) {
  const uint8_t packed[] = {0x8f, 0x07};
  for (const char* text : {"p = (s4[3]) parameter(0)  ROOT w = get-tuple-element(p), index=0",
                           "ROOT w = s4[3] parameter(0)"}) {
    for (const bool in_place : {false, true}) {
      const Program& program =
          Compiled(text, {.weights = {{packed, 2}}, .lower = {.weights_in_place = in_place}});
      std::vector<uint8_t> elements(3);
      std::vector<std::byte> workspace(program.workspace_bytes());
      ASSERT_TRUE(program.Run({}, {{elements.data(), 3}}, workspace).ok());
      EXPECT_EQ(elements, std::vector<uint8_t>({15, 8, 7}));
    }
  }
}

TEST(ParseModuleTest, NamesWhatIsNotText) {
  using namespace std::string_literals;  // NOLINT(google-build-using-namespace)
  const std::pair<std::string, const char*> files[] = {
      {"\n\x05jit_f\x12\x04main", "serialized protocol buffer"},
      {"name: \"jit_f\"", "protocol buffer in text format"},
      {"\xff\xfeH\0l\0"s, "UTF-16"},
      {"\0H\0l\0o"s, "UTF-16"},
      {"\1\2\3", "binary data"},
      {"HloModule m ?\0"s, "1:13"}};
  for (const auto& [bytes, says] : files) {
    test::HeapArena arena;
    const std::string message = ParseModule(bytes, arena).status().message();
    EXPECT_NE(message.find(says), std::string::npos) << message;
  }
}

TEST_F(NamesTest, RefusesPositionsThatMakeNoSense) {
  const float one = 1;
  const char* text = "a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = add(a, b)";
  for (const std::vector<int>& positions : {std::vector{2}, {-1}, {0, 1}}) {
    EXPECT_EQ(
        Compile(text, {.weights = {{&one, 4}}, .weight_positions = positions}, files_, persistent_)
            .status()
            .code(),
        StatusCode::kInvalidArgument);
  }
  EXPECT_EQ(Compile(text, {.weights = {{&one, 4}}, .named_weights = {{"b", &one, 4}}}, files_,
                    persistent_)
                .status()
                .code(),
            StatusCode::kInvalidArgument);
}

TEST_F(NamesTest, AStoredFileKeepsItsNamesWhenItIsCompiledAgain) {
  const std::vector<NamedArray> net = Arrays("net", 1);
  const std::vector<NamedArray> trees = Arrays("trees");
  const std::vector<NamedArray> packed = Arrays("packed");
  const SizeBound bounds[] = {{"batch", 4}};
  const EntryPoint entries[] = {
      {"net", File("net.jaxexport"), {.named_weights = net, .size_bounds = bounds}},
      {"trees", File("trees.jaxexport"), {.named_weights = trees}},
      {"packed", File("packed.jaxexport"), {.named_weights = packed}}};
  const std::span file(static_cast<std::byte*>(files_.Allocate(1 << 20, 64)), 1 << 20);
  // No host runs an image for another CPU.
  const bool is_arm = (*Target::Named("aarch64", files_)).RunsOn(Target::Host());
  const Target other = *Target::Named(is_arm ? "x86-64-v3" : "aarch64", files_);
  test::HeapArena scratch;
  const StatusOr<size_t> bytes = CompileToFile(entries, {other}, scratch, file);
  ASSERT_TRUE(bytes.ok()) << bytes.status().message();
  for (const EntryPoint& entry : entries) {
    const auto loaded = Load(file.first(*bytes), {entry.name}, scratch, persistent_);
    ASSERT_NE(loaded->compiled_because, nullptr) << loaded.status().message();
    if (entry.name != "trees") {
      ExpectAnswer(*loaded->program, std::string(entry.name));
    } else {
      EXPECT_EQ(NamesOf(loaded->program->inputs()), "x args[3] last ");
    }
  }
}

TEST_F(NamesTest, AnyAllocationMayFailBetweenTheFilesAndAProgram) {
  for (const std::string model : {"trees", "packed", "tokens"}) {
    const std::string_view artifact = File(model + ".jaxexport");
    const std::vector<NamedArray> weights =
        model != "tokens" ? Arrays(model, 1) : std::vector<NamedArray>();
    const auto compile = [&](Arena& arena) {
      test::HeapArena persistent(1 << 16);
      const CompileOptions options = {.named_weights = weights,
                                      .lower = {.weights_in_place = model == "packed"}};
      return Status(Compile(artifact, options, arena, persistent).status().code(),
                    "compiling failed");
    };
    EXPECT_EQ(test::SweepAllocations(compile, 1 << 19).value_or(""), "") << model;
  }
  const Program& program = Compiled(File("packed.jaxexport"), {.named_weights = Arrays("packed")});
  const std::vector<NamedArray> inputs = Arrays("packed_inputs", 1);
  const auto match = [&](Arena& arena) { return MatchInputs(program, inputs, arena).status(); };
  EXPECT_EQ(test::SweepAllocations(match).value_or(""), "");
}

TEST_F(NamesTest, TheCApiStoresNamedWeightsAndRefusesMemoryThatHoldsThem) {
  const auto memory = [&](size_t bytes) {
    return picohlo_memory{files_.Allocate(bytes, 64), bytes};
  };
  const std::string_view artifact = File("net.jaxexport");
  const std::string_view weights = File("net.safetensors");
  const picohlo_size_bound bound = {"batch", 3};
  picohlo_compile_options options = {
      .struct_size = sizeof(options), .size_bounds = &bound, .size_bound_count = 1};
  // The header promises that this is enough.
  const picohlo_memory list = memory(1024 + 25 * 512);
  ASSERT_EQ(picohlo_read_safetensors(weights.data(), weights.size(), list, &options.named_weights,
                                     &options.named_weight_count)
                .code,
            PICOHLO_OK);
  EXPECT_STREQ(options.named_weights[0].name, "params.Dense_0.bias");
  EXPECT_STREQ(options.named_weights[0].type, "bf16");

  const picohlo_memory file = memory(1 << 20);
  const picohlo_program* program = nullptr;
  EXPECT_STREQ(
      picohlo_compile(artifact.data(), artifact.size(), &options, list, file, &program).message,
      "the memory to write overlaps a named array, or the list of them");
  const picohlo_entry entry = {nullptr, artifact.data(), artifact.size(), &options};
  size_t bytes = 0;
  ASSERT_STREQ(picohlo_compile_to_file(&entry, 1, nullptr, memory(4 << 20), file, &bytes).message,
               "");
  ExpectAnswer(
      **LoadImage({static_cast<std::byte*>(file.data), bytes}, AllKernels(), {}, persistent_),
      "net");
}

}  // namespace
}  // namespace picohlo
