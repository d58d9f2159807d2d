#include "passes/bounding/branches.h"

#include "passes/dynamic/support/leaves.h"

namespace picohlo::bounding {

Value* Branches::Join(refinement::Site& site) {
  if (site.op->shape().is_bounded() || site.callees.empty()) return nullptr;
  Vector<Value*> roots(arena_);
  Vector<DimVector> bounds(arena_);
  for (const Computation* branch : site.callees) {
    Value* root = branch->parameter_count() == 1 ? returned_.Get(branch->parameter(0)) : nullptr;
    if (root == nullptr || !roots.push_back(root)) return nullptr;
    int leaf = 0;
    root->shape.ForEachLeaf([&](Shape shape) {
      if (leaf == bounds.size()) bounds.push_back(shape.dims());
      for (int d = 0; leaf < bounds.size() && d < std::min(shape.rank(), bounds[leaf].size());
           ++d) {
        bounds[leaf][d] = std::max(bounds[leaf][d], shape.dim(d));
      }
      ++leaf;
    });
  }
  for (Computation* branch : site.callees) {
    if (site.b->ok()) site.b->Update(Widen(*branch, bounds));
  }
  sizes_.set_builder(*site.b);
  Value* result = values_.Array(site.Emit(Opcode::kConditional, site.operand_count()), {});
  return site.b->ok() ? Unite(*result, roots) : nullptr;
}

Status Branches::Widen(Computation& branch, List<DimVector> bounds) {
  Builder b(&branch);
  sizes_.set_builder(b);
  return b.SetRoot(dynamic::MapLeaves(b, branch.root(), [&](Instruction* x, int leaf) {
    if (bounds[leaf] == x->dims() || bounds[leaf].size() != x->rank()) return x;
    Instruction* wider = sizes_.Resized(x, bounds[leaf]);
    for (int d = 0; d < x->rank(); ++d) {
      if (!x->shape().is_dynamic_dim(d) && x->dims()[d] == bounds[leaf][d]) continue;
      wider = sizes_.SetSize(wider, d, sizes_.GetSize(x, d));
    }
    return wider;
  }));
}

// A dimension of the result has the size that it has in every branch, or else a variable. Some of
// `roots` may be null, and their instructions are not to be used.
Value* Branches::Unite(Value& result, List<Value*> roots) {
  Builder& b = sizes_.b();
  Vector<Value*> elements(arena_);
  for (int i = 0; i < result.shape.tuple_size(); ++i) {
    Vector<Value*> parts(arena_);
    for (const Value* root : roots) {
      parts.push_back(root != nullptr && root->elements != nullptr ? root->elements[i] : nullptr);
    }
    Value* element = values_.ElementOf(result, i);
    if (!b.ok()) return nullptr;
    elements.push_back(Unite(*element, parts));
  }
  if (!result.shape.is_array()) return result.shape.is_tuple() ? values_.Tuple(elements) : &result;
  SizeVector sizes;
  for (int d = 0; d < result.shape.rank(); ++d) {
    const auto size_in = [&](const Value* root) {
      if (root == nullptr) return kUnknown;
      if (!root->shape.is_dynamic_dim(d)) return sizes_.Int(root->shape.dim(d));
      return root->sizes != nullptr ? root->sizes[d] : kUnknown;
    };
    Size size = size_in(roots[0]);
    for (const Value* root : roots) size = size_in(root) == size ? size : kUnknown;
    if (size == kUnknown) size = sizes_.algebra().Variable({0, result.shape.dim(d)});
    if (!sizes_.IsBound(size)) sizes_.Bind(size, sizes_.GetSize(result.instruction, d));
    sizes.push_back(size);
  }
  return values_.Array(sizes_.WithSizes(result.instruction, sizes), sizes);
}

}  // namespace picohlo::bounding
