#ifndef PICOHLO_HLO_STABLEHLO_TREE_NAME_TABLE_H_
#define PICOHLO_HLO_STABLEHLO_TREE_NAME_TABLE_H_

#include <string_view>

#include "hlo/base/hash_table.h"
#include "hlo/stablehlo/tree/source.h"

namespace picohlo::stablehlo {

// Items by name.
template <typename T>
class NameTable {
 public:
  explicit NameTable(Arena& arena) : entries_(arena) {}

  // Null if there is none. Valid until the next Insert.
  T* Find(std::string_view name) const {
    Entry* entry =
        entries_.Find(HashText(name), [&](const Entry& e) { return SameName(e.name, name); });
    return entry != nullptr ? &entry->item : nullptr;
  }
  bool Insert(std::string_view name, const T& item) {
    return entries_.Insert(HashText(name), {name, item});
  }

 private:
  struct Entry {
    std::string_view name;
    T item = T();
  };

  HashTable<Entry> entries_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TREE_NAME_TABLE_H_
