#include "compiler/compilation.h"

#include "model/method.h"
#include "model/method_data.h"

namespace bromo {

bool has_trapped(const Method& method, Bci bci, TrapReason reason) {
  const MethodData* data = method.lazy_data.load(std::memory_order_acquire);
  return data != nullptr && data->traps.contains(bci, reason);
}

uint32_t trap_count(const Method& method, TrapReason reason) {
  const MethodData* data = method.lazy_data.load(std::memory_order_acquire);
  return data == nullptr ? 0 : data->traps.count(reason);
}

}  // namespace bromo
