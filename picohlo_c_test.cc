#include <gtest/gtest.h>

#include <cstring>
#include <string>
#include <vector>

#include "picohlo.h"

namespace picohlo {
namespace {

constexpr char kAdd[] = R"(HloModule m, input_output_alias={ {}: (1, {}, may-alias) }
ENTRY e { w = f32[3] parameter(0)  x = f32[3] parameter(1)  ROOT sum = f32[3] add(w, x) })";

constexpr char kForever[] = R"(
forever { x = s32[] parameter(0)  ROOT c = pred[] compare(x, x), direction=EQ }
step { x = s32[] parameter(0)  ROOT y = s32[] not(x) }
ENTRY e { x = s32[] parameter(0)  ROOT w = s32[] while(x), condition=forever, body=step })";

picohlo_memory MemoryOf(std::vector<char>& bytes) { return {bytes.data(), bytes.size()}; }

class CApiTest : public testing::Test {
 protected:
  int Compile(const char* text) {
    status_ = picohlo_compile(text, std::strlen(text), &options_, MemoryOf(scratch_),
                              MemoryOf(persistent_), &program_);
    return status_.code;
  }

  int Run(const std::vector<picohlo_input>& inputs, picohlo_output output) {
    status_ = picohlo_run(program_, inputs.data(), static_cast<int>(inputs.size()), &output, 1,
                          MemoryOf(scratch_), &run_options_);
    return status_.code;
  }

  std::vector<char> scratch_ = std::vector<char>(1 << 20);
  std::vector<char> persistent_ = std::vector<char>(1 << 20);
  picohlo_compile_options options_ = {.struct_size = sizeof(options_)};
  picohlo_run_options run_options_ = {.struct_size = sizeof(run_options_)};
  const picohlo_program* program_ = nullptr;
  picohlo_status status_ = {};
};

TEST_F(CApiTest, NullHandlesDescribeNothing) {
  EXPECT_EQ(picohlo_workspace_bytes(nullptr), 0U);
  EXPECT_EQ(picohlo_input_count(nullptr), 0);
  EXPECT_EQ(picohlo_output_info(nullptr, 0), nullptr);
  EXPECT_STREQ(picohlo_array_name(nullptr, nullptr), "");
  EXPECT_STREQ(picohlo_array_type(nullptr), "");
  EXPECT_EQ(picohlo_array_element_bytes(nullptr), 0U);
  EXPECT_EQ(picohlo_array_rank(nullptr), -1);
  EXPECT_EQ(picohlo_array_dim(nullptr, 0), -1);
  EXPECT_EQ(picohlo_array_dim_is_dynamic(nullptr, 0), 0);
  EXPECT_EQ(picohlo_array_bytes(nullptr), -1);
  EXPECT_EQ(picohlo_array_alias(nullptr), -1);
}

TEST_F(CApiTest, RefusesMemoriesThatOverlap) {
  const auto compile = [&](picohlo_memory scratch, picohlo_memory persistent) {
    return picohlo_compile(kAdd, sizeof(kAdd) - 1, &options_, scratch, persistent, &program_).code;
  };
  const size_t half = scratch_.size() / 2;
  const picohlo_memory upper = {scratch_.data() + half, half};
  EXPECT_EQ(compile({scratch_.data(), half + 1}, upper), PICOHLO_INVALID_ARGUMENT);
  EXPECT_EQ(compile({scratch_.data(), half}, upper), PICOHLO_OK);
  const picohlo_input weight = {scratch_.data(), 12};
  options_.weights = &weight;
  options_.weight_count = 1;
  EXPECT_EQ(Compile(kAdd), PICOHLO_INVALID_ARGUMENT);
}

TEST_F(CApiTest, RefusesAnOutputOnAnInputThatIsNotDonated) {
  ASSERT_EQ(Compile(kAdd), PICOHLO_OK);
  float w[] = {1, 2, 3};
  float x[] = {10, 20, 30};
  EXPECT_EQ(Run({{w, 12}, {x, 12}}, {w, 12}), PICOHLO_INVALID_ARGUMENT);
  EXPECT_EQ(Run({{x, 12}, {x, 12}}, {x, 12}), PICOHLO_INVALID_ARGUMENT);
  EXPECT_EQ(Run({{w, 12}, {x, 12}}, {x, 12}), PICOHLO_OK);
  EXPECT_EQ(x[2], 33);
}

TEST_F(CApiTest, DescribesAndRunsAProgramWithWeights) {
  float w[] = {1, 2, 3};
  const picohlo_input weight = {w, sizeof(w)};
  picohlo_compile_sizes sizes = {};
  options_.weights = &weight;
  options_.weight_count = 1;
  options_.sizes = &sizes;
  ASSERT_EQ(Compile(kAdd), PICOHLO_OK) << status_.message;
  scratch_ = std::vector<char>(sizes.scratch_bytes);
  persistent_ = std::vector<char>(sizes.persistent_bytes);
  ASSERT_EQ(Compile(kAdd), PICOHLO_OK) << status_.message;
  w[0] = 100;

  ASSERT_EQ(picohlo_input_count(program_), 1);
  ASSERT_EQ(picohlo_output_count(program_), 1);
  EXPECT_EQ(picohlo_input_info(program_, 1), nullptr);
  size_t length = 0;
  const char* name = picohlo_array_name(picohlo_output_info(program_, 0), &length);
  EXPECT_EQ(std::string(name, length), "sum");
  const picohlo_array_info* input = picohlo_input_info(program_, 0);
  EXPECT_STREQ(picohlo_array_type(input), "f32");
  EXPECT_EQ(picohlo_array_element_bytes(input), 4U);
  EXPECT_EQ(picohlo_array_rank(input), 1);
  EXPECT_EQ(picohlo_array_dim(input, 0), 3);
  EXPECT_EQ(picohlo_array_dim(input, 1), -1);
  EXPECT_EQ(picohlo_array_bytes(input), 12);
  EXPECT_EQ(picohlo_array_alias(input), 0);

  float x[] = {10, 20, 30};
  scratch_.resize(picohlo_workspace_bytes(program_));
  ASSERT_EQ(Run({{x, sizeof(x)}}, {x, sizeof(x)}), PICOHLO_OK) << status_.message;
  EXPECT_EQ(std::vector(x, x + 3), (std::vector<float>{11, 22, 33}));
}

TEST_F(CApiTest, TakesMarksAndSizeBindings) {
  const char* text = R"(ENTRY e { x = s8[2,4] parameter(0)  n = s32[] parameter(1)
                                  ROOT y = s8[2,4] negate(x) })";
  const char* symbolic = R"(ENTRY e { x = s8[?,4] parameter(0)  n = s32[] parameter(1)
                                      ROOT y = s8[?,4] negate(x) })";
  const picohlo_dynamic_mark mark = {.parameter = 0, .dimension = 0, .bound = 2};
  const picohlo_size_binding binding = {.size_parameter = 1, .dimension = 1};
  const int8_t x[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const int32_t n = 3;
  const int64_t one_row[] = {1, 4};
  int8_t y[8];
  picohlo_dims dims = {};

  options_.dynamic_marks = &mark;
  options_.dynamic_mark_count = 1;
  EXPECT_EQ(Compile(text), PICOHLO_INVALID_ARGUMENT);
  ASSERT_EQ(Compile(symbolic), PICOHLO_OK) << status_.message;
  EXPECT_EQ(picohlo_array_dim_is_dynamic(picohlo_input_info(program_, 0), 0), 1);
  EXPECT_EQ(picohlo_array_dim_is_dynamic(picohlo_input_info(program_, 0), 1), 0);
  ASSERT_EQ(Run({{x, 4, one_row, 2}, {&n, 4}}, {y, 8, &dims}), PICOHLO_OK) << status_.message;
  EXPECT_EQ(std::vector(dims.sizes, dims.sizes + dims.rank), (std::vector<int64_t>{1, 4}));

  options_ = {.struct_size = sizeof(options_), .size_bindings = &binding, .size_binding_count = 1};
  ASSERT_EQ(Compile(text), PICOHLO_OK) << status_.message;
  ASSERT_EQ(Run({{x, 8}, {&n, 4}}, {y, 8, &dims}), PICOHLO_OK) << status_.message;
  EXPECT_EQ(std::vector(dims.sizes, dims.sizes + dims.rank), (std::vector<int64_t>{2, 3}));
  EXPECT_EQ(y[3], -5);
}

TEST_F(CApiTest, RunsUnrankedArrays) {
  options_.max_elements = 6;
  ASSERT_EQ(Compile("ENTRY e { x = f32[*] parameter(0)  ROOT y = f32[*] negate(x) }"), PICOHLO_OK);
  EXPECT_EQ(picohlo_array_rank(picohlo_input_info(program_, 0)), -1);
  EXPECT_EQ(picohlo_array_bytes(picohlo_input_info(program_, 0)), -1);
  const float x[] = {1, 2, 3, 4, 5, 6};
  const int64_t sizes[] = {3, 1, 2};
  const picohlo_input input = {x, sizeof(x), sizes, 3};
  picohlo_dims dims = {};
  ASSERT_EQ(picohlo_output_dims(program_, 0, &input, 1, &dims).code, PICOHLO_OK);
  EXPECT_EQ(std::vector(dims.sizes, dims.sizes + dims.rank), std::vector(sizes, sizes + 3));
  float y[6];
  ASSERT_EQ(Run({input}, {y, sizeof(y), &dims}), PICOHLO_OK) << status_.message;
  EXPECT_EQ(y[5], -6);
}

TEST_F(CApiTest, CompilesSymbolicStableHloForTheGivenShapes) {
  const char* text = R"(module {
    func.func public @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %0 = stablehlo.concatenate %x, %x, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
      return %0 : tensor<?xf32>
    }
  })";
  const int64_t size = 2;
  const picohlo_input_shape shape = {&size, 1};
  options_.input_shapes = &shape;
  options_.input_shape_count = 1;
  ASSERT_EQ(Compile(text), PICOHLO_OK) << status_.message;
  EXPECT_EQ(picohlo_array_dim(picohlo_output_info(program_, 0), 0), 4);
  const float x[] = {1, 2};
  std::vector<float> y(4);
  ASSERT_EQ(Run({{x, sizeof(x)}}, {y.data(), 16}), PICOHLO_OK) << status_.message;
  EXPECT_EQ(y, (std::vector<float>{1, 2, 1, 2}));
}

TEST_F(CApiTest, StopsAnEndlessLoop) {
  ASSERT_EQ(Compile(kForever), PICOHLO_OK) << status_.message;
  const int32_t x = 0;
  int32_t y = 0;
  picohlo_cancel_flag flag = {};
  run_options_.cancel = &flag;
  run_options_.max_loop_iterations = 100;
  picohlo_cancel_set(&flag);
  EXPECT_EQ(Run({{&x, 4}}, {&y, 4}), PICOHLO_CANCELLED);
  picohlo_cancel_clear(&flag);
  EXPECT_STREQ(picohlo_code_name(Run({{&x, 4}}, {&y, 4})), "DEADLINE_EXCEEDED");
}

TEST_F(CApiTest, UsesTheCallersThreads) {
  options_.threads = 2;
  ASSERT_EQ(
      Compile("ENTRY e { x = f32[999999] parameter(0)  ROOT y = f32[999999] exponential(x) }"),
      PICOHLO_OK);
  int tasks = 0;
  run_options_.parallel_for_context = &tasks;
  run_options_.parallel_for = [](void* total, int count, void (*task)(void*, int), void* argument) {
    *static_cast<int*>(total) += count;
    while (count > 0) task(argument, --count);
  };
  const std::vector<float> x(999999);
  std::vector<float> y(x.size());
  ASSERT_EQ(Run({{x.data(), 4 * x.size()}}, {y.data(), 4 * y.size()}), PICOHLO_OK);
  EXPECT_GE(tasks, 2);
  EXPECT_EQ(y.back(), 1);
}

TEST_F(CApiTest, HasLapackOnlyIfAsked) {
  const char* text = R"(ENTRY e { a = f32[1,1] parameter(0)
    ROOT lu = (f32[1,1], s32[1], s32[]) custom-call(a), custom_call_target="lapack_sgetrf_ffi" })";
  EXPECT_EQ(Compile(text), PICOHLO_UNIMPLEMENTED);
  options_.custom_calls = picohlo_lapack();
  EXPECT_EQ(Compile(text), PICOHLO_OK) << status_.message;
}

TEST_F(CApiTest, OptionsMayBeOlderOrNewerThanTheLibrary) {
  options_.threads = -1;
  EXPECT_EQ(Compile(kAdd), PICOHLO_INVALID_ARGUMENT);
  options_.struct_size = offsetof(picohlo_compile_options, threads);
  EXPECT_EQ(Compile(kAdd), PICOHLO_OK);
  options_.struct_size = 0;
  EXPECT_EQ(Compile(kAdd), PICOHLO_INVALID_ARGUMENT);

  struct {
    picohlo_compile_options known;
    int64_t unknown;
  } newer = {{.struct_size = sizeof(newer)}, 0};
  for (const int code : {PICOHLO_OK, PICOHLO_UNIMPLEMENTED}) {
    const picohlo_status status = picohlo_compile(
        kAdd, sizeof(kAdd) - 1, &newer.known, MemoryOf(scratch_), MemoryOf(persistent_), &program_);
    EXPECT_EQ(status.code, code);
    ++newer.unknown;
  }
}

TEST_F(CApiTest, RefusesBadArguments) {
  float x[3] = {};
  ASSERT_EQ(Compile(kAdd), PICOHLO_OK);
  EXPECT_EQ(Run({{x, 12}, {x, 8}}, {x, 12}), PICOHLO_INVALID_ARGUMENT);
  EXPECT_EQ(Run({{x, 12}, {x, 12, nullptr, 1}}, {x, 12}), PICOHLO_INVALID_ARGUMENT);
  EXPECT_EQ(picohlo_run(program_, nullptr, 2, nullptr, 1, MemoryOf(scratch_), nullptr).code,
            PICOHLO_INVALID_ARGUMENT);
  EXPECT_EQ(picohlo_compile(kAdd, sizeof(kAdd) - 1, nullptr, {}, {}, &program_).code,
            PICOHLO_RESOURCE_EXHAUSTED);
  EXPECT_EQ(Compile("ENTRY e { x = f32[] nonesuch() }"), PICOHLO_UNIMPLEMENTED);
  EXPECT_NE(std::strstr(status_.message, "nonesuch"), nullptr);
  EXPECT_EQ(program_, nullptr);
  EXPECT_EQ(Run({}, {}), PICOHLO_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace picohlo
