#include "hlo/formats/jax_export.h"

#include <flatbuffers/flatbuffer_builder.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "hlo/formats/file_kinds.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

std::string Artifact(const std::string& name) {
  return (std::ostringstream() << std::ifstream("testdata/exports/" + name + ".jaxexport").rdbuf())
      .str();
}

std::string Listed(List<ExportedArray> arrays) {
  char buffer[1024];
  TextWriter out(buffer, sizeof(buffer));
  for (const ExportedArray& array : arrays) {
    out << array.path << ' ' << array.shape << (array.is_kept ? " kept" : "") << '\n';
  }
  return std::string(out.text());
}

// Writes artifacts that today's JAX does not.
class Writer {
 public:
  using Ref = flatbuffers::Offset<void>;
  enum Kind : uint8_t { kLeaf = 0, kTuple = 2, kDict = 4 };

  Ref Node(uint8_t kind, const std::vector<Ref>& children = {},
           const std::vector<std::string>& keys = {}) {
    return Table({{1, List(children)}, {2, Strings(keys)}}, 0, kind);
  }

  // One shape for each leaf, as before version 10, or else only indices into one shape.
  std::string Finish(Ref argument, int leaves, bool is_indexed, uint8_t dtype = 10) {
    const Ref aval = Table({{1, Strings({"2*b", "3"})}}, 2, dtype);
    std::vector<std::pair<int, Ref>> fields = {
        {2, Node(kTuple, {Node(kTuple, {argument}), Node(kDict)})},
        {4, Node(kTuple)},
        {9, Strings({"cpu"})},
        {13, builder_.CreateString("module").Union()},
        {15, builder_.CreateVector(std::vector<uint16_t>{0}).Union()}};
    if (is_indexed) {
      fields.emplace_back(19, List({aval}));
      fields.emplace_back(22, builder_.CreateVector(std::vector<uint32_t>(leaves)).Union());
    } else {
      fields.emplace_back(3, List(std::vector(leaves, aval)));
    }
    builder_.Finish(Table(fields, 0, 0));
    return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
  }

 private:
  Ref List(const std::vector<Ref>& items) { return builder_.CreateVector(items).Union(); }
  Ref Strings(const std::vector<std::string>& items) {
    return builder_.CreateVectorOfStrings(items).Union();
  }
  Ref Table(const std::vector<std::pair<int, Ref>>& fields, int byte_field, uint8_t byte) {
    const auto start = builder_.StartTable();
    for (const auto& [field, ref] : fields)
      builder_.AddOffset(flatbuffers::FieldIndexToOffset(field), ref);
    builder_.AddElement<uint8_t>(flatbuffers::FieldIndexToOffset(byte_field), byte, 0);
    return builder_.EndTable(start);
  }

  flatbuffers::FlatBufferBuilder builder_;
};

class JaxExportTest : public testing::Test {
 protected:
  StatusOr<JaxExport> Read(const std::string& bytes) {
    return ReadJaxExport(bytes_ = bytes, arena_);
  }
  bool Says(const std::string& bytes, const char* part) {
    return std::string(Read(bytes).status().message()).find(part) != std::string::npos;
  }

  std::string bytes_;
  test::HeapArena arena_{64 << 20};
};

TEST_F(JaxExportTest, NamesTheLeavesOfEveryKindOfNode) {
  const StatusOr<JaxExport> exported = Read(Artifact("trees"));
  ASSERT_TRUE(exported.ok()) << exported.status().message();
  EXPECT_EQ(Listed(exported->arguments), R"(args[0] s32[] kept
args[2]['box'][0] s32[] kept
args[2]['box'][1] s32[]
args[2]['list'][0] f32[2,3]
args[2]['list'][1] s32[] kept
args[2]['ordered']['z'] s32[] kept
args[2]['ordered']['a'] s32[] kept
args[2]['pair'].low s32[] kept
args[2]['pair'].high s32[] kept
args[3] u32[2]
kwargs['last'] s32[] kept
)");
  EXPECT_EQ(Listed(exported->results),
            "result.low['total'] s32[]\nresult.high[0] s32[]\nresult.high[2] s32[]\n");
  EXPECT_EQ(exported->module.data(), bytes_.data() + bytes_.find("ML\xefR"));
}

TEST_F(JaxExportTest, ReadsShapesAsEachVersionStoresThem) {
  for (const bool is_indexed : {false, true}) {
    Writer w;
    const Writer::Ref leaf = w.Node(Writer::kLeaf);
    const auto exported =
        Read(w.Finish(w.Node(Writer::kDict, {leaf, leaf}, {"a", "it's"}), 2, is_indexed));
    EXPECT_EQ(KindOfFile(bytes_), FileKind::kJaxExport);
    ASSERT_EQ(Listed(exported->arguments),
              "args[0]['a'] f32[?,3] kept\nargs[0][\"it's\"] f32[?,3]\n");
    EXPECT_EQ(exported->arguments[1].sizes[0], "2*b");
  }
}

TEST_F(JaxExportTest, SaysWhatIsNewerThanItKnows) {
  Writer dtype;
  EXPECT_TRUE(
      Says(dtype.Finish(dtype.Node(Writer::kLeaf), 1, true, 30), "args[0]: its dtype, number 30"));
  Writer node;
  EXPECT_TRUE(Says(node.Finish(node.Node(6), 1, true), "new kind of node"));
}

TEST_F(JaxExportTest, HasLimits) {
  const auto tree = [](int depth, int fan, const std::string& key, int leaves) {
    Writer w;
    Writer::Ref node = w.Node(Writer::kLeaf);
    for (int i = 0; i < depth; ++i) {
      node = w.Node(key.empty() ? Writer::kTuple : Writer::kDict, std::vector(fan, node), {key});
    }
    return w.Finish(node, leaves, true);
  };
  EXPECT_TRUE(Read(tree(kMaxPytreeDepth, 1, "", 1)).ok());
  EXPECT_TRUE(Says(tree(kMaxPytreeDepth + 1, 1, "", 1), "limit"));
  const size_t longest = kMaxKeyPathBytes - std::string("args[0]['']").size();
  EXPECT_TRUE(Read(tree(1, 1, std::string(longest, 'k'), 1)).ok());
  EXPECT_TRUE(Says(tree(1, 1, std::string(longest + 1, 'k'), 1), "limit"));
  EXPECT_TRUE(Read(tree(1, kMaxTupleNodes, "", kMaxTupleNodes)).ok());
  EXPECT_TRUE(Says(tree(1, kMaxTupleNodes + 1, "", kMaxTupleNodes + 1), "limit"));
  // Shared nodes make 2^60 leaves of a small file.
  EXPECT_TRUE(Says(tree(kMaxPytreeDepth, 2, "", 1), "damaged"));
}

TEST_F(JaxExportTest, AFileThatIsCutIsRefusedOrLosesOnlyWhatIsNotRead) {
  const std::string whole = Artifact("trees");
  const std::string arguments = Listed(Read(whole)->arguments);
  for (size_t size = 0; size < whole.size(); ++size) {
    TempArena temp(arena_);
    const std::vector<char> cut(whole.data(), whole.data() + size);
    const StatusOr<JaxExport> exported = ReadJaxExport({cut.data(), size}, temp);
    EXPECT_TRUE(exported.ok() ? Listed(exported->arguments) == arguments
                              : exported.status().code() == StatusCode::kInvalidArgument)
        << size;
  }
}

TEST_F(JaxExportTest, AnyAllocationMayFailAtAnyAlignment) {
  const std::string padded = " " + Artifact("trees");
  const auto read = [&](Arena& arena) {
    return ReadJaxExport(std::string_view(padded).substr(1), arena).status();
  };
  EXPECT_EQ(test::SweepAllocations(read).value_or(""), "");
}

TEST_F(JaxExportTest, IsToldFromText) {
  for (const char* name : {"net", "trees", "derivatives", "tokens"}) {
    EXPECT_EQ(KindOfFile(Artifact(name)), FileKind::kJaxExport) << name;
  }
  std::string utf32;
  for (const char character : std::string("HloModule a_name_that_is_long_enough")) {
    utf32 += std::string{character, 0, 0, 0};
  }
  for (const char* text : {"GGUF = f32[] parameter(0)", "x = TFL3 parameter"}) {
    EXPECT_EQ(KindOfFile(text), FileKind::kUnknown) << text;
  }
  EXPECT_EQ(KindOfFile(utf32), FileKind::kUnknown);
}

}  // namespace
}  // namespace picohlo
