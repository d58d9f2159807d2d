// Writes a StableHLO function of one array with symbolic sizes, much as JAX would.
#ifndef PICOHLO_TOOLS_TESTING_SYMBOLIC_WRITER_H_
#define PICOHLO_TOOLS_TESTING_SYMBOLIC_WRITER_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tools/arrays/random.h"

namespace picohlo::test::symbolic {

// A value in the text, and its type.
struct Named {
  std::string name;
  std::string type;
};

// An i32 that depends only on the input's sizes, and its value in each run.
struct Size {
  int64_t least() const;
  int64_t most() const;

  Named value;
  std::vector<int64_t> in_run;
  bool is_symbolic = false;
};

using Sizes = std::vector<Size>;

struct Array {
  int rank() const { return static_cast<int>(sizes.size()); }

  Named value;
  Sizes sizes;
};

std::string TypeOf(const Sizes& sizes, const std::string& element = "f32");
// "1, 2, 3".
std::string Join(const std::vector<int64_t>& numbers);

class Writer {
 public:
  Writer(uint64_t seed, int runs) : random(seed), runs_(runs) {}

  // Appends an op in the generic form. `rest` holds its regions and attributes.
  Named Op(const std::string& name, const std::vector<Named>& operands, const std::string& type,
           const std::string& rest = "");
  Array ArrayOp(const std::string& name, const std::vector<Named>& operands, const Sizes& sizes,
                const std::string& rest = "");
  // The region in which `body` gives the results.
  std::string Region(const std::vector<std::string>& argument_types,
                     const std::function<std::vector<Named>(const std::vector<Named>&)>& body);
  // A region of one op on two f32 scalars, in the parentheses of the generic form.
  std::string Reducer(const std::string& op);
  std::string NewName() { return "%v" + std::to_string(next_name_++); }

  Named Float(const std::string& value);
  Named Compare(const Named& x, const std::string& direction, const Named& y);
  Size Int(int64_t value);
  // For add, subtract, multiply, minimum and maximum.
  Size Calculate(const std::string& op, const Size& x, const Size& y);
  Size Plus(const Size& x, int64_t k) { return Calculate("add", x, Int(k)); }
  Size Minus(const Size& x, const Size& y) { return Calculate("subtract", x, y); }
  // Rounds down, in JAX's spelling.
  Size Over(const Size& x, int64_t divisor);
  Named Vector(const std::vector<Named>& scalars);
  Named Vector(const Sizes& sizes);

  Named Splat(const Named& scalar, const Sizes& sizes, const std::string& element = "f32");
  Named Iota(const Sizes& sizes, int dimension, const std::string& element = "f32");

  arrays::Random random;
  std::string text;

 private:
  int runs_;
  int next_name_ = 0;
};

// Applies a random op to `x`. Gives false if that op does not suit it.
bool ApplyRecipe(Writer& w, Array& x);

}  // namespace picohlo::test::symbolic

#endif  // PICOHLO_TOOLS_TESTING_SYMBOLIC_WRITER_H_
