// BigInteger's inner loops, on 64-bit limbs instead of its 32-bit ints. Products are summed column
// by column, which keeps all carries in three registers.
//
// Paper: Koç, Acar and Kaliski, "Analyzing and Comparing Montgomery Multiplication Algorithms"
// (1996), the finely integrated product scanning method.
#include "x64/routines/numbers/big_integer.h"

#include <memory>
#include <utility>

#include "x64/routines/arguments.h"
#include "x64/routines/numbers/wide_products.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

using Limb = uint64_t;
using DoubleLimb = unsigned __int128;

// Two ints of a magnitude.
Limb load_limb(const uint32_t* at) { return std::rotl(load_unaligned<Limb>(at), 32); }
void store_limb(uint32_t* at, Limb limb) { store_unaligned(at, std::rotl(limb, 32)); }

// A number, least significant limb first.
class Limbs {
 public:
  explicit Limbs(int64_t size)
      : size_(size), large_(size > kSmallSize ? new Limb[size] : nullptr) {}
  explicit Limbs(std::span<const uint32_t> ints) : Limbs((std::ssize(ints) + 1) / 2) {
    for (size_t i = 0; i < ints.size() / 2; i++) data_[i] = load_limb(&ints.back() - 2 * i - 1);
    if (ints.size() % 2 != 0) data_[size_ - 1] = ints[0];
  }

  int64_t size() const { return size_; }
  std::span<Limb> all() const { return {data_, static_cast<size_t>(size_)}; }
  Limb& operator[](int64_t index) const { return data_[index]; }

  void store(std::span<uint32_t> ints) const {
    for (size_t i = 0; i < ints.size() / 2; i++) store_limb(&ints.back() - 2 * i - 1, data_[i]);
    if (ints.size() % 2 != 0) ints[0] = static_cast<uint32_t>(data_[ints.size() / 2]);
  }

 private:
  static constexpr int64_t kSmallSize = 128;

  int64_t size_;
  Limb small_[kSmallSize];
  std::unique_ptr<Limb[]> large_;
  Limb* data_ = large_ ? large_.get() : small_;
};

// The sum of one column, with what the columns before carried into it.
class Column {
 public:
  Limb low_limb() const { return low_; }
  Limb take_low_limb() {
    return std::exchange(low_, std::exchange(middle_, std::exchange(high_, 0)));
  }

  void add_product(Limb left, Limb right) {
    DoubleLimb product = DoubleLimb{left} * right;
    add(static_cast<Limb>(product), static_cast<Limb>(product >> 64), 0);
  }
  // Adds left[i] * right[column - i], for each i from `first` that is below `end`.
  [[gnu::always_inline]] void add_products(const Limbs& left, const Limbs& right, int64_t column,
                                           int64_t first, int64_t end) {
#pragma clang loop unroll_count(2)
    for (int64_t i = first; i < end; i++) add_product(left[i], right[column - i]);
  }
  // Adds a whole column of left * right. In a square, most products come in equal pairs.
  [[gnu::always_inline]] void add_column(const Limbs& left, const Limbs& right, int64_t column) {
    int64_t first = std::max<int64_t>(0, column - right.size() + 1);
    if (&left != &right) {
      return add_products(left, right, column, first, std::min(column + 1, left.size()));
    }
    Column half;
    half.add_products(left, left, column, first, (column + 1) / 2);
    add(half.low_, half.middle_, half.high_);
    add(half.low_, half.middle_, half.high_);
    if (column % 2 == 0) add_product(left[column / 2], left[column / 2]);
  }

 private:
  void add(Limb low, Limb middle, Limb high) {
    // Compilers do not keep a carry in the flags across three limbs.
    asm("add %3, %0; adc %4, %1; adc %5, %2"
        : "+&r"(low_), "+&r"(middle_), "+r"(high_)
        : "r"(low), "r"(middle), "re"(high)
        : "cc");
  }

  Limb low_ = 0, middle_ = 0, high_ = 0;
};

void multiply(const Limbs& left, const Limbs& right, Limbs& product) {
  Column sum;
  for (int64_t column = 0; column < product.size(); column++) {
    sum.add_column(left, right, column);
    product[column] = sum.take_low_limb();
  }
}

// These two look at as many limbs as their second operand has.
bool is_less(const Limbs& left, const Limbs& right) {
  int64_t i = right.size() - 1;
  while (i > 0 && left[i] == right[i]) i--;
  return left[i] < right[i];
}

// Returns the borrow.
Limb subtract(Limbs& from, const Limbs& amount) {
  unsigned long borrow = 0;
  for (int64_t i = 0; i < amount.size(); i++) {
    from[i] = __builtin_subcl(from[i], amount[i], borrow, &borrow);
  }
  return borrow;
}

// As multiply_and_reduce_widely does: left * right / 2^(64 * size), plus some multiple of
// `modulus`.
void multiply_and_reduce(const Limbs& left, const Limbs& right, const Limbs& modulus, Limb inverse,
                         Limbs& limbs) {
  int64_t size = modulus.size();
  // First the multiple of the modulus that clears the low half, which the result then replaces.
  Column sum;
  for (int64_t column = 0; column < size; column++) {
    sum.add_column(left, right, column);
    sum.add_products(limbs, modulus, column, 0, column);
    limbs[column] = sum.low_limb() * inverse;
    sum.add_product(limbs[column], modulus[0]);
    sum.take_low_limb();
  }
  for (int64_t column = size; column < 2 * size; column++) {
    sum.add_column(left, right, column);
    sum.add_products(limbs, modulus, column, column - size + 1, size);
    limbs[column - size] = sum.take_low_limb();
  }
  limbs[size] = sum.low_limb();
}

// A square's two factors become one object, by which Column knows it.
template <typename Use>
void with_limbs(Magnitude left, Magnitude right, Use use) {
  Limbs first(left);
  if (left.data() == right.data() && left.size() == right.size()) return use(first, first);
  use(first, Limbs(right));
}

Outcome square(Ints factor, int32_t length, Ints product, int32_t product_length) {
  if (!factor.holds(0, length) || !product.holds(0, product_length)) return kDeclined;
  if (product_length != 2 * int64_t{length}) return kDeclined;
  Magnitude ints(factor.at(0), length);
  multiply_magnitudes(ints, ints, product.at(0));
  return product.array;
}

Outcome montgomery_multiply(Ints left, Ints right, Ints modulus, int32_t length, Limb inverse,
                            Ints product) {
  for (Ints each : {left, right, modulus, product}) {
    if (!each.holds(0, length) || length == 0 || length % 2 != 0) return kDeclined;
  }
  auto ints = [&](Ints array) { return std::span(array.at(0), length); };
  Limbs modulus_limbs(ints(modulus)), result(length / 2 + 1);
  if (!multiply_and_reduce_widely(ints(left), ints(right), ints(modulus), inverse, result.all())) {
    with_limbs(ints(left), ints(right), [&](const Limbs& first, const Limbs& second) {
      multiply_and_reduce(first, second, modulus_limbs, inverse, result);
    });
  }
  Limb& excess = result[length / 2];
  while (excess != 0 || !is_less(result, modulus_limbs)) excess -= subtract(result, modulus_limbs);
  result.store(ints(product));
  return product.array;
}

Outcome montgomery_square(Ints factor, Ints modulus, int32_t length, Limb inverse, Ints product) {
  return montgomery_multiply(factor, factor, modulus, length, inverse, product);
}

// Adds `in * factor` to `out`, or subtracts it. Returns what is carried or borrowed.
template <bool kSubtracts>
int32_t accumulate(uint32_t* out, const uint32_t* in, int64_t length, uint32_t factor) {
  Limb carry = 0;
  for (; length >= 2; length -= 2) {
    DoubleLimb term = DoubleLimb{load_limb(in + length - 2)} * factor + carry;
    Limb before = load_limb(out + length - 2);
    DoubleLimb after = kSubtracts ? before - term : before + term;
    store_limb(out + length - 2, static_cast<Limb>(after));
    carry = kSubtracts ? -static_cast<Limb>(after >> 64) : static_cast<Limb>(after >> 64);
  }
  if (length == 0) return static_cast<int32_t>(carry);
  Limb term = Limb{in[0]} * factor + carry;
  Limb after = kSubtracts ? out[0] - term : out[0] + term;
  out[0] = static_cast<uint32_t>(after);
  return static_cast<int32_t>(kSubtracts ? -(after >> 32) : after >> 32);
}

// `offset` counts from the end of `out`.
Outcome multiply_add(Ints out, Ints in, int32_t offset, int32_t length, uint32_t factor) {
  if (!out.holds(offset, length) || !in.holds(0, length)) return kDeclined;
  return accumulate<false>(out.at(out.length() - offset - length), in.at(0), length, factor);
}

// The step of long division.
Outcome multiply_subtract(Object* /*unused*/, Ints out, Ints in, uint32_t factor, int32_t length,
                          int32_t offset) {
  int64_t start = int64_t{offset} + 1;
  if (!out.holds(start, length) || !in.holds(0, length)) return kDeclined;
  return accumulate<true>(out.at(start), in.at(0), length, factor);
}

// The two arrays of a shift may be the same one, so its direction matters.
Outcome shift_left(Ints to, Ints from, int32_t to_index, int32_t distance, int32_t count) {
  if (count <= 0) return {};
  if (!to.holds(to_index, count) || !from.holds(1, count)) return kDeclined;
  uint32_t* out = to.at(to_index);
  const uint32_t* in = from.at(0);
  for (int64_t i = 0; i < count; i++) {
    out[i] = in[i] << (distance & 31) | in[i + 1] >> (-distance & 31);
  }
  return {};
}

Outcome shift_right(Ints to, Ints from, int32_t to_index, int32_t distance, int32_t count) {
  if (count <= 0) return {};
  if (to_index > 1 || !to.holds(to_index, count) || !from.holds(1, count)) return kDeclined;
  uint32_t* out = to.at(to_index);
  const uint32_t* in = from.at(0);
  for (int64_t i = count - 1; i >= 0; i--) {
    out[i] = in[i + 1] >> (distance & 31) | in[i] << (-distance & 31);
  }
  return {};
}

}  // namespace

void multiply_magnitudes(std::span<const uint32_t> left, std::span<const uint32_t> right,
                         uint32_t* product) {
  Limbs limbs((std::ssize(left) + 1) / 2 + (std::ssize(right) + 1) / 2);
  if (!multiply_widely(left, right, limbs.all())) {
    with_limbs(left, right,
               [&](const Limbs& first, const Limbs& second) { multiply(first, second, limbs); });
  }
  limbs.store({product, left.size() + right.size()});
}

LibraryRoutine for_big_integers(const Method& method) {
  return choose(method, {
                            {"implSquareToLen", "([II[II)[I", square},
                            {"implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply},
                            {"implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square},
                            {"implMulAdd", "([I[IIII)I", multiply_add},
                            {"mulsub", "([I[IIII)I", multiply_subtract},
                            {"shiftLeftImplWorker", "([I[IIII)V", shift_left},
                            {"shiftRightImplWorker", "([I[IIII)V", shift_right},
                        });
}

}  // namespace bromo::routines
