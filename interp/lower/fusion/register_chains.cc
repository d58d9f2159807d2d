// The part of Bytecode that joins consecutive cheap ops into register chains.
#include "interp/kernels/tile/register_chain.h"
#include "interp/lower/fusion/bytecode.h"

namespace picohlo {

// A chain finishes each block before the next, so no link may write a register that an earlier one
// reads in another layout, such as one number for each row.
bool Bytecode::CanExtendChain(int first, int next) const {
  if (!RegisterChain::CanLink(notes_[next].f32_code) || next - first == RegisterChain::kMaxLinks ||
      (ops_[next].extent == kOnePerRow) != (ops_[first].extent == kOnePerRow)) {
    return false;
  }
  const Place out = slots_[ops_[next].out];
  for (int i = first; i < next && out.reg != Place::kNone; ++i) {
    for (const uint8_t slot : Inputs(i)) {
      if (slots_[slot].reg == out.reg && slots_[slot] != out) return false;
    }
  }
  return true;
}

// A bit for each input of an op that is the result of the one before.
int Bytecode::ChainedInputs(int op) const {
  int chained = 0;
  for (int i = 0; i < Inputs(op).size(); ++i)
    chained |= (Inputs(op)[i] == ops_[op - 1].out ? 1 : 0) << i;
  // Only a square takes both from the block.
  return chained == 3 && notes_[op].f32_code != TileCode::kMultiply ? 1 : chained;
}

// Whether anything reads an op's result but the inputs of the next op that are in `chained`.
bool Bytecode::IsReadLater(int op, int chained) const {
  const int reg = slots_[ops_[op].out].reg;
  if (reg == Place::kNone) return true;
  for (int later = op + 1; later < ops_.size(); ++later, chained = 0) {
    for (int i = 0; i < Inputs(later).size(); ++i) {
      if ((chained >> i & 1) == 0 && slots_[Inputs(later)[i]].reg == reg) return true;
    }
    if (slots_[ops_[later].out].reg == reg) break;
  }
  return false;
}

List<TileOp> Bytecode::WithRegisterChains() {
  Vector<TileOp> chained(temp_);
  for (int first = 0, end = 0; first < ops_.size(); first = end) {
    int extent = ops_[first].extent;
    int handed_on = 0;
    for (end = first; end < ops_.size() && CanExtendChain(first, end); ++end) {
      if (ops_[end].extent == kWholeTile) extent = kWholeTile;
      handed_on += end > first && ChainedInputs(end) != 0 ? 1 : 0;
    }
    // The columns that are left over take a second pass, and short rows a plan each.
    const bool has_long_rows =
        extent == kFlatTile || (extent == kWholeTile && tiling_.cols >= 2 * RegisterChain::kBlock);
    const TileChoice head =
        handed_on > 0 && has_long_rows ? SelectRegisterChain(schedule_) : TileChoice();
    if (!head) {
      chained.push_back(ops_[first]);
      end = first + 1;
      continue;
    }
    chained.push_back({.function = head.Import(schedule_.image()).function,
                       .immediate = {static_cast<uint8_t>(end - first)},
                       .extent = static_cast<uint8_t>(extent + kHeadsChain)});
    for (int i = first; i < end; ++i) {
      TileOp link = ops_[i];
      link.immediate[RegisterChain::kCode] = static_cast<uint8_t>(notes_[i].f32_code);
      link.immediate[RegisterChain::kChainedInputs] = i > first ? ChainedInputs(i) : 0;
      link.immediate[RegisterChain::kIsStored] =
          IsReadLater(i, i + 1 < end ? ChainedInputs(i + 1) : 0) ? 1 : 0;
      chained.push_back(link);
    }
  }
  return chained;
}

}  // namespace picohlo
