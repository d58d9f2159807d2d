#include "passes/dynamic/tests/modules.h"

#include <sstream>

namespace picohlo::test {
namespace {

std::string Binary(const std::string& name, const std::string& root) {
  return name + " {\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n ROOT r = " + root + "\n}\n";
}

void AddInput(std::ostream& out, const std::string& name, const std::string& shape, int number) {
  const std::string type = shape.substr(0, shape.find('['));
  const std::string dims = shape.substr(type.size() + 1, shape.size() - type.size() - 2);
  std::string bounds = "[";
  std::istringstream items(dims);
  for (std::string item; std::getline(items, item, ',');) {
    bounds += (bounds.size() > 1 ? "," : "") + item.substr(item.find('=') + 1);
  }
  bounds += "]";
  std::string value = dims.find('<') == std::string::npos ? name : name + ".whole";
  out << value << " = " << type << bounds << " parameter(" << number << ")\n";
  items = std::istringstream(dims);
  int d = 0;
  for (std::string item; std::getline(items, item, ','); ++d) {
    if (item.find('<') == std::string::npos) continue;
    const std::string p = name + "." + std::to_string(d);
    out << p << "k = s32[] constant(" << std::stoi(item) << ")\n"
        << p << "n = opt-barrier(" << p << "k)\n";
    if (type == "f32") {
      out << p << "i = s32" << bounds << " iota(), iota_dimension=" << d << "\n"
          << p << "b = s32" << bounds << " broadcast(" << p << "k), dimensions={}\n"
          << p << "in = compare(" << p << "i, " << p << "b), direction=LT\n"
          << p << "nan = f32" << bounds << " broadcast(poison), dimensions={}\n"
          << p << "x = select(" << p << "in, " << value << ", " << p << "nan)\n";
      value = p + "x";
    }
    const bool is_last = items.eof() || dims.find('<', items.tellg()) == std::string::npos;
    const std::string sized = is_last ? name : p;
    out << sized << " = set-dimension-size(" << value << ", " << p << "n), dimensions={" << d
        << "}\n";
    value = sized;
  }
}

}  // namespace

std::string DynamicModule(const std::string& body, const std::string& callees) {
  std::ostringstream out;
  out << "HloModule m\n"
      << Binary("sum", "add(a, b)") << Binary("max", "maximum(a, b)") << Binary("last", "copy(b)")
      << Binary("ge", "compare(a, b), direction=GE") << Binary("lt", "compare(a, b), direction=LT")
      << callees << "\nENTRY main {\n"
      << "zero = f32[] constant(0)\nlowest = f32[] constant(-inf)\npoison = f32[] constant(nan)\n";
  for (int i = 0; i < 10; ++i) {
    const std::string name = "i" + std::to_string(i);
    if (body.find(name) != std::string::npos) out << name << " = s32[] constant(" << i << ")\n";
  }
  std::istringstream lines(body);
  int inputs = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.ends_with(']') || line.find('(') != std::string::npos) {
      out << line << "\n";
      continue;
    }
    std::string name;
    std::string equals;
    std::string shape;
    std::istringstream(line) >> name >> equals >> shape;
    AddInput(out, name, shape, inputs++);
  }
  out << "}\n";
  return out.str();
}

}  // namespace picohlo::test
