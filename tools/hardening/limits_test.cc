// Input past each limit of docs/limits.md, given to the command under a cap on memory.
#include "hlo/base/limits.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace picohlo {
namespace {

constexpr rlim_t kMemoryBytes = rlim_t{256} << 20;

// `count` copies, with the copy's number for each '#' and the next number for each '+'.
std::string Repeat(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) {
    for (const char sign : text) {
      if (sign == '#' || sign == '+') {
        result += std::to_string(sign == '#' ? i : i + 1);
      } else {
        result += sign;
      }
    }
  }
  return result;
}

class LimitsTest : public testing::Test {
 protected:
  // The command must fail within a second of the processor's time, and say `message`.
  void ExpectFileRefused(const std::string& message, std::vector<const char*> flags = {}) {
    const std::string log = path_ + ".log";
    flags.insert(flags.begin(), {"tools/picohlo", "plan", path_.c_str()});
    flags.push_back(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      const rlimit memory = {kMemoryBytes, kMemoryBytes};
      const rlimit seconds = {5, 5};
      if (setrlimit(RLIMIT_AS, &memory) == 0 && setrlimit(RLIMIT_CPU, &seconds) == 0 &&
          std::freopen(log.c_str(), "w", stderr) != nullptr) {
        execv(flags[0], const_cast<char**>(flags.data()));
      }
      _exit(0);
    }
    int status = 0;
    rusage usage = {};
    ASSERT_EQ(wait4(child, &status, 0, &usage), child);
    const std::string error = (std::ostringstream() << std::ifstream(log).rdbuf()).str();
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) != 0) << message << ": status " << status;
    EXPECT_NE(error.find(message), std::string::npos) << message << " is not in: " << error;
    const auto microseconds = [](timeval time) { return time.tv_sec * 1'000'000 + time.tv_usec; };
    EXPECT_LT(microseconds(usage.ru_utime) + microseconds(usage.ru_stime), 1'000'000) << message;
  }

  void ExpectRefused(const std::string& message, const std::string& text,
                     const std::vector<const char*>& flags = {}) {
    SCOPED_TRACE(text.substr(0, 200));
    std::ofstream(path_) << text;
    ExpectFileRefused(message, flags);
  }

  // A StableHLO function of one argument, %x.
  static std::string Main(const std::string& type, const std::string& body = "") {
    return "func.func @main(%x: " + type + ") {\n" + body + "\nreturn }";
  }

  const std::string path_ = testing::TempDir() + "module";
};

TEST_F(LimitsTest, Text) {
  for (const char* start : {"HloModule m", "module {"}) {
    std::ofstream(path_) << start;
    std::filesystem::resize_file(path_, kMaxTextBytes + 1);
    ExpectFileRefused("above the limit of 1073741824 bytes");
  }
  std::filesystem::remove(path_);
}

// Under the cap, memory ends before these limits are reached.
TEST_F(LimitsTest, Instructions) {
  ExpectRefused("RESOURCE_EXHAUSTED",
                "x = s8[] parameter(0) " + Repeat("v#=not(x) ", kMaxInstructions));
  ExpectRefused("RESOURCE_EXHAUSTED",
                Main("tensor<i8>", Repeat("%#=stablehlo.not %x:tensor<i8>\n", kMaxInstructions)));
}

TEST_F(LimitsTest, Calls) {
  const std::string first = "c0 { x = s8[] constant(0) }\n";
  const std::string leaf = "func.func private @c0() { return }\n";
  const auto main = [](int depth) {
    return "func.func @main() { call @c" + std::to_string(depth) + "() : () -> () return }";
  };
  for (const int depth : {kMaxCallDepth, 20'000}) {
    ExpectRefused("limit of 64", first + Repeat("c+ { x = call(), to_apply=c# }\n", depth));
    ExpectRefused("limit of 64",
                  leaf +
                      Repeat("func.func private @c+() { call @c#() : () -> () return }\n", depth) +
                      main(depth));
    ExpectRefused(
        "limit of",
        Main("tensor<i32>", Repeat("\"stablehlo.case\"(%x) ({\n", depth) +
                                Repeat("stablehlo.return }) : (tensor<i32>) -> ()\n", depth)));
  }
  for (const int depth : {17, kMaxCallDepth - 2}) {
    ExpectRefused(
        "with its calls expanded",
        first + Repeat("c+ { x = call(), to_apply=c#  y = call(), to_apply=c# }\n", depth));
    ExpectRefused(
        "with its calls expanded",
        leaf +
            Repeat(
                "func.func private @c+() { call @c#() : () -> () call @c#() : () -> () return }\n",
                depth) +
            main(depth));
  }
}

TEST_F(LimitsTest, Parameters) {
  ExpectRefused("65535", Repeat("p# = s8[] parameter(#)\n", kMaxTupleNodes + 1));
  // Under the cap, memory ends first.
  ExpectRefused("RESOURCE_EXHAUSTED",
                Main("tensor<i8>" + Repeat(", %p#: tensor<i8>", kMaxTupleNodes)));
  const int count = kMaxInstructions / kMaxTupleNodes + 2;
  ExpectRefused(
      "limit of 4194304 arrays",
      Repeat("p# = (" + Repeat("s8[],", kMaxTupleNodes - 2) + "s8[]) parameter(#)\n", count));
}

TEST_F(LimitsTest, Arrays) {
  for (const int rank : {kMaxRank + 1, 1'000'000}) {
    ExpectRefused("limit of 16", "x = s8[" + Repeat("1,", rank - 1) + "1] parameter(0)");
    ExpectRefused("limit of 16", Main("tensor<" + Repeat("1x", rank) + "i8>"));
  }
  for (const std::string size : {"281474976710657", "9223372036854775807"}) {
    ExpectRefused("limit of 281474976710656", "x = s8[0," + size + "] parameter(0)");
    ExpectRefused("limit of 281474976710656", Main("tensor<0x" + size + "xi8>"));
  }
  ExpectRefused("limit of 281474976710656", "x = s8[4294967296,4294967296] parameter(0)");
  ExpectRefused("limit of 281474976710656", Main("tensor<4294967296x4294967296xi8>"));
  ExpectRefused("64 bits", "x = s8[18446744073709551616] parameter(0)");
  ExpectRefused("64 bits", Main("tensor<18446744073709551616xi8>"));
}

TEST_F(LimitsTest, Literals) {
  ExpectRefused("INVALID_ARGUMENT", "x = s8[1] constant(" + Repeat("{", 1'000'000));
  ExpectRefused("limit of 32", "x = constant(" + Repeat("(", 1'000'000));
  ExpectRefused("INVALID_ARGUMENT", "x = c128[281474976710656] constant({1})");
  const auto constant = [](const std::string& value, const std::string& type) {
    return Main("tensor<i8>",
                "%c = stablehlo.constant dense<" + value + "> : tensor<" + type + ">");
  };
  ExpectRefused("INVALID_ARGUMENT",
                constant(Repeat("[", 1'000'000) + Repeat("]", 1'000'000), "1xi8"));
  ExpectRefused("INVALID_ARGUMENT", constant("[1, 2]", "281474976710656xf64"));
  ExpectRefused("INVALID_ARGUMENT", constant("\"0x0102\"", "281474976710656xf64"));
}

TEST_F(LimitsTest, Tuples) {
  for (const int depth : {kMaxTupleDepth + 1, 1'000'000}) {
    ExpectRefused("limit of 32",
                  "x = " + Repeat("(", depth) + Repeat(")", depth) + " parameter(0)");
    ExpectRefused("nested deeper", Main(Repeat("tuple<", depth) + Repeat(">", depth)));
  }
  ExpectRefused("limit of 65536", "x = (" + Repeat("s8[],", kMaxTupleNodes) + "s8[]) parameter(0)");
  ExpectRefused("limit of 65536",
                Main("tuple<" + Repeat("tensor<i8>,", kMaxTupleNodes) + "tensor<i8>>"));
  const std::string doubled = "t0 = s8[] parameter(0) " + Repeat("t+ = tuple(t#, t#) ", 15);
  ExpectRefused("limit of 65536", doubled + "t16 = tuple(t15, t15)");
  ExpectRefused("limit of 67108864 tuple elements", doubled + Repeat("c# = copy(t15) ", 1000));
}

TEST_F(LimitsTest, Windows) {
  const std::string x =
      "f { a = s8[] parameter(0) b = s8[] parameter(1) c = add(a, b) }\n"
      "ENTRY e { x = s8[4,4] parameter(0) z = s8[] parameter(1) y = ";
  ExpectRefused("above the limit", x + "slice(x), slice={[0:4:72057594037927936], [0:4]} }");
  ExpectRefused("above the limit", x + "pad(x, z), padding=0_0_9223372036854775807x0_0 }");
  const std::string window = x + "reduce-window(x, z), to_apply=f, window={";
  ExpectRefused("the window is above the limit", window + "size=4294967296x4294967296} }");
  ExpectRefused("the padded operand",
                window + "size=1x1 stride=1073741824x1073741824 pad=0_1073741824x0_1073741824} }");
  ExpectRefused("limit of 281474976710656",
                window + "size=1x1 stride=33554432x33554432 pad=0_33554432x0_33554432} }");
  ExpectRefused(
      "above the limit",
      Main("tensor<4xi8>",
           "%y = stablehlo.slice %x [0:4:72057594037927936] : (tensor<4xi8>) -> tensor<1xi8>"));
}

TEST_F(LimitsTest, CountsInS32) {
  const std::string x = "x = f32[2147483648] parameter(0) y = ";
  ExpectRefused("fit in s32", x + "get-dimension-size(x), dimensions={0}");
  ExpectRefused("fit in s32", x + "topk(x), k=1");
  ExpectRefused("feature_group_count",
                "x = f32[1,1] parameter(0) y = convolution(x, x), dim_labels=bf_io->bf, "
                "feature_group_count=2147483648");
  ExpectRefused("fit in s32", Main("tensor<2147483648xf32>",
                                   "%y = stablehlo.get_dimension_size %x, dim = 0 : "
                                   "(tensor<2147483648xf32>) -> tensor<i32>"));
}

TEST_F(LimitsTest, DevicesAndThreads) {
  const std::string x = " x = s8[4] parameter(0)";
  ExpectRefused("1024", "HloModule m, num_partitions=1025" + x);
  ExpectRefused("1024", "module attributes {mhlo.num_partitions = 1025 : i32} {" +
                            Main("tensor<i8>", "%id = stablehlo.partition_id : tensor<ui32>") +
                            "}");
  ExpectRefused("1024", x + ", sharding={devices=[1025]<=[1025]}");
  ExpectRefused("1024", Main("tensor<4xi8> {mhlo.sharding = \"{devices=[1025]<=[1025]}\"}"));
  ExpectRefused("1024", x + " y = collective-permute(x), source_target_pairs={{0,1024}}");
  ExpectRefused(
      "1024",
      x + " y = all-to-all(x), dimensions={0}, replica_groups=[1,4294967296]<=[4294967296]");
  ExpectRefused("limit of 2048 meshes",
                "HloModule m, frontend_attributes={xla.sdy.meshes={" + Repeat("m# = <[]>, ", 2048) +
                    "m = <[]>}}" + x,
                {"--partitions", "2"});
  ExpectRefused("1024", x, {"--partitions", "1025"});
  ExpectRefused("256", x, {"--threads", "257"});
}

}  // namespace
}  // namespace picohlo
