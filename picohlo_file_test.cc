// Storing and loading. Every test that compares the engines also runs its module from a file.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "interp/runtime/link.h"
#include "interp/runtime/stored_file.h"
#include "picohlo.h"
#include "picohlo.hpp"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

constexpr int kWidth = 64;

std::string Dense(int rows) {
  const std::string shape = "f32[" + std::to_string(rows) + ",64]";
  return "ENTRY e { w = f32[64,64] parameter(0)  x = " + shape +
         " parameter(1)  ROOT y = " + shape +
         " dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0} }";
}

testing::AssertionResult Says(const Status& status, StatusCode code, const std::string& part) {
  if (status.code() == code && std::string(status.message()).find(part) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << StatusCodeName(status.code()) << ": " << status.message();
}

class FileTest : public testing::Test {
 protected:
  FileTest() {
    for (size_t i = 0; i < matrix_.size(); ++i) matrix_[i] = static_cast<float>(i % 7) - 3;
  }

  std::span<std::byte> Room(size_t bytes, int junk = 0xa5) {
    auto* start = static_cast<std::byte*>(memory_.Allocate(bytes, 64));
    std::memset(start, junk, bytes);
    return {start, bytes};
  }

  EntryPoint Entry(std::string_view text, std::string_view name = "main") const {
    return {name, text, {.weights = weights_}};
  }

  std::span<std::byte> Store(List<EntryPoint> entries, const StoreOptions& options = {},
                             int junk = 0xa5) {
    const std::span<std::byte> room = Room(1 << 17, junk);
    Arena scratch(Room(1 << 18, junk));
    const StatusOr<size_t> bytes = CompileToFile(entries, options, scratch, room);
    EXPECT_TRUE(bytes.ok()) << bytes.status().message();
    return room.first(*bytes);
  }

  Status ImageError(std::span<const std::byte> file, const LoadOptions& options = {}) {
    return LoadImage(file, AllKernels(), options, persistent_).status();
  }

  // Changes the header as another writer would have.
  static void Rewrite(std::span<std::byte> file, FunctionRef<void(FileHeader&)> change) {
    auto& header = *reinterpret_cast<FileHeader*>(file.data());
    change(header);
    header.header_checksum = HeaderChecksum(header);
  }

  // With rows of ones, each result is the sum of a column of the weights.
  void ExpectColumnSums(const Program& program) const {
    const auto count = static_cast<size_t>(program.inputs()[0].shape.element_count());
    const std::vector<float> x(count, 1);
    std::vector<float> y(count);
    std::vector<float> want(count);
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < kWidth; ++k) want[i] += matrix_[k * kWidth + i % kWidth];
    }
    std::vector<std::byte> workspace(program.workspace_bytes());
    ASSERT_TRUE(program.Run({{x.data(), 4 * count}}, {{y.data(), 4 * count}}, workspace).ok());
    EXPECT_EQ(y, want);
  }

  static Target Foreign() {
    return {Target::Host().isa() == Isa::kNeon ? Target::kAvx2 : Target::kNeon, 8};
  }

  std::vector<float> matrix_ = std::vector<float>(size_t{kWidth} * kWidth);
  const InputArray weights_[1] = {{matrix_.data(), 4 * matrix_.size()}};
  const std::string text_ = Dense(20);
  test::HeapArena memory_;
  test::HeapArena scratch_;
  test::HeapArena persistent_;
};

TEST_F(FileTest, TheBytesDoNotDependOnWhatMemoryHeld) {
  for (const NamedTarget& named : NamedTargets()) {
    const std::span<std::byte> first = Store({Entry(text_)}, {named.target}, 0x00);
    const std::span<std::byte> second = Store({Entry(text_)}, {named.target}, 0xff);
    EXPECT_TRUE(std::ranges::equal(first, second)) << named.name;
  }
}

TEST_F(FileTest, AProgramNeedsOnlyItsFileAndTheBytesThatItStates) {
  const std::span<std::byte> file = Store({Entry(text_)}, {.strip = true});
  const std::span<std::byte> moved = Room(file.size() + 100);
  std::ranges::copy(file, moved.begin());
  std::ranges::fill(file, std::byte{0xff});
  const Image& image = (*LoadImage(moved, AllKernels(), {}, persistent_))->image();
  EXPECT_LT(ProgramBytes(image), 1024);
  Arena arena(Room(ProgramBytes(image) + 1).subspan(1));
  const StatusOr<const Program*> program = LoadImage(moved, AllKernels(), {}, arena);
  ASSERT_TRUE(program.ok()) << program.status().message();
  ExpectColumnSums(**program);
}

TEST_F(FileTest, EntriesShareOneCopyOfTheWeights) {
  const std::string other = Dense(33);
  const std::span<std::byte> file =
      Store({Entry(text_, "short"), Entry(other, "long")}, {.strip = true});
  EXPECT_LT(file.size(), weights_[0].bytes * 5 / 4);
  for (const auto& [name, rows] : {std::pair("short", 20), std::pair("long", 33)}) {
    const Program* program = *LoadImage(file, AllKernels(), {.entry = name}, persistent_);
    ASSERT_NE(program, nullptr);
    EXPECT_EQ(program->inputs()[0].shape.dim(0), rows);
    ExpectColumnSums(*program);
  }
  EXPECT_TRUE(Says(ImageError(file), StatusCode::kNotFound, "one of \"short\" \"long\""));
  EXPECT_TRUE(Says(ImageError(file, {.entry = "main"}), StatusCode::kNotFound, "\"main\""));
}

TEST_F(FileTest, EveryCutIsRefused) {
  const std::span<std::byte> file = Store({Entry(text_)});
  for (size_t bytes = 0; bytes < file.size(); ++bytes) {
    ASSERT_TRUE(Says(ImageError(file.first(bytes)), StatusCode::kInvalidArgument,
                     bytes < 5 ? "not a file that picohlo compiled" : "cut short"))
        << bytes;
  }
}

TEST_F(FileTest, EveryDamagedByteIsFound) {
  const std::span<std::byte> file = Store({Entry(text_)});
  const size_t weights_end =
      sizeof(FileHeader) + StoredFile::Open(file, scratch_)->weights().size();
  for (size_t i = 0; i < file.size();
       i += i >= sizeof(FileHeader) && i + 97 < weights_end ? 97 : 1) {
    const bool is_weight = i >= sizeof(FileHeader) && i < weights_end;
    file[i] ^= std::byte{0x10};
    ASSERT_EQ(ImageError(file).ok(), is_weight) << i;
    const Status status = Load(file, {.verify_weights = true}, scratch_, persistent_).status();
    ASSERT_FALSE(status.ok()) << i;
    if (i >= 12) {
      const char* part = is_weight ? "weights" : "tables";
      ASSERT_TRUE(
          Says(status, StatusCode::kInvalidArgument, i < sizeof(FileHeader) ? "header" : part))
          << i;
    }
    file[i] ^= std::byte{0x10};
  }
}

// A right checksum must not make the loader follow a wrong offset. ASan watches this.
TEST_F(FileTest, MalformedTablesWithARightChecksumAreRefusedOrDescribed) {
  EntryPoint entry = Entry(text_);
  entry.options.lower.describe_steps = true;
  const std::span<std::byte> whole = Store({entry}, {.strip = true});
  const std::span<std::byte> file = Room(whole.size());
  const std::span<std::byte> tables =
      file.last(StoredFile::Open(whole, scratch_)->header().tables_bytes);
  int refused = 0;
  for (std::byte& byte : tables) {
    std::ranges::copy(whole, file.begin());
    byte ^= std::byte{0x81};
    Rewrite(file, [&](FileHeader& header) {
      header.tables_checksum = Checksum(tables.data(), tables.size());
    });
    TempArena temp(persistent_);
    const StatusOr<const Program*> program =
        LoadImage(file, AllKernels(), {.describe_steps = true}, temp);
    refused += program.ok() ? 0 : 1;
    if (!program.ok()) continue;
    for (const StepInfo& step : (*program)->step_infos()) {
      EXPECT_LE(step.kernel.data() + step.kernel.size(),
                reinterpret_cast<const char*>(file.data() + file.size()));
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(FileTest, ALaterFormatAndAMisalignedFileAreRefused) {
  const std::span<std::byte> file = Store({Entry(text_)});
  const std::span<std::byte> shifted = Room(file.size() + 8).subspan(8);
  std::ranges::copy(file, shifted.begin());
  EXPECT_TRUE(Says(ImageError(shifted), StatusCode::kInvalidArgument, "aligned to 64"));
  Rewrite(file, [](FileHeader& header) { header.version = 77; });
  EXPECT_TRUE(Says(ImageError(file), StatusCode::kUnimplemented, "format version 77"));
}

TEST_F(FileTest, AnImageThatDoesNotFitIsCompiledAgainUnlessItIsStripped) {
  for (const bool strip : {false, true}) {
    const std::span<std::byte> old = Store({Entry(text_)}, {.strip = strip});
    Rewrite(old, [](FileHeader& header) {
      header.release = 10203;
      ++header.image_fingerprint;
    });
    const std::span<std::byte> foreign = Store({Entry(text_)}, {Foreign(), strip});
    for (const auto& [file, why] :
         {std::pair(old, "picohlo 1.2.3 (build"), std::pair(foreign, " CPU, and")}) {
      EXPECT_TRUE(Says(ImageError(file), StatusCode::kFailedPrecondition, why));
      const StatusOr<LoadedProgram> loaded = Load(file, {}, scratch_, persistent_);
      if (strip) {
        EXPECT_TRUE(Says(loaded.status(), StatusCode::kFailedPrecondition, why));
        EXPECT_TRUE(Says(loaded.status(), StatusCode::kFailedPrecondition, "stripped"));
        continue;
      }
      ASSERT_TRUE(loaded.ok()) << loaded.status().message();
      EXPECT_NE(std::string(loaded->compiled_because).find(why), std::string::npos);
      ExpectColumnSums(*loaded->program);
    }
  }
  EXPECT_EQ(Load(Store({Entry(text_)}), {}, scratch_, persistent_)->compiled_because, nullptr);
}

TEST_F(FileTest, AMissingKernelIsNamed) {
  EXPECT_TRUE(Says(LoadImage(Store({Entry(text_)}), {}, {}, persistent_).status(),
                   StatusCode::kUnimplemented, "needs the kernel k"));
}

TEST_F(FileTest, A32BitTargetRefusesWhatItCannotAddress) {
  const EntryPoint entry = {.text =
                                "ENTRY e { x = f32[] parameter(0)  ROOT y = f32[600000000] "
                                "broadcast(x), dimensions={} }"};
  EXPECT_TRUE(CompileToFile({entry}, {{0, 8}}, scratch_, Room(4096)).ok());
  EXPECT_TRUE(Says(CompileToFile({entry}, {{0, 4}}, scratch_, Room(4096)).status(),
                   StatusCode::kResourceExhausted, "too large"));
}

TEST_F(FileTest, RefusesBadEntriesAndTooLittleRoom) {
  const auto store = [&](List<EntryPoint> entries, size_t room = 1 << 17) {
    return CompileToFile(entries, {}, scratch_, Room(room)).status();
  };
  EXPECT_TRUE(Says(store({}), StatusCode::kInvalidArgument, "0 entries"));
  EXPECT_TRUE(
      Says(store({Entry(text_), Entry(text_)}), StatusCode::kInvalidArgument, "name of its own"));
  EXPECT_TRUE(Says(store({Entry(text_), Entry("nonsense", "bad")}), StatusCode::kInvalidArgument,
                   "entry bad: "));
  const size_t bytes = Store({Entry(text_)}).size();
  for (const size_t room : {size_t{0}, size_t{63}, size_t{64}, bytes / 3, bytes - 1}) {
    EXPECT_TRUE(Says(store({Entry(text_)}, room), StatusCode::kResourceExhausted, "has room for"));
  }
  EXPECT_TRUE(store({Entry(text_)}, bytes).ok());
}

TEST_F(FileTest, SurvivesEachAllocationFailing) {
  const std::span<std::byte> room = Room(1 << 17);
  const std::span<std::byte> native = Store({Entry(text_)});
  const std::span<std::byte> foreign = Store({Entry(text_)}, {Foreign()});
  EXPECT_EQ(
      test::SweepAllocations([&](Arena& arena) {
        return CompileToFile({Entry(text_, "a"), Entry(text_, "b")}, {}, arena, room).status();
      }),
      std::nullopt);
  for (const std::span<std::byte> file : {native, foreign}) {
    EXPECT_EQ(test::SweepAllocations([&](Arena& arena) {
                return Load(file, {.describe_steps = true}, arena, arena).status();
              }),
              std::nullopt);
  }
}

TEST_F(FileTest, LoadingPreparesEachCustomCallAgain) {
  size_t scratch_bytes = 100;
  const CustomCall triple = {
      "triple",
      [](const CustomCallSite& site, void* context, Arena&) -> StatusOr<size_t> {
        site.settings[0] = site.backend_config.size() + site.operands[0].dim(0);
        return *static_cast<size_t*>(context);
      },
      [](const CustomCallSite& site, List<const void*> in, List<void*> out, std::span<std::byte>,
         void*) {
        *static_cast<int32_t*>(out[0]) =
            *static_cast<const int32_t*>(in[0]) * static_cast<int32_t>(site.settings[0]);
        return OkStatus();
      },
      &scratch_bytes};
  const List<CustomCall> calls(&triple, 1);
  const std::span<std::byte> file = Store({{.text = R"(ENTRY e { x = s32[1] parameter(0)
      ROOT y = s32[1] custom-call(x), custom_call_target="triple", backend_config={} })",
                                            .options = {.lower = {.custom_calls = calls}}}});
  EXPECT_TRUE(Says(ImageError(file), StatusCode::kUnimplemented, "\"triple\" is not registered"));
  const Program* program = *LoadImage(file, AllKernels(), {.custom_calls = calls}, persistent_);
  ASSERT_NE(program, nullptr);
  const int32_t x = 7;
  int32_t y = 0;
  ASSERT_TRUE(program->Run({{&x, 4}}, {{&y, 4}}, Room(program->workspace_bytes())).ok());
  EXPECT_EQ(y, 21);
  scratch_bytes = 101;
  EXPECT_TRUE(Says(ImageError(file, {.custom_calls = calls}), StatusCode::kFailedPrecondition,
                   "more scratch"));
}

TEST_F(FileTest, CStoresAndLoads) {
  const auto memory = [&](size_t bytes) { return picohlo_memory{Room(bytes).data(), bytes}; };
  const picohlo_input weight = {weights_[0].data, weights_[0].bytes};
  const picohlo_compile_options compile = {
      .struct_size = sizeof(compile), .weights = &weight, .weight_count = 1};
  const picohlo_entry entry = {"dense", text_.data(), text_.size(), &compile};
  const char* because = "";
  const picohlo_load_options load = {sizeof(load), "dense", nullptr, &because, 1};
  const picohlo_memory scratch = memory(1 << 18);
  for (const char* target : {"host", Target::Host().isa() == Isa::kNeon ? "x86-64" : "aarch64"}) {
    const bool is_native = std::string_view(target) == "host";
    const picohlo_store_options store = {sizeof(store), target};
    const picohlo_memory file = memory(1 << 17);
    size_t bytes = 0;
    ASSERT_EQ(picohlo_compile_to_file(&entry, 1, &store, scratch, file, &bytes).code, PICOHLO_OK);
    const picohlo_program* program = nullptr;
    EXPECT_EQ(
        picohlo_load_image(file.data, bytes, picohlo_all_kernels(), &load, memory(1024), &program)
            .code,
        is_native ? PICOHLO_OK : PICOHLO_FAILED_PRECONDITION);
    EXPECT_EQ(picohlo_load(file.data, bytes, &load, scratch, file, &program).code,
              PICOHLO_INVALID_ARGUMENT);
    ASSERT_EQ(picohlo_load(file.data, bytes, &load, scratch, memory(1 << 16), &program).code,
              PICOHLO_OK);
    EXPECT_EQ(because == nullptr, is_native);
    ExpectColumnSums(*reinterpret_cast<const Program*>(program));

    const picohlo_memory again = memory(1 << 17);
    ASSERT_EQ(picohlo_compile_file_again(file.data, bytes, nullptr, scratch, again, &bytes).code,
              PICOHLO_OK);
    ASSERT_EQ(picohlo_load(again.data, bytes, &load, scratch, memory(1024), &program).code,
              PICOHLO_OK);
    EXPECT_EQ(because, nullptr);
    ExpectColumnSums(*reinterpret_cast<const Program*>(program));
  }
}

}  // namespace
}  // namespace picohlo
