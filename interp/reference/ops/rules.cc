#include "interp/reference/ops/rules.h"

namespace picohlo::reference {

Rule FindRule(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAttention:
      return Attention;
    case Opcode::kBatchNormGrad:
      return BatchNormGrad;
    case Opcode::kBatchNormInference:
      return BatchNormInference;
    case Opcode::kBatchNormTraining:
      return BatchNormTraining;
    case Opcode::kBitcastConvert:
      return BitcastConvert;
    case Opcode::kBroadcast:
      return Broadcast;
    case Opcode::kCustomCall:
      return CallCustom;
    case Opcode::kCholesky:
      return Cholesky;
    case Opcode::kConcatenate:
      return Concatenate;
    case Opcode::kConvert:
      return Convert;
    case Opcode::kConvolution:
      return Convolution;
    case Opcode::kPartitionId:
    case Opcode::kReplicaId:
      return DeviceId;
    case Opcode::kDequantize:
      return Dequantize;
    case Opcode::kDot:
      return Dot;
    case Opcode::kDynamicSlice:
      return DynamicSlice;
    case Opcode::kDynamicUpdateSlice:
      return DynamicUpdateSlice;
    case Opcode::kFft:
      return Fft;
    case Opcode::kGather:
      return Gather;
    case Opcode::kGelu:
      return Gelu;
    case Opcode::kGetDimensionSize:
      return GetDimensionSize;
    case Opcode::kGroupedDot:
      return GroupedDot;
    case Opcode::kInfeed:
      return Infeed;
    case Opcode::kIota:
      return Iota;
    case Opcode::kLookup:
      return Lookup;
    case Opcode::kMap:
      return Map;
    case Opcode::kOutfeed:
      return Outfeed;
    case Opcode::kPad:
      return Pad;
    case Opcode::kQuantizedAdd:
      return QuantizedAdd;
    case Opcode::kQuantizedConvolution:
      return QuantizedConvolution;
    case Opcode::kRaggedDot:
      return RaggedDot;
    case Opcode::kReduce:
      return Reduce;
    case Opcode::kReduceWindow:
      return ReduceWindow;
    case Opcode::kReverse:
      return Reverse;
    case Opcode::kRng:
      return Rng;
    case Opcode::kRngBitGenerator:
      return RngBitGenerator;
    case Opcode::kRngGetAndUpdateState:
      return RngGetAndUpdateState;
    case Opcode::kScatter:
      return Scatter;
    case Opcode::kSelectAndScatter:
      return SelectAndScatter;
    case Opcode::kSlice:
      return Slice;
    case Opcode::kSort:
      return Sort;
    case Opcode::kTopK:
      return TopK;
    case Opcode::kTranspose:
      return Transpose;
    case Opcode::kTriangularSolve:
      return TriangularSolve;
    default:
      if (Info(opcode).Has(OpInfo::kCollective)) return Collective;
      return IsElementwise(opcode) ? Elementwise : nullptr;
  }
}

}  // namespace picohlo::reference
