#ifndef PICOHLO_HLO_CLONE_INSTRUCTION_MAP_H_
#define PICOHLO_HLO_CLONE_INSTRUCTION_MAP_H_

#include "hlo/base/arena.h"
#include "hlo/base/hash_table.h"
#include "hlo/ir/instruction.h"

namespace picohlo {

// A value for each of some instructions. Unlike a table by id it costs only what is put in it, so
// a pass may make one for each computation.
template <typename T>
class InstructionMap {
 public:
  explicit InstructionMap(Arena& arena) : entries_(arena) {}

  // T() for an instruction that was never set.
  T Get(const Instruction* key) const {
    const Entry* entry = Find(key);
    return entry != nullptr ? entry->value : T();
  }

  // Says whether there was room.
  bool Set(const Instruction* key, const T& value) {
    Entry* entry = Find(key);
    if (entry == nullptr) return entries_.Insert(HashCombine(0, key->id()), {key->id(), value});
    entry->value = value;
    return true;
  }

 private:
  struct Entry {
    int id = 0;
    T value = T();
  };

  Entry* Find(const Instruction* key) const {
    return entries_.Find(HashCombine(0, key->id()),
                         [key](const Entry& entry) { return entry.id == key->id(); });
  }

  HashTable<Entry> entries_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_CLONE_INSTRUCTION_MAP_H_
