// An image imports what its steps call, and that follows from its target alone.
#include <gtest/gtest.h>

#include <bit>
#include <set>
#include <string>

#include "hlo/text/parser.h"
#include "interp/lower/lower.h"
#include "interp/lower/tile/tests/harness.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

using Names = std::set<std::string>;

class Constants final : public ConstantBlock {
 public:
  const std::byte* start() const override { return bytes_; }
  StatusOr<const std::byte*> Add(int64_t bytes, size_t /*alignment*/,
                                 FunctionRef<void(std::byte*)> fill) override {
    std::byte* added = bytes_ + used_;
    used_ += RoundUp(bytes, 64);
    fill(added);
    return added;
  }

 private:
  alignas(64) std::byte bytes_[4096] = {};
  int64_t used_ = 0;
};

// Gives the kernels that the image imports, but for the plain copy.
Names Imports(std::string_view target, const std::string& body) {
  HeapArena arena;
  Constants constants;
  const std::string text = "ENTRY e { " + body + " }";
  const StatusOr<Module*> module = ParseHlo(text, arena);
  const StatusOr<const Image*> image =
      !module.ok()
          ? module.status()
          : LowerToImage(**module,
                         {&kF32Kernels, &kF32MathKernels, &kF64Kernels, &kSmallArraysKernels}, {},
                         *Target::Named(target, arena), constants);
  EXPECT_TRUE(image.ok()) << image.status().message();
  if (!image.ok()) return {};
  const PartReader parts(*image);
  Names names;
  for (const Import& import : parts.Get((*image)->imports)) names.emplace(parts.Get(import.kernel));
  names.erase("kCopyBytesKernel");
  return names;
}

TEST(TileImportsTest, OnlyTargetsWithVectorsGetRegisterChains) {
  const std::string body = "x = f32[4096] parameter(0)  y = add(x, x)  ROOT z = multiply(y, x)";
  Names names = {"kLoopKernel", "kTileF32ArithmeticKernel"};
  EXPECT_EQ(Imports("cortex-m4", body), names);
  EXPECT_EQ(Imports("x86-64", body), names);
  names.insert("kRegisterChainKernel");
  EXPECT_EQ(Imports("x86-64-v3", body), names);
  EXPECT_EQ(Imports("aarch64", body), names);
}

TEST(TileImportsTest, SmallArraysFoldOnlyWhatEveryHostComputesAlike) {
  const auto with_log_of = [](const std::string& type, const std::string& constant) {
    return Imports("aarch64",
                   "x = " + type + "[] parameter(0)  c = " + type + "[] constant(" + constant +
                       ")  l = log(c)  y = add(x, l)  z = multiply(y, y)  ROOT w = subtract(z, x)");
  };
  EXPECT_EQ(with_log_of("f32", "2"), Names{"kSmallArraysKernel"});
  EXPECT_EQ(with_log_of("f32", "-2"), (Names{"kSmallArraysKernel", "kTileF32MathKernel"}));
  EXPECT_EQ(with_log_of("f64", "2"), (Names{"kSmallArraysKernel", "kTileF64MathKernel"}));
}

TEST(TileImportsTest, AVariantWithAnUnknownTypeIsNotFound) {
  const auto unknown = static_cast<ElementType>(kElementTypeCount);
  for (const TileVariant variant : {TileVariant{TileCode::kConvert, unknown, ElementType::kF32},
                                    TileVariant{TileCode::kConvert, ElementType::kF32, unknown}}) {
    for (const Kernel* kernel : {&kTileConvertKernel, &kTileConvertAnyKernel}) {
      EXPECT_EQ(kernel->find(Isa::kPortable, std::bit_cast<uint32_t>(variant)), nullptr);
    }
  }
}

}  // namespace
}  // namespace picohlo::test
