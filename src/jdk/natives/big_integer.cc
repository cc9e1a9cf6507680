// BigInteger's multiplication. Unlike its other inner loops it cannot be a library routine, since
// it allocates the product.

#include "x64/routines/numbers/big_integer.h"

#include "jdk/natives/builtins.h"
#include "objects/allocation.h"

namespace bromo {
namespace {

// BigInteger has checked both lengths.
Result<Handle<Array>> multiply(Thread& thread, Handle<Array> left, int32_t left_length,
                               Handle<Array> right, int32_t right_length, Handle<Array> product) {
  int32_t length = left_length + right_length;
  if (product.is_null() || product->length() < length) {
    product = BROMO_TRY(allocate_primitive_array(thread, BasicType::kInt, length));
  }
  routines::multiply_magnitudes(std::span(left->data<uint32_t>(), left_length),
                                std::span(right->data<uint32_t>(), right_length),
                                product->data<uint32_t>());
  return product;
}

constexpr Builtin kBuiltins[] = {builtin<multiply>("implMultiplyToLen", "([II[II[I)[I")};

}  // namespace

Builtins big_integer_builtins() { return kBuiltins; }

}  // namespace bromo
