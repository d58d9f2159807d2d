#include "hlo/text/parse/group_parser.h"

#include "hlo/ir/attribute.h"

namespace picohlo {
namespace {

DimVector ParseNumbers(Scanner& in, char opener, char closer) {
  DimVector numbers;
  in.Expect(opener);
  for (int i = 0; in.HasItem(i, closer); ++i) {
    if (i == kMaxRank) in.Fail(in.Position(), {"rank is above the limit of ", kMaxRank});
    numbers.push_back(in.Integer());
  }
  return numbers;
}

// The product of `sizes`, or 0 after an error.
int64_t CountDevices(Scanner& in, const char* at, Dims sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    if (size < 1 || size > kMaxPartitions / count) {
      in.Fail(at, {"groups must have from 1 to ", kMaxPartitions, " devices in all"});
      return 0;
    }
    count *= size;
  }
  return count;
}

// The numbers of an iota of `sizes`, transposed by `order`, cut into groups.
void AppendIota(Dims sizes, Dims order, int64_t group_size, Vector<int64_t>& groups) {
  const DimVector strides = RowMajorStrides(sizes);
  for (int64_t position = 0, count = Product(sizes); position < count; ++position) {
    int64_t device = 0;
    int64_t rest = position;
    for (int i = order.size() - 1; i >= 0; --i) {
      device += rest % sizes[order[i]] * strides[order[i]];
      rest /= sizes[order[i]];
    }
    groups.push_back(device);
    if ((position + 1) % group_size == 0) groups.push_back(kGroupEnd);
  }
}

void ParseIotaGroups(Scanner& in, Vector<int64_t>& groups) {
  const char* start = in.Position();
  const DimVector table = ParseNumbers(in, '[', ']');
  in.Expect("<=");
  const DimVector sizes = ParseNumbers(in, '[', ']');
  const DimVector order =
      in.ConsumeAdjacent('T') ? ParseNumbers(in, '(', ')') : Sequence(sizes.size());
  if (table.size() != 2 || CountDevices(in, start, table) != CountDevices(in, start, sizes)) {
    in.Fail(start, {"expected [groups,size]<=[...] with as many devices on each side"});
  }
  if (order.size() != sizes.size() || !OtherDims(sizes.size(), order).empty()) {
    in.Fail(start, {order, " is not a permutation of the dimensions of ", sizes});
  }
  if (in.ok()) AppendIota(sizes, order, table[1], groups);
}

}  // namespace

void ParseGroups(Scanner& in, Vector<int64_t>& groups) {
  if (in.Peek() == '[') return ParseIotaGroups(in, groups);
  in.Expect('{');
  for (int group = 0; in.HasItem(group, '}'); ++group) {
    in.Expect('{');
    for (int i = 0; in.HasItem(i, '}'); ++i) {
      if (!IsDigit(in.Peek())) in.FailExpecting("a device's number");
      groups.push_back(in.Integer());
    }
    groups.push_back(kGroupEnd);
  }
}

}  // namespace picohlo
