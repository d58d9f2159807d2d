// `picohlo compile`, and the commands that take its files.
#include <string>

#include "tools/cli/tests/command_fixture.h"

namespace picohlo {
namespace {

class StoredTest : public CommandTest {
 protected:
  Literal Ones(Dims dims) {
    return {*Shape::Array(arena_, ElementType::kF32, dims),
            arena_.NewArray<float>(Product(dims), 1)};
  }

  void Flip(const std::string& name, size_t position) const {
    std::string bytes = Read(name);
    bytes[position] ^= 1;
    std::ofstream(Path(name)) << bytes;
  }

  const std::string compile_digits_ = std::string("compile ") + kDigits + "--output digits.phlo ";
  const std::string inputs_ = " --inputs digits/inputs.npz";
};

TEST_F(StoredTest, AFileGivesTheBitsOfItsModule) {
  Output(std::string("run ") + kDigits + "--output want.npz" + inputs_);
  for (const std::string flags : {"", "--strip", "--threads 2", "--target cortex-m4",
                                  "--target aarch64", "--target x86-64-v3"}) {
    EXPECT_EQ(Output(compile_digits_ + flags), "");
    Output("run digits.phlo --verify-weights --threads 2 --output got.npz" + inputs_);
    EXPECT_TRUE(Read("got.npz") == Read("want.npz")) << flags;
  }
  EXPECT_TRUE(Has(Output("run /dev/stdin" + inputs_ + " <" + Path("digits.phlo")), "[6 6 6 2 5"));
}

TEST_F(StoredTest, SaysWhenItCompilesAgainAndWhenItCannot) {
#ifdef __aarch64__
  const std::string foreign = "--target x86-64";
#else
  const std::string foreign = "--target aarch64";
#endif
  Output(compile_digits_ + foreign);
  EXPECT_TRUE(Has(Picohlo("run digits.phlo" + inputs_).error,
                  "compiled from its source, because the image is for a"));
  Output(compile_digits_ + foreign + " --strip");
  EXPECT_TRUE(Has(Error("run digits.phlo" + inputs_), "the file is stripped"));
  EXPECT_TRUE(Has(Output("plan digits.phlo"), "workspace_bytes"));
  Output(compile_digits_);
  EXPECT_EQ(Picohlo("run digits.phlo" + inputs_).error, "");
}

TEST_F(StoredTest, PlanGivesADevicesSizes) {
  const std::string planned = Output(std::string("plan --json --target cortex-m4 ") + kDigits);
  Output(compile_digits_ + "--target cortex-m4 --strip");
  const std::string stored = Output("plan --json digits.phlo");
  EXPECT_EQ(JsonNumber(planned, "file_bytes"), Read("digits.phlo").size());
  for (const char* figure : {"file_bytes", "program_bytes", "workspace_bytes"}) {
    EXPECT_GT(JsonNumber(planned, figure), 0);
    EXPECT_EQ(JsonNumber(planned, figure), JsonNumber(stored, figure));
  }
  EXPECT_TRUE(Has(planned, "32-bit scalar"));
  EXPECT_TRUE(Has(planned, "\"flops\""));
  EXPECT_EQ(Picohlo(std::string("plan --target z80 ") + kDigits).status, 2);
}

TEST_F(StoredTest, BenchTimesLoadingAndNeedsNamesToProfile) {
  Output(compile_digits_);
  const std::string report = Output("bench digits.phlo --seconds 0 --json");
  EXPECT_GT(JsonNumber(report, "run_us"), 0);
  EXPECT_LT(JsonNumber(report, "program_bytes"), 2048);
  Output(compile_digits_ + "--strip");
  EXPECT_TRUE(Has(Error("bench digits.phlo --seconds 0 --profile"), "without --strip"));
}

TEST_F(StoredTest, EntriesAreChosenAndInputsBoundByName) {
  Write("negate.hlo", "ENTRY e { x = f32[2] parameter(0)  ROOT y = f32[2] negate(x) }");
  Output("compile subtract.hlo --entry minus negate.hlo --output two.phlo");
  Save("named.npz", {Floats({1, 2.5}), Floats({5, 7})}, {"right.npy", "left.npy"});
  Save("one.npz", {Floats({1, 2})});
  EXPECT_TRUE(Has(Output("run two.phlo --entry main --inputs named.npz"), "[4.  4.5]"));
  EXPECT_TRUE(Has(Output("run two.phlo --entry minus --inputs one.npz"), "[-1. -2.]"));
  EXPECT_TRUE(Has(Error("run two.phlo --inputs one.npz"), "one of \"main\" \"minus\""));
}

TEST_F(StoredTest, RefusesWhatNeedsTheModuleAndWhatIsDamaged) {
  Output(compile_digits_);
  for (const char* words :
       {"run digits.phlo --weights both.npz", "run digits.phlo --engine reference",
        "plan digits.phlo --inputs both.npz", "check digits.phlo", "opt digits.phlo"}) {
    EXPECT_TRUE(Has(Error(words), "compiled already")) << words;
  }
  const std::string whole = Read("digits.phlo");
  Error("compile both.npz --output digits.phlo");
  EXPECT_TRUE(Read("digits.phlo") == whole);
  Flip("digits.phlo", 100);
  EXPECT_TRUE(Has(Error("run digits.phlo --verify-weights" + inputs_), "checksum of its weights"));
  Flip("digits.phlo", whole.size() - 1);
  EXPECT_TRUE(Has(Error("run digits.phlo" + inputs_), "checksum of its tables"));
  fs::resize_file(Path("digits.phlo"), whole.size() / 2);
  EXPECT_TRUE(Has(Error("run digits.phlo" + inputs_), "cut short"));
}

TEST_F(StoredTest, BuildsInOnlyTheValuesThatSizesNeedAndChecksThem) {
  Write("fill.mlir", R"(func.func @main(%n: tensor<i32>, %k: tensor<i32>) -> tensor<?xi32> {
    %s = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
    %y = stablehlo.dynamic_broadcast_in_dim %k, %s, dims = []
        : (tensor<i32>, tensor<1xi32>) -> tensor<?xi32>
    return %y : tensor<?xi32>
  })");
  const auto integer = [&](int32_t value) {
    return Literal(Shape::Scalar(ElementType::kS32), arena_.NewArray<int32_t>(1, value));
  };
  Save("first.npz", {integer(3), integer(7)});
  Save("data.npz", {integer(3), integer(9)});
  Save("size.npz", {integer(5), integer(7)});
  for (const std::string flags : {"", "--target aarch64"}) {
    Output("compile fill.mlir --inputs first.npz --output fill.phlo " + flags);
    EXPECT_TRUE(Has(Output("run fill.phlo --inputs data.npz"), "[9 9 9]"));
    EXPECT_TRUE(Has(Picohlo("run fill.phlo --inputs size.npz").error, "when compiling: 3"));
  }
}

TEST_F(StoredTest, CompilesAFileAgainFromItsSource) {
  Output(compile_digits_ + "--target aarch64");
  Output("compile digits.phlo --target cortex-m4 --output again.phlo");
  Output(compile_digits_ + "--target cortex-m4");
  EXPECT_TRUE(Read("again.phlo") == Read("digits.phlo"));
  EXPECT_EQ(Output("plan --json --target wasm32 digits.phlo"),
            Output(std::string("plan --json --target wasm32 ") + kDigits));
  Output(compile_digits_ + "--strip");
  EXPECT_TRUE(Has(Error("compile digits.phlo --output again.phlo"), "stripped"));
}

TEST_F(StoredTest, NeverWritesOverTheModel) {
  const std::string words = " subtract.hlo --weights both.npz --output ";
  const std::string weights = Read("both.npz");
  EXPECT_TRUE(Has(Error("compile" + words + "subtract.hlo"), "would replace"));
  EXPECT_TRUE(Has(Error("compile" + words + "./both.npz"), "would replace"));
  EXPECT_TRUE(Has(Error("run" + words + "subtract.hlo"), "would replace"));
  EXPECT_EQ(Read("subtract.hlo"), kSubtract);
  EXPECT_TRUE(Read("both.npz") == weights);
}

TEST_F(StoredTest, TakesATuplesLeavesByName) {
  Write("tuple.hlo", R"(HloModule tuple
    ENTRY main {
      x = (f32[2], f32[2]) parameter(0)
      a = f32[2] get-tuple-element(x), index=0
      b = f32[2] get-tuple-element(x), index=1
      ROOT y = f32[2] subtract(a, b)
    })");
  Save("leaves.npz", {Floats({1, 2}), Floats({5, 7})}, {"x.1.npy", "x.0.npy"});
  Output("compile tuple.hlo --output tuple.phlo");
  EXPECT_TRUE(Has(Output("run tuple.phlo --inputs leaves.npz"), "[4. 5.]"));
}

// testdata/stored/README.md says what the file holds. It is never written again.
TEST_F(StoredTest, OpensAFileOfVersion1) {
  fs::create_symlink(fs::absolute("testdata/stored/version1.phlo"), folder_ / "old.phlo");
  Save("one.npz", {Ones({1, 3, 2})});
  Save("two.npz", {Ones({2, 1, 2})});
  Save("long.npz", {Ones({1, 5, 2})});
  EXPECT_EQ(Output("run old.phlo --entry one --inputs one.npz --verify-weights"),
            "result 0: f32[1,3]\n[[7. 7. 7.]]\n");
  EXPECT_EQ(Output("run old.phlo --entry two --inputs two.npz"),
            "result 0: f32[2,1]\n[[7.]\n [7.]]\n");
  EXPECT_TRUE(Has(Error("run old.phlo --entry one --inputs long.npz"), "wants f32[1,<=4,2]"));
}

}  // namespace
}  // namespace picohlo
