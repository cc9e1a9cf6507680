// The Poly1305 authenticator (RFC 8439): the input is a polynomial, evaluated at the key modulo
// 2^130 - 5. The library keeps its numbers in five limbs of about 26 bits.
#include <span>

#include "x64/routines/arguments.h"
#include "x64/routines/crypto/poly1305_wide.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

using poly1305::DoubleWord;
using poly1305::kBlockSize;

constexpr int kLimbs = 5;
constexpr int kLimbBits = 26;

constinit InstanceField key_field("r");
constinit InstanceField sum_field("a");
constinit InstanceField limbs_field("limbs");
constinit InstanceField pending_field("block");
constinit InstanceField pending_count_field("blockOffset");

// Below 5 * 2^128 between blocks, and not always the least such number.
struct Residue {
  // No limb is negative.
  explicit Residue(const uint64_t* limbs) {
    for (int i = 0; i < kLimbs; i++) add(DoubleWord{limbs[i]} << i * kLimbBits);
    high += limbs[kLimbs - 1] >> (128 - (kLimbs - 1) * kLimbBits);
  }

  void store(uint64_t* limbs) const {
    for (int i = 0; i < kLimbs; i++) limbs[i] = static_cast<uint64_t>(low >> i * kLimbBits);
    for (int i = 0; i < kLimbs - 1; i++) limbs[i] &= (1 << kLimbBits) - 1;
    limbs[kLimbs - 1] |= high << (128 - (kLimbs - 1) * kLimbBits);
  }

  void add(DoubleWord addend) { high += __builtin_add_overflow(low, addend, &low) ? 1 : 0; }

  // Each half of a key is below 2^60, and the upper is a multiple of 4. So what a product with that
  // half puts at 2^128 and above wraps around as 5/4 of it.
  void multiply(DoubleWord key) {
    auto key0 = static_cast<uint64_t>(key), key1 = static_cast<uint64_t>(key >> 64);
    auto word0 = static_cast<uint64_t>(low), word1 = static_cast<uint64_t>(low >> 64);
    uint64_t wrapped = key1 + key1 / 4;
    DoubleWord first = DoubleWord{word0} * key0 + DoubleWord{word1} * wrapped;
    DoubleWord second =
        DoubleWord{word0} * key1 + DoubleWord{word1} * key0 + high * wrapped + (first >> 64);
    uint64_t third = high * key0 + static_cast<uint64_t>(second >> 64);
    low = second << 64 | static_cast<uint64_t>(first);
    high = third % 4;
    add(third / 4 * 5);
  }

  DoubleWord low = 0;
  uint64_t high = 0;
};

// Null if the number is not set, or not in the form that the library is known to keep it in.
uint64_t* limbs_of(Object* number) {
  if (number == nullptr) return nullptr;
  std::span limbs(limbs_field.elements_in<uint64_t>(number), kLimbs);
  auto is_reduced = [](uint64_t limb) { return limb < (5 << kLimbBits) / 4; };
  return std::ranges::all_of(limbs, is_reduced) ? limbs.data() : nullptr;
}

// Bytes that do not fill a block wait for the next call.
Outcome update(Object* authenticator, Bytes bytes, int32_t start, int32_t count) {
  uint64_t* sum_limbs = limbs_of(sum_field.object_in(authenticator));
  uint64_t* key_limbs = limbs_of(key_field.object_in(authenticator));
  if (!bytes.holds(start, count) || sum_limbs == nullptr || key_limbs == nullptr) return kDeclined;
  Residue sum(sum_limbs);
  DoubleWord key = Residue(key_limbs).low;
  auto absorb = [&](const uint8_t* block) {
    sum.add(load_unaligned<DoubleWord>(block));
    sum.high++;
    sum.multiply(key);
  };

  auto* pending = pending_field.elements_in<uint8_t>(authenticator);
  int32_t& pending_count = pending_count_field.int_in(authenticator);
  for (const uint8_t *at = bytes.at(start), *end = at + count; at != end;) {
    if (pending_count == 0 && end - at >= kBlockSize) {
      at += poly1305::absorb_widely({at, end}, key, sum.low, sum.high);
      for (; end - at >= kBlockSize; at += kBlockSize) absorb(at);
      continue;
    }
    pending[pending_count] = *at++;
    pending_count = (pending_count + 1) % kBlockSize;
    if (pending_count == 0) absorb(pending);
  }
  sum.store(sum_limbs);
  return {};
}

}  // namespace

LibraryRoutine for_poly1305(const Method& method) {
  return choose(method, {{"engineUpdate", "([BII)V", update}});
}

}  // namespace bromo::routines
