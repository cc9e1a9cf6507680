// Arrays.sort and parallelSort of ints, longs, floats and doubles. A part of middling length goes
// to a radix sort. The JDK's quicksort still splits longer ones, where it can stop for a safepoint.
#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <type_traits>

#include "base/radix_sort.h"
#include "compiler/intrinsics/intrinsics.h"

namespace bromo::ir {
namespace {

// The longest takes about a millisecond, for which a pause may have to wait.
constexpr int64_t kShortest = 48, kLongest = 128 * 1024;
// The JDK merges the runs of an input that starts with one this long, which is quicker still.
constexpr size_t kLongRun = 16;

// Unsigned numbers in the order of the values. The JDK has set aside NaNs and negative zeros.
template <typename T>
struct Keys {
  using Key = std::conditional_t<sizeof(T) == sizeof(uint32_t), uint32_t, uint64_t>;
  static constexpr Key kSign = Key{1} << (std::numeric_limits<Key>::digits - 1);

  // A negative real is a sign and a magnitude, whose order is the reverse.
  static Key flip_negative_real(Key bits) {
    return std::is_floating_point_v<T> && bits >= kSign ? bits ^ ~kSign : bits;
  }
  static Key key_of(T value) { return flip_negative_real(std::bit_cast<Key>(value)) ^ kSign; }
  static T value_of(Key key) { return std::bit_cast<T>(flip_negative_real(key ^ kSign)); }
};

// It sorts a copy, so a thread that writes to the array meanwhile spoils only the result.
template <typename T>
int32_t try_to_sort(Array* array, int32_t low, int32_t high) {
  int64_t count = int64_t{high} - low;
  if (count < kShortest || count > kLongest || low < 0 || high > array->length()) return false;
  std::span<T> values(array->data<T>() + low, count);
  std::span<T> start = values.first(kLongRun);
  if (std::ranges::is_sorted(start) || std::ranges::is_sorted(start, std::greater())) return false;

  using Key = Keys<T>::Key;
  std::unique_ptr<Key[]> memory(new (std::nothrow) Key[2 * count]);
  if (memory == nullptr) return false;
  std::span<Key> keys(memory.get(), count);
  std::ranges::transform(values, keys.begin(), Keys<T>::key_of);
  RadixSort<Key>::sort(keys, {memory.get() + count, keys.size()});
  std::ranges::transform(keys, values.begin(), Keys<T>::value_of);
  return true;
}

// DualPivotQuicksort.sort(sorter, array, bits, low, high).
bool sort_by(IntrinsicCall& call, Helper sorter) {
  constexpr float kSuits = 0.5F;
  Node* array = call.argument(1);
  call.require_non_null(array);
  Node* is_done =
      call_leaf(call.emit, sorter, Type::kInt, {array, call.argument(3), call.argument(4)});
  call.expect({Condition::kNotEqual, is_done, call.zero()}, kSuits);
  return true;
}

bool sort_ints(IntrinsicCall& call) { return sort_by(call, BROMO_HELPER(try_to_sort<int32_t>)); }
bool sort_longs(IntrinsicCall& call) { return sort_by(call, BROMO_HELPER(try_to_sort<int64_t>)); }
bool sort_floats(IntrinsicCall& call) { return sort_by(call, BROMO_HELPER(try_to_sort<float>)); }
bool sort_doubles(IntrinsicCall& call) { return sort_by(call, BROMO_HELPER(try_to_sort<double>)); }

constexpr IntrinsicMethod kQuicksort[] = {
    {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V", sort_ints},
    {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V", sort_longs},
    {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V", sort_floats},
    {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V", sort_doubles},
};
constexpr IntrinsicClass kClasses[] = {{"java/util/DualPivotQuicksort", kQuicksort}};

}  // namespace

std::span<const IntrinsicClass> sorting_intrinsics() { return kClasses; }

}  // namespace bromo::ir
