#include <gtest/gtest.h>
#include <zip.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tools/npz/npz_reader.h"
#include "tools/npz/npz_writer.h"

namespace picohlo {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string Npy(const std::string& dict, const std::string& data) {
  return "\x93NUMPY" + std::string{1, 0, static_cast<char>(dict.size()), 0} + dict + data;
}

std::string Npy(const std::string& descr, const std::string& shape, const std::string& data,
                const std::string& fortran_order = "False") {
  return Npy("{'descr': '" + descr + "', 'fortran_order': " + fortran_order +
                 ", 'shape': " + shape + ", }\n",
             data);
}

std::string BytesOf(const Literal& array) {
  return {reinterpret_cast<const char*>(array.data()),
          static_cast<size_t>(array.shape().byte_size())};
}

class NpzTest : public testing::Test {
 protected:
  void Zip(const Members& members, int method = ZIP_CM_DEFLATE) {
    zip_t* archive = zip_open(path_.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : members) {
      zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
      zip_set_file_compression(archive, zip_file_add(archive, name.c_str(), source, 0), method, 0);
    }
    ASSERT_EQ(zip_close(archive), 0);
  }

  std::string FileBytes() const {
    return (std::ostringstream() << std::ifstream(path_).rdbuf()).str();
  }

  // The elements of the file's first array, or the error.
  std::string ReadFirst(ElementType type) {
    if (const Status status = reader_.Open(path_); !status.ok()) return status.message();
    if (reader_.entries().empty()) return "no array";
    if (!reader_.entries()[0].header.Holds(type)) return "another type";
    const StatusOr<Literal> array = reader_.Read(reader_.entries()[0], type);
    return array.ok() ? BytesOf(*array) : array.status().message();
  }

  std::string Decode(const std::string& npy, ElementType type = ElementType::kU8) {
    Zip({{"arr_0.npy", npy}});
    return ReadFirst(type);
  }

  std::vector<std::byte> memory_ = std::vector<std::byte>(1 << 20);
  Arena arena_{memory_};
  NpzReader reader_{arena_};
  std::string path_ = testing::TempDir() + "arrays.npz";
};

TEST_F(NpzTest, ReadsOneShardInEitherOrder) {
  std::string data(size_t{301} * 5 * 47 * 2, '\0');
  for (size_t i = 0; i < data.size(); ++i) data[i] = static_cast<char>(i % 251);
  const int64_t tiles[] = {2, 1, 3};
  const int tile_of_partition[] = {4, 0, 5, 2, 1, 3};
  const ShardLayout layout = {*Shape::Array(arena_, ElementType::kU16, {301, 5, 47}),
                              *Shape::Array(arena_, ElementType::kU16, {151, 5, 16}), tiles,
                              tile_of_partition};
  for (const char* fortran_order : {"False", "True"}) {
    const std::string whole =
        Decode(Npy(">u2", "(301, 5, 47)", data, fortran_order), ElementType::kU16);
    for (int partition = 0; partition < 6; ++partition) {
      std::string expected(layout.shard.byte_size(), '\0');
      layout.Cut(partition, whole.data(), expected.data());
      const StatusOr<Literal> shard = reader_.ReadShard(reader_.entries()[0], layout, partition);
      ASSERT_TRUE(shard.ok()) << shard.status().message();
      EXPECT_TRUE(BytesOf(*shard) == expected) << fortran_order << partition;
    }
  }
}

TEST_F(NpzTest, ReadsBackEveryTypeAndRank) {
  const std::string data = std::string("\1\0\1\1", 4) + std::string(124, '\1');
  std::vector<Literal> arrays;
  for (int i = 1; i < static_cast<int>(ElementType::kToken); ++i) {
    for (const DimVector& dims : {DimVector(), DimVector{3}, DimVector{2, 0}, DimVector{2, 1, 3}}) {
      arrays.emplace_back(*Shape::Array(arena_, static_cast<ElementType>(i), dims), data.data());
    }
  }
  ASSERT_TRUE(WriteNpz(path_, arrays, arena_).ok());
  ASSERT_TRUE(reader_.Open(path_).ok());
  ASSERT_EQ(reader_.entries().size(), arrays.size());
  for (size_t i = 0; i < arrays.size(); ++i) {
    ASSERT_TRUE(reader_.entries()[i].header.Holds(arrays[i].type()));
    EXPECT_TRUE(*reader_.Read(reader_.entries()[i], arrays[i].type()) == arrays[i]) << i;
  }
}

TEST_F(NpzTest, WritesAnArchiveOfNoArrays) {
  ASSERT_TRUE(WriteNpz(path_, {}, arena_).ok());
  EXPECT_EQ(ReadFirst(ElementType::kU8), "no array");
}

TEST_F(NpzTest, WritesThroughASymbolicLinkAndReportsAMissingFolder) {
  const Literal array(Shape::Scalar(ElementType::kU8), "x");
  const std::string link = testing::TempDir() + "link.npz";
  Zip({{"old", "contents"}});
  std::filesystem::create_symlink(path_, link);
  ASSERT_TRUE(WriteNpz(link, {array}, arena_).ok());
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  EXPECT_EQ(ReadFirst(ElementType::kU8), "x");
  EXPECT_STREQ(WriteNpz(testing::TempDir() + "none/out.npz", {array}, arena_).message(),
               "cannot write it: No such file or directory");
}

TEST_F(NpzTest, ReadsFortranOrder) {
  EXPECT_EQ(Decode(Npy("|u1", "(2, 3, 2)", "agciekbhdjfl", "True")), "abcdefghijkl");
  EXPECT_EQ(Decode(Npy("|u1", "(0, 3)", "", "True")), "");
}

TEST_F(NpzTest, ReadsBigEndianNumbersAndEachHalfOfAComplexOne) {
  EXPECT_EQ(Decode(Npy(">i2", "(2,)", "abcd"), ElementType::kS16), "badc");
  EXPECT_EQ(Decode(Npy(">c8", "()", "abcdefgh"), ElementType::kC64), "dcbahgfe");
}

TEST_F(NpzTest, TakesOpaqueItemsOnlyForTypesThatNumPyLacks) {
  EXPECT_EQ(Decode(Npy("<V2", "()", "ab"), ElementType::kBf16), "ab");
  EXPECT_EQ(Decode(Npy("<f1", "()", "a"), ElementType::kF8E5M2), "a");
  EXPECT_EQ(Decode(Npy("|V2", "()", "ab"), ElementType::kF16), "another type");
  EXPECT_EQ(Decode(Npy("<f2", "()", "ab"), ElementType::kBf16), "another type");
}

TEST_F(NpzTest, AHeaderThatNamesAnEightBitFloatHoldsNoOtherType) {
  for (int i = 1; i < static_cast<int>(ElementType::kToken); ++i) {
    const auto type = static_cast<ElementType>(i);
    EXPECT_EQ(Decode(Npy("<f1", "()", "a"), type),
              type == ElementType::kF8E5M2 ? "a" : "another type");
  }
  EXPECT_EQ(reader_.entries()[0].header.Describe(), "float8_e5m2[]");
}

TEST_F(NpzTest, ClearsUnusedBits) {
  EXPECT_EQ(Decode(Npy("|V1", "(2,)", "\xff\x03"), ElementType::kS4), "\x0f\x03");
  EXPECT_EQ(Decode(Npy("|b1", "(2,)", "\x80\x01"), ElementType::kPred), "\x01\x01");
}

TEST_F(NpzTest, OrdersPositionalArraysByNumberAndKeywordsAsStored) {
  const std::string npy = Npy("|u1", "()", "x");
  Zip({{"arr_1.npy", npy}, {"arr_0.npy", npy}});
  ASSERT_TRUE(reader_.Open(path_).ok());
  EXPECT_TRUE(reader_.positional());
  EXPECT_EQ(reader_.entries()[0].name, "arr_0");

  Zip({{"y.npy", npy}, {"x.npy", npy}});
  ASSERT_TRUE(reader_.Open(path_).ok());
  EXPECT_FALSE(reader_.positional());
  EXPECT_EQ(reader_.entries()[0].name, "y");
}

TEST_F(NpzTest, RefusesNamesThatGiveNoOrder) {
  const std::string npy = Npy("|u1", "()", "x");
  Zip({{"arr_0.npy", npy}, {"arr_2.npy", npy}});
  EXPECT_STREQ(reader_.Open(path_).message(), "it has arr_2 but no arr_1");
  Zip({{"x.npy", npy}, {"x", npy}});
  EXPECT_STREQ(reader_.Open(path_).message(), "two arrays are named x");
  Zip({{"x.npy", npy}, {"arr_0.npy", npy}});
  EXPECT_TRUE(std::string(reader_.Open(path_).message()).starts_with("it mixes"));
}

TEST_F(NpzTest, SaysWhatIsWrongWithAnArray) {
  const Members errors = {
      {"hello, world!", "not a NumPy array"},
      {Npy("|O", "()", ""), "pickled"},
      {Npy("<U3", "()", ""), "'<U3' is not an HLO element type"},
      {Npy("{'descr': [('a', '<f4')]}", ""), "structured"},
      {Npy("{'descr': '|u1', 'shape': ()}", "x"), "malformed"},
      {Npy("|u1", "(-1,)", ""), "malformed"},
      {Npy("|u1", "(99999999999999999999,)", ""), "malformed"},
      {Npy("|u1", "(4294967296, 4294967296)", ""), "elements"},
      {Npy("|u1", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)", "x"), "rank"},
      {Npy("<f4", "(1000000000,)", "abcd"), "takes 4000000000 bytes, but the file has 4"},
      {Npy("|u1", "(2,)", "abc"), "takes 2 bytes, but the file has 3"},
      {Npy("|u1", "()", "").substr(0, 30), "cut short"},
  };
  for (const auto& [npy, want] : errors) {
    const std::string message = Decode(npy);
    EXPECT_TRUE(message.starts_with("arr_0: ")) << message;
    EXPECT_NE(message.find(want), std::string::npos) << message;
  }
}

TEST_F(NpzTest, NoDamagedByteChangesTheElements) {
  const std::string data(kMaxNpyHeaderBytes + 4, 'x');
  for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
    Zip({{"arr_0.npy", Npy("|u1", "(" + std::to_string(data.size()) + ",)", data)}}, method);
    const std::string whole = FileBytes();
    ASSERT_EQ(ReadFirst(ElementType::kU8), data);
    for (size_t i = 0; i < whole.size(); i += whole[i] == 'x' ? 50 : 1) {
      std::string damaged = whole;
      damaged[i] ^= 0x15;
      std::ofstream(path_) << damaged;
      arena_.Release();
      const std::string result = ReadFirst(ElementType::kU8);
      EXPECT_TRUE(result == data || result.size() < kMessageBytes) << i;
    }
  }
}

}  // namespace
}  // namespace picohlo
