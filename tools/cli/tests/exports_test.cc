// The command on artifacts and safetensors. testdata/exports/generate.py made the files.
#include <iterator>

#include "hlo/formats/safetensors.h"
#include "tools/cli/tests/command_fixture.h"

namespace picohlo {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

const std::string kNet = " e/net.jaxexport --weights e/net.safetensors ";
const std::string kTrees = " e/trees.jaxexport --weights e/trees.safetensors ";

class ExportsTest : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    fs::create_symlink(fs::absolute("testdata/exports"), folder_ / "e");
  }

  void WriteBytes(const std::string& name, const std::string& bytes) const {
    std::ofstream(Path(name)) << bytes;
  }

  std::vector<double> Elements(const std::string& path, std::string_view name) {
    const std::string file = Read(path);
    const auto arrays = ReadSafetensors(std::as_bytes(std::span(file)), arena_);
    std::vector<double> elements;
    for (const NamedArray& array : *arrays) {
      const Literal literal(Shape::View(array.type, array.dims, 0), array.data);
      for (int i = 0; array.name == name && i < Product(array.dims); ++i)
        elements.push_back(literal.GetDouble(i));
    }
    EXPECT_FALSE(elements.empty()) << path << " has no " << name;
    return elements;
  }

  void ExpectLogitsOfFlax(const std::vector<double>& logits) {
    const std::vector<double> expected = Elements("e/net_expected.safetensors", "logits");
    ASSERT_EQ(logits.size(), expected.size());
    for (size_t i = 0; i < logits.size(); ++i) EXPECT_NEAR(logits[i], expected[i], 2e-5);
  }
};

TEST_F(ExportsTest, EveryWayToRunGivesTheAnswerOfFlax) {
  Output("compile" + kNet + "--dynamic batch=4 --output net.phlo");
  for (const std::string& model :
       {kNet, kNet + "--engine reference", kNet + "--weights-in-place", kNet + "--dynamic batch=7",
        kNet + "--partitions 2", " net.phlo"s}) {
    for (const char* inputs : {"npz", "safetensors"}) {
      SCOPED_TRACE(model + inputs);
      fs::remove(Path("y.safetensors"));
      Output("run" + model + " --output y.safetensors --inputs e/net_inputs." + inputs);
      ExpectLogitsOfFlax(Elements("y.safetensors", "result['logits']"));
      EXPECT_EQ(Elements("y.safetensors", "result['best']"),
                Elements("e/net_expected.safetensors", "best"));
    }
  }
}

TEST_F(ExportsTest, TheCExampleGivesItToo) {
  const std::string line = "examples/c_api/run_export " + Path("e/net.jaxexport ") +
                           Path("e/net.safetensors ") + Path("e/net_inputs.safetensors >") +
                           Path("out");
  ASSERT_EQ(std::system(line.c_str()), 0);
  const std::string out = Read("out");
  const std::string label = "result['logits'] f32:";
  ASSERT_TRUE(Has(out, label));
  std::istringstream numbers(out.substr(out.find(label) + label.size()));
  ExpectLogitsOfFlax({std::istream_iterator<double>(numbers), {}});
}

TEST_F(ExportsTest, EveryCommandTakesAnArtifact) {
  const std::string all = kNet + "--inputs e/net_inputs.npz";
  EXPECT_EQ(Output("check" + all), "the engines agree\n");
  EXPECT_GT(JsonNumber(Output("bench --seconds 0 --json" + all), "compile_us"), 0);
  EXPECT_TRUE(Has(Output("plan" + all), "@picohlo//hlo/formats:import_jax_export"));
  EXPECT_TRUE(Has(Output("plan --target cortex-m4" + all), "result['logits']"));
  EXPECT_TRUE(Has(Output("graph" + all), "variables['params']['Dense_11']['bias']"));
  WriteBytes("net.hlo", Output("opt --passes standard" + all));
  Output(
      "run net.hlo --weights e/net.safetensors --inputs e/net_inputs.npz --output y.safetensors");
  ExpectLogitsOfFlax(Elements("y.safetensors", "result['logits']"));
}

TEST_F(ExportsTest, EachLeafOfEachKindOfTreeGetsItsOwnArray) {
  const int32_t numbers[] = {1, 8};
  const Shape scalar = Shape::Scalar(ElementType::kS32);
  Save("used.npz", {{scalar, numbers + 1}, {scalar, numbers}}, {"last.npy", "x.npy"});
  Output("compile" + kTrees + "--output trees.phlo");
  for (const std::string& model : {kTrees, kTrees + "--engine reference", " trees.phlo"s}) {
    for (const char* inputs : {"e/trees_inputs.npz", "used.npz"}) {
      EXPECT_TRUE(Has(Output("run" + model + " --inputs " + inputs),
                      "result.low['total']: s32[]\n12345678\n"));
    }
  }
}

TEST_F(ExportsTest, ArraysInOrderAreAllTheLeavesWithNoTokenOrPlatformIndex) {
  Save("all.npz", {Floats({0, 0}), Floats({5, 7}), Floats({1, 2})});
  EXPECT_TRUE(Has(Output("run e/tokens.jaxexport --inputs all.npz"), "[4. 5.]"));
  EXPECT_TRUE(
      Has(Error("run e/tokens.jaxexport --inputs both.npz"), "all the leaves, used or not"));
}

TEST_F(ExportsTest, PicksTheCpuAmongPlatformsOrSaysThatThereIsNone) {
  Save("x.npz", {Floats({10, 20})});
  for (const std::string flags : {"", " --dynamic n=3", " --engine reference"}) {
    EXPECT_TRUE(Has(Output("run e/platforms.jaxexport --inputs x.npz" + flags), "[11. 21.]"));
  }
  EXPECT_TRUE(Has(Output("run e/derivatives.jaxexport --inputs x.npz"), "[100. 400.]"));
  EXPECT_TRUE(Has(Error("run e/tpu.jaxexport --inputs x.npz"), "exported only for tpu"));
}

TEST_F(ExportsTest, TakesPackedWeights) {
  const std::string packed =
      " e/packed.jaxexport --weights e/packed.safetensors --inputs e/packed_inputs.safetensors ";
  for (const char* flags : {"", "--weights-in-place", "--engine reference", "--partitions 2"}) {
    Output("run" + packed + flags + " --output y.safetensors");
    EXPECT_EQ(Elements("y.safetensors", "result"),
              Elements("e/packed_expected.safetensors", "result"));
  }
  EXPECT_EQ(Output("check --weights-in-place" + packed), "the engines agree\n");
}

TEST_F(ExportsTest, HalfTooFewWholeElementsAreNotTakenForPackedOnes) {
  Write("four.hlo", "ROOT w = s4[4] parameter(0)");
  const uint8_t bytes[] = {0x01, 0x02};
  const Shape two = *Shape::Array(arena_, ElementType::kS4, {2});
  Save("whole.npz", {{two, bytes}});
  EXPECT_TRUE(Has(Error("run four.hlo --weights whole.npz"), "wants s4[4]"));
  Save("packed.npz", {{two.WithType(ElementType::kU8), bytes}});
  EXPECT_TRUE(Has(Output("run four.hlo --weights packed.npz"), "[1 0 2 0]"));
}

TEST_F(ExportsTest, AStoredTupleHasTheNamesThatItsModuleHas) {
  Write("pair.hlo", R"(p.1 = (f32[2], f32[2]) parameter(0)
    a = get-tuple-element(p.1), index=0  b = get-tuple-element(p.1), index=1
    ROOT c = subtract(a, b))");
  Save("pair.npz", {Floats({1, 2}), Floats({5, 7})}, {"p.1.npy", "p.0.npy"});
  Output("compile pair.hlo --output pair.phlo");
  for (const std::string model : {"pair.hlo", "pair.phlo"}) {
    EXPECT_TRUE(Has(Output("run " + model + " --inputs pair.npz"), "[4. 5.]"));
  }
}

TEST_F(ExportsTest, TakesSafetensorsThatAreNotAligned) {
  const std::string header = R"({"left":{"dtype":"F32","shape":[2],"data_offsets":[0,8]}})";
  ASSERT_NE(header.size() % sizeof(float), 0U);
  const float left[] = {5, 7};
  WriteBytes("odd.bin", static_cast<char>(header.size()) + std::string(7, '\0') + header +
                            std::string(reinterpret_cast<const char*>(left), sizeof(left)));
  Save("right.npz", {Floats({1, 2})});
  EXPECT_TRUE(Has(Output("run subtract.hlo --weights odd.bin --inputs right.npz"), "[4. 5.]"));
}

TEST_F(ExportsTest, SaysWhatAnotherKindOfFileIsInAnyPlace) {
  WriteBytes("m.tflite", "\x1c\0\0\0TFL3\x14\0\x20\0"s);
  WriteBytes("m.onnx", "\x08\x0a\x12\x07pytorch");
  WriteBytes("m.gguf", "GGUF\3\0\0\0\0\0\0\0"s);
  WriteBytes("m.msgpack", "\x81\xa6params\x80");
  WriteBytes("lfs.safetensors", "version https://git-lfs.github.com/spec/v1\n");
  fs::create_directories(Path("steps/100"));
  Write("steps/100/_CHECKPOINT_METADATA", "{}");
  const std::string npy =
      "\x93NUMPY\1\0\x37\0{'descr': '|O', 'fortran_order': False, 'shape': (), }\n"s;
  zip_t* archive = zip_open(Path("dict.npz").c_str(), ZIP_CREATE, nullptr);
  zip_file_add(archive, "params.npy", zip_source_buffer(archive, npy.data(), npy.size(), 0), 0);
  zip_set_file_compression(archive, 0, ZIP_CM_STORE, 0);
  ASSERT_EQ(zip_close(archive), 0);
  const std::pair<std::string, std::string> kinds[] = {
      {"m.tflite", "TFLite"},  {"m.onnx", "ONNX"},
      {"m.gguf", "GGUF"},      {"m.msgpack", "msgpack checkpoint"},
      {"steps", "Orbax"},      {"steps/100", "Orbax"},
      {"dict.npz", "pickled"}, {"lfs.safetensors", "Git LFS"}};
  for (const auto& [path, kind] : kinds) {
    for (const char* start :
         {"run ", "run subtract.hlo --weights ", "run subtract.hlo --inputs "}) {
      const std::string error = Error(start + path);
      EXPECT_TRUE(Has(error, "INVALID_ARGUMENT: " + path + ": this "));
      EXPECT_TRUE(Has(error, kind));
    }
  }
  EXPECT_TRUE(Has(Error("run e/net.safetensors"), "a safetensors file, which holds weights"));
  EXPECT_TRUE(Has(Error("run subtract.hlo --weights e/net.jaxexport"), "this is a module"));
  WriteBytes("cut.jaxexport", Read("e/net.jaxexport").substr(0, 3000));
  EXPECT_TRUE(Has(Error("run cut.jaxexport"), "artifact is cut short or damaged"));
}

}  // namespace
}  // namespace picohlo
