#include "x64/backend/rules/rules.h"

namespace bromo::rules {

void select(Selector& select, const ir::Node& node) {
  using enum ir::Opcode;
  switch (node.opcode) {
    case kAdd:
    case kSub:
    case kMul:
    case kDiv:
    case kNeg:
    case kMin:
    case kMax:
      return ir::is_floating(node.type) ? select_floating(select, node)
                                        : select_integer(select, node);
    case kRem:
    case kAnd:
    case kOr:
    case kXor:
    case kShl:
    case kShr:
    case kUshr:
    case kRotateLeft:
    case kMulHigh:
    case kBitCount:
    case kLeadingZeros:
    case kTrailingZeros:
    case kReverseBytes:
      return select_integer(select, node);
    case kAbs:
    case kSqrt:
    case kFma:
    case kRound:
      return select_floating(select, node);
    case kConvert:
    case kZeroExtend:
    case kToByte:
    case kToShort:
    case kBitCast:
      return select_conversion(select, node);
    case kCompare:
    case kSelect:
      return select_test(select, node);
    case kTest:
    case kGuard:
    case kBranch:
      return ir::is_type_test(node.condition) ? select_type_test(select, node)
                                              : select_test(select, node);
    case kSwitch:
      return select_switch(select, node);
    case kLoadClass:
    case kArrayLength:
    case kLoad:
    case kStore:
    case kCompareAndSet:
    case kCompareAndExchange:
    case kExchange:
    case kFetchAdd:
    case kFence:
      return select_access(select, node);
    case kKeepAlive:
    case kHeldLock:
    case kNew:
    case kNewArray:
    case kLock:
    case kUnlock:
    case kPoll:
    case kCountDown:
    case kCount:
    case kTally:
    case kProfileClass:
    case kProfileReceiver:
      return select_vm_operation(select, node);
    case kParameter:
    case kOsrLocal:
    case kCaughtException:
    case kCall:
    case kCallVirtual:
    case kCallInterface:
    case kCallRuntime:
    case kCallLeaf:
    case kCallKernel:
    case kJump:
    case kReturn:
    case kThrow:
    case kDeoptimize:
    case kUnreachable:
      return select_linkage(select, node);
    case kOrder:
    case kCurrentThread:  // Like a constant, it is made where it is used.
      return;
    case kConstant:
    case kObjectConstant:
    case kClassConstant:
    case kPhi:
    case kBox:
    case kCheckpoint:
    case kVirtualObject:
      BROMO_UNREACHABLE();
  }
}

}  // namespace bromo::rules
