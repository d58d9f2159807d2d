#include "interp/lower/fusion/fuser.h"

#include "interp/lower/fusion/emit_loop.h"

namespace picohlo {
namespace {

// An op adds at most three loads and two nodes of its own.
constexpr int kRoomForAnOp = 5;

Cluster* OpenClusterOf(const View& view) {
  const Node* node = view.array->node;
  return node != nullptr && node->cluster->is_open ? node->cluster : nullptr;
}

void AddCut(Cluster& cluster, int64_t cut) {
  if (!cluster.cuts.list().Contains(cut)) cluster.cuts.push_back(cut);
}

// Each element of the view, `times` times over.
View Stretched(Arena& arena, View view, int64_t times) {
  Segments segments = view.segments;
  AppendSegment(segments, {times, 0});
  view.segments = arena.Copy(segments.list());
  return view;
}

// The view gives each element of the cluster the value of its row.
bool IsRowBroadcast(const View& view, const Cluster& cluster) {
  Segments wanted;
  AppendSegment(wanted, {view.array->count, 1});
  AppendSegment(wanted, {cluster.row_length, 0});
  return view.offset == 0 && view.segments == wanted.list();
}

}  // namespace

Array* Fuser::NewArray(ElementType type, int64_t count) {
  auto* array = schedule_.temp().New<Array>();
  if (array == nullptr) return &poison_;
  array->type = type;
  array->count = count;
  return array;
}

Array* Fuser::NewStoredArray(ElementType type, int64_t count) {
  Array* array = NewArray(type, count);
  array->region = {schedule_.NewBuffer(count * ByteWidth(type), ByteWidth(RealType(type)))};
  return array;
}

View Fuser::Repeat(View scalar, int64_t count) {
  return Stretched(schedule_.temp(), scalar, count);
}

Cluster* Fuser::NewCluster(int64_t count) {
  return schedule_.temp().New<Cluster>(schedule_.temp(), count);
}

Node* Fuser::AddNode(Cluster& cluster, const Node& node) {
  Node* added = schedule_.ok() ? schedule_.temp().New<Node>(node) : nullptr;
  if (added == nullptr || !cluster.nodes.push_back(added)) return nullptr;
  added->cluster = &cluster;
  added->index = cluster.nodes.size() - 1;
  if (node.kind != Node::Kind::kLoad) {
    cluster.has_ops = true;
    cluster.source = schedule_.source();
  }
  return added;
}

View Fuser::NameValue(Node* node, int64_t count) {
  if (node == nullptr) return {&poison_};
  node->array = NewArray(node->type, count);
  node->array->node = node;
  return Whole(node->array);
}

bool Fuser::AddCuts(Cluster& cluster, const View& view) {
  for (const bool commit : {false, true}) {
    int64_t period = 1;
    for (int i = view.segments.size() - 1; i > 0; --i) {
      period *= view.segments[i].extent;
      if (commit) AddCut(cluster, period);
      if (!commit && !CanCut(cluster, period)) return false;
    }
  }
  return true;
}

bool Fuser::SetRowLength(Cluster& cluster, int64_t row_length) {
  if (cluster.row_length != 0) return cluster.row_length == row_length;
  for (const int64_t cut : cluster.cuts) {
    if (cut % row_length != 0) return false;
  }
  cluster.row_length = row_length;
  AddCut(cluster, row_length);
  return true;
}

bool Fuser::Merge(Cluster& into, Cluster& other) {
  if (into.count != other.count ||
      into.nodes.size() + other.nodes.size() + kRoomForAnOp > Cluster::kMaxNodes) {
    return false;
  }
  for (const int64_t cut : other.cuts) {
    if (!CanCut(into, cut)) return false;
  }
  if (other.row_length != 0 && !SetRowLength(into, other.row_length)) return false;
  for (const int64_t cut : other.cuts) AddCut(into, cut);
  for (Node* node : other.nodes) {
    node->cluster = &into;
    node->index = into.nodes.size();
    into.nodes.push_back(node);
  }
  into.has_ops |= other.has_ops;
  if (into.source == nullptr) into.source = other.source;
  return true;
}

Node* Fuser::Load(Site site, View view) {
  Cluster& cluster = *site.cluster;
  if (site.per_row) view = Stretched(schedule_.temp(), view, cluster.row_length);
  for (Node* node : cluster.nodes) {
    if (node->view.array == view.array && node->per_row == site.per_row &&
        node->view.offset == view.offset && node->view.segments == view.segments) {
      return node;
    }
  }
  if (!AddCuts(cluster, view)) return nullptr;
  return AddNode(cluster, {.type = view.array->type, .per_row = site.per_row, .view = view});
}

// The node that has the view's elements at this site, or null if the site cannot have them.
Node* Fuser::Admit(Site site, const View& view) {
  if (Cluster* source = OpenClusterOf(view)) {
    Node* node = view.array->node;
    const bool lines_up = node->per_row == site.per_row
                              ? view.is_whole()
                              : node->per_row && IsRowBroadcast(view, *source);
    if (lines_up && (source == site.cluster || Merge(*site.cluster, *source))) return node;
    if (source == site.cluster) return nullptr;
  }
  // A constant waits for Close(): a kernel may read past this op, and pack it instead.
  if (view.array->node != nullptr) Settle(view);
  return schedule_.ok() ? Load(site, view) : nullptr;
}

// Finds a site for an op, with a node there for each operand. The cluster is null after an error.
Fuser::Site Fuser::Gather(List<View> operands, InlineVector<Node*, 3>& nodes) {
  InlineVector<View, 3> views = operands;
  // Each round that fails closes a cluster or makes an operand contiguous, so there are few.
  while (schedule_.ok()) {
    Site site;
    for (const View& view : views) {
      Cluster* open = OpenClusterOf(view);
      if (open == nullptr || !view.is_whole() || site.per_row) continue;
      if (open->nodes.size() + kRoomForAnOp > Cluster::kMaxNodes) {
        Close(*open);
      } else if (site.cluster == nullptr || view.array->node->per_row) {
        site = {open, view.array->node->per_row};
      }
    }
    if (site.cluster == nullptr) site.cluster = NewCluster(views[0].count());
    if (site.cluster == nullptr) break;

    nodes.clear();
    while (nodes.size() < views.size()) {
      Node* node = Admit(site, views[nodes.size()]);
      if (node == nullptr) break;
      nodes.push_back(node);
    }
    if (nodes.size() == views.size()) return site;
    if (site.cluster->has_ops) {
      Close(*site.cluster);
    } else {
      views[nodes.size()] = Contiguous(views[nodes.size()]);
    }
  }
  return {};
}

Node* Fuser::AddElementwise(Site site, Opcode opcode, ElementType type, List<Node*> inputs,
                            const Instruction* instruction) {
  if (inputs.Contains(nullptr)) return nullptr;
  if (opcode == Opcode::kClamp) {
    Node* raised = AddElementwise(site, Opcode::kMaximum, type, {inputs[1], inputs[0]}, nullptr);
    return AddElementwise(site, Opcode::kMinimum, type, {raised, inputs[2]}, nullptr);
  }
  return AddNode(*site.cluster, {.kind = Node::Kind::kElementwise,
                                 .opcode = opcode,
                                 .type = type,
                                 .per_row = site.per_row,
                                 .inputs = inputs,
                                 .instruction = instruction});
}

View Fuser::Elementwise(Opcode opcode, ElementType type, List<View> operands,
                        const Instruction* instruction) {
  InlineVector<Node*, 3> inputs;
  const Site site = Gather(operands, inputs);
  if (site.cluster == nullptr) return {&poison_};
  return NameValue(AddElementwise(site, opcode, type, inputs, instruction), operands[0].count());
}

View Fuser::ReduceRows(Opcode combiner, View operand, View init, int64_t row_length) {
  Settle(init);
  if (operand.array->node != nullptr && operand.array->node->per_row) Settle(operand);
  InlineVector<Node*, 3> inputs;
  Cluster* cluster = Gather({operand}, inputs).cluster;
  if (cluster != nullptr && !SetRowLength(*cluster, row_length)) {
    if (!cluster->has_ops) return {};
    Settle(operand);
    return ReduceRows(combiner, operand, init, row_length);
  }
  if (cluster == nullptr) return {&poison_};
  const int64_t rows = cluster->count / row_length;
  inputs.push_back(Load({cluster, true}, Repeat(init, rows)));
  return NameValue(AddNode(*cluster, {.kind = Node::Kind::kRowReduce,
                                      .opcode = combiner,
                                      .type = operand.array->type,
                                      .per_row = true,
                                      .inputs = inputs}),
                   rows);
}

Store Fuser::StoreOf(Node* node) {
  Array* array = node->array;
  array->region = NewStoredArray(array->type, array->count)->region;
  const int64_t times = node->per_row ? node->cluster->row_length : 1;
  return {node, Stretched(schedule_.temp(), Whole(array), times), Opcode::kCopy, true};
}

void Fuser::SettleLoads(const Cluster& cluster, List<Store> stores) {
  if (!schedule_.ok()) return;
  for (const Store& store : stores) store.node->is_needed = true;
  for (int i = cluster.nodes.size() - 1; i >= 0; --i) {
    const Node& node = *cluster.nodes[i];
    if (!node.is_needed) continue;
    for (Node* input : node.inputs) input->is_needed = true;
    if (node.kind == Node::Kind::kLoad) Settle(node.view);
  }
}

void Fuser::Close(Cluster& cluster, List<Store> more) {
  Vector<Store> stores(schedule_.temp());
  for (Node* node : cluster.nodes) {
    const Array* array = node->array;
    if (array != nullptr && array->pending_uses > 0 && !array->is_stored()) {
      stores.push_back(StoreOf(node));
    }
  }
  stores.append(more);
  cluster.is_open = false;
  SettleLoads(cluster, stores);
  EmitLoop(schedule_, cluster, stores);
}

void Fuser::Settle(const View& view) {
  Array& array = *view.array;
  if (array.is_stored() || array.is_iota) return;
  if (!schedule_.ok()) {
    array.region = {schedule_.NewBuffer(0, 1)};
  } else if (array.node != nullptr) {
    ++array.pending_uses;
    Close(*array.node->cluster);
  } else {
    const int64_t weight = array.constant != nullptr ? array.constant->Get(attr::kWeightIndex) : -1;
    array.region = constants_.Plain(array.literal, weight);
  }
}

// Ends the loop that gives `from`, or a new one, with a store to `to`.
void Fuser::CloseWith(View from, View to, Opcode combiner) {
  const Cluster* open = OpenClusterOf(from);
  if (open != nullptr &&
      (from.array->node->per_row || (open->row_length != 0 && combiner != Opcode::kCopy))) {
    Settle(from);
  }
  InlineVector<Node*, 3> nodes;
  Cluster* cluster = Gather({from}, nodes).cluster;
  if (cluster == nullptr) return;
  if (AddCuts(*cluster, to)) {
    const bool is_fresh = combiner == Opcode::kCopy && !to.array->region.buffer->is_used();
    return Close(*cluster, {{nodes[0], to, combiner, is_fresh}});
  }
  if (cluster->has_ops) Settle(from);
  CloseWith(cluster->has_ops ? from : Contiguous(from), to, combiner);
}

void Fuser::Write(View from, View to) {
  if (!schedule_.ok()) return;
  if (from.is_contiguous() && to.is_contiguous() && !from.array->is_iota &&
      from.array->type == to.array->type && OpenClusterOf(from) == nullptr) {
    Settle(from);
    return schedule_.Copy(from.region(), to.region(), from.count() * ByteWidth(from.array->type));
  }
  CloseWith(from, to, Opcode::kCopy);
}

View Fuser::Duplicate(View view) {
  const View copy = Whole(NewStoredArray(view.array->type, view.count()));
  Settle(view);
  Write(view, copy);
  return copy;
}

View Fuser::Contiguous(View view) {
  if (!view.is_contiguous() || view.array->is_iota) return Duplicate(view);
  Settle(view);
  return view;
}

void Fuser::Accumulate(Opcode combiner, View operand, View accumulator) {
  if (schedule_.ok()) CloseWith(operand, accumulator, combiner);
}

}  // namespace picohlo
