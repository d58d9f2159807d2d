#include "hlo/formats/safetensors.h"

#include <gtest/gtest.h>

#include <string>

#include "hlo/formats/json.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

std::string File(const std::string& header, size_t data_bytes) {
  const uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + header +
         std::string(data_bytes, 'd');
}

std::string Entry(const std::string& name, const std::string& dtype, const std::string& shape,
                  const std::string& offsets) {
  return '"' + name + R"(":{"dtype":")" + dtype + R"(","shape":[)" + shape +
         R"(],"data_offsets":[)" + offsets + "]}";
}

class SafetensorsTest : public testing::Test {
 protected:
  StatusOr<List<NamedArray>> Read(const std::string& file) {
    file_ = file;
    return ReadSafetensors(std::as_bytes(std::span(file_)), arena_);
  }

  void ExpectError(const std::string& file, const std::string& part) {
    const std::string message = Read(file).status().message();
    EXPECT_NE(message.find(part), std::string::npos) << file.substr(0, 200) << " gave " << message;
  }

  std::string file_;
  test::HeapArena arena_{64 << 20};
};

TEST_F(SafetensorsTest, ViewsTheArraysInTheOrderInWhichTheyLie) {
  const std::string header =
      "{" + Entry("b", "BF16", "1,2", "4,8") + ",\n " + Entry("scalar", "F32", "", "0,4") +
      R"(, "__metadata__": {"a": "b"},)" + Entry("empty", "I64", "3,0", "4,4") + "," +
      Entry("nibbles", "F4", "2", "8,9") + "}   ";
  const auto arrays = Read(File(header, 9));
  ASSERT_EQ(arrays->size(), 4) << arrays.status().message();
  EXPECT_EQ((*arrays)[0].name, "scalar");
  EXPECT_EQ((*arrays)[1].name, "empty");
  const NamedArray& b = (*arrays)[2];
  EXPECT_EQ(b.name.data(), file_.data() + 10);
  EXPECT_EQ(b.data, file_.data() + 8 + header.size() + 4);
  EXPECT_EQ(b.bytes, 4U);
  EXPECT_EQ(b.type, ElementType::kBf16);
  EXPECT_TRUE(b.dims == Dims({1, 2}));
  EXPECT_EQ((*arrays)[3].type, ElementType::kF4E2M1Fn);
}

TEST_F(SafetensorsTest, TakesWhatItsOwnLibraryTakes) {
  EXPECT_TRUE(Read(File("{}", 0)).ok());
  EXPECT_TRUE(Read(File(R"({"__metadata__":null})", 0)).ok());
  EXPECT_TRUE(Read(File(R"({"a":{"data_offsets":[0,1],"new":[-1.5e3,{"x":true}],"shape":[],)"
                        R"("dtype":"U8"}})",
                        1))
                  .ok());
}

TEST_F(SafetensorsTest, DecodesEscapesInNames) {
  const auto arrays =
      Read(File("{" + Entry(R"(é\u00E9\/\"\u20ac\ud83d\ude00)", "U8", "", "0,1") + "}", 1));
  ASSERT_TRUE(arrays.ok());
  EXPECT_EQ((*arrays)[0].name, "éé/\"€😀");
}

TEST_F(SafetensorsTest, RefusesWhatTheSpecificationForbids) {
  const std::string a = Entry("a", "U8", "2", "0,2");
  ExpectError(File("{" + a + "," + Entry("\\u0061", "U8", "0", "2,2") + "}", 2), "the key a twice");
  ExpectError(File("{" + a + "," + Entry("b", "U8", "2", "1,3") + "}", 3), "b overlaps another");
  ExpectError(File("{" + a + "," + Entry("b", "U8", "2", "3,5") + "}", 5), "b has a hole before");
  ExpectError(File("{" + a + "}", 3), "1 bytes follow");
  ExpectError(File("{" + a + "}", 1), "cut short");
  ExpectError(File("{" + a + "}", 0).substr(0, 20), "cut short");
  ExpectError(File(" {" + a + "}", 2), "not a safetensors file");
  ExpectError(File("{" + a + "}x", 2), "expected the end at byte");
  ExpectError(File("{" + a + ",}", 2), "expected a string");
  ExpectError(File(R"({"__metadata__":{"a":1}})", 0), "expected a string");
  ExpectError(File(R"({"a":{"dtype":"U8","shape":[]}})", 1), "a pair of data_offsets");
  ExpectError(File(R"({"a":{"dtype":"U8","dtype":"I8","shape":[],"data_offsets":[0,1]}})", 1),
              "one dtype");
  ExpectError(File("{" + Entry("a", "F32", "2", "0,4") + "}", 4), "a: f32{2} does not fill");
  ExpectError(File("{" + Entry("a", "F4", "3", "0,1") + "}", 1), "does not fill");
  ExpectError(File("{" + Entry("a", "U8", "0", "1,0") + "}", 1), "does not fill");
  ExpectError(File("{" + Entry("a", "Q4", "2", "0,1") + "}", 1), "unknown: Q4");
  for (const char* size : {"-1", "1.0", "01", "9223372036854775808"}) {
    ExpectError(File("{" + Entry("a", "U8", size, "0,1") + "}", 1), "malformed");
  }
  for (const char* name :
       {"\xff", "\xc0\x80", "\xed\xa0\x80", "\xe2\x82", "\\ud83d", "\\x", "\n"}) {
    ExpectError(File("{" + Entry(name, "U8", "", "0,1") + "}", 1), "malformed");
  }
}

TEST_F(SafetensorsTest, HasLimits) {
  const auto of_rank = [](int rank) {
    std::string ones = "1";
    for (int i = 1; i < rank; ++i) ones += ",1";
    return File("{" + Entry("a", "U8", ones, "0,1") + "}", 1);
  };
  EXPECT_TRUE(Read(of_rank(kMaxRank)).ok());
  ExpectError(of_rank(kMaxRank + 1), "limit");
  ExpectError(File("{" + Entry("a", "U8", "4294967296,4294967296", "0,0") + "}", 0), "limit");
  const auto nested = [](int depth) {
    return File(R"({"a":{"dtype":"U8","shape":[0],"data_offsets":[0,0],"x":)" +
                    std::string(depth, '[') + std::string(depth, ']') + "}}",
                0);
  };
  EXPECT_TRUE(Read(nested(kMaxJsonDepth)).ok());
  ExpectError(nested(kMaxJsonDepth + 1), "less nesting");
  ExpectError(std::string("\x01\xe1\xf5\x05\0\0\0\0{}", 10), "100000001 bytes, above the limit");
}

TEST_F(SafetensorsTest, ReadsAHundredThousandArrays) {
  constexpr int kCount = 100'000;
  std::string header = "{";
  for (int i = kCount; i > 0; --i) {
    header += Entry(std::to_string(i), "U8", "1", std::to_string(i - 1) + "," + std::to_string(i));
    header += i > 1 ? "," : "}";
  }
  EXPECT_EQ(Read(File(header, kCount))->size(), kCount);
}

TEST_F(SafetensorsTest, AnyAllocationMayFail) {
  const std::string file =
      File(R"({"__metadata__":{"\n":"\t"},)" + Entry("\\u0061", "U8", "2", "0,2") + "," +
               Entry("b", "U8", "1", "2,3") + "}",
           3);
  const auto read = [&](Arena& arena) {
    return ReadSafetensors(std::as_bytes(std::span(file)), arena).status();
  };
  EXPECT_EQ(test::SweepAllocations(read).value_or(""), "");
}

}  // namespace
}  // namespace picohlo
