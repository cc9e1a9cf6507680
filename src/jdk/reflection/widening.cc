#include "jdk/reflection/widening.h"

#include "classfile/primitives.h"
#include "objects/exceptions.h"
#include "threads/java_call.h"

namespace bromo {
namespace {

uint64_t widened_bits(Primitive value, BasicType to) {
  if (value.type == BasicType::kFloat) return to_bits(double{from_bits<float>(value.bits)});
  int64_t integer = value.type == BasicType::kLong ? from_bits<int64_t>(value.bits)
                                                   : from_bits<int32_t>(value.bits);
  if (to == BasicType::kFloat) return to_bits(static_cast<float>(integer));
  if (to == BasicType::kDouble) return to_bits(static_cast<double>(integer));
  return to_bits(integer);
}

}  // namespace

Result<Primitive> widen(Thread& thread, Primitive value, BasicType to) {
  if (value.type == to) return value;
  if (!widens(value.type, to)) return raise_argument_mismatch(thread);
  return Primitive{to, widened_bits(value, to)};
}

Result<Primitive> unbox_and_widen(Thread& thread, Object* box, BasicType to) {
  if (box == nullptr) return raise(thread, Throwable::kIllegalArgument);
  std::optional<Primitive> value = unbox(box);
  if (!value) return raise_argument_mismatch(thread);
  return widen(thread, *value, to);
}

Thrown raise_argument_mismatch(Thread& thread) {
  return raise(thread, Throwable::kIllegalArgument, "argument type mismatch");
}

}  // namespace bromo
