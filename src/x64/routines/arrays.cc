// Copying, filling and comparing arrays, and System's clocks.
#include <array>

#include "base/move_bytes.h"
#include "base/os.h"
#include "base/uptime.h"
#include "x64/routines/arguments.h"
#include "x64/routines/native_memory.h"
#include "x64/routines/polynomial_hash.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

// Each element is read once, since another thread may replace it after its check. Declining midway
// is harmless: the arrays are distinct, so the method repeats the same stores before it throws.
[[gnu::noinline]] Outcome copy_checking(Array* from, int32_t from_index, Array* to,
                                        int32_t to_index, int32_t count) {
  const Class& required = *to->cls()->component;
  if (from->cls()->is_subtype_of(*to->cls())) {
    copy_references(from->references() + from_index, to->references() + to_index, count);
    return {};
  }
  const Class* accepted = &required;
  std::array<CompressedRef, 128> checked;
  for (int32_t done = 0, batch = 0; done < count; done += batch) {
    batch = std::min<int32_t>(count - done, checked.size());
    for (int32_t i = 0; i < batch; i++) {
      Object* element = load_element(from, from_index + done + i);
      checked[i] = compress(element);
      if (element == nullptr || element->cls() == accepted) continue;
      accepted = element->cls();
      if (!accepted->is_subtype_of(required)) return kDeclined;
    }
    copy_references(checked.data(), to->references() + to_index + done, batch);
  }
  return {};
}

Outcome copy(Array* from, int32_t from_index, Array* to, int32_t to_index, int32_t count) {
  if (from == nullptr || to == nullptr) return kDeclined;
  const Class& from_class = *from->cls();
  const Class& to_class = *to->cls();
  bool holds_references = from_class.kind == ObjectKind::kReferenceArray;
  bool are_alike = holds_references
                       ? to_class.kind == ObjectKind::kReferenceArray
                       : &from_class == &to_class && to_class.kind == ObjectKind::kPrimitiveArray;
  if (!are_alike || (from_index | to_index | count) < 0 || from_index > from->length() - count ||
      to_index > to->length() - count) {
    return kDeclined;
  }
  if (!holds_references) {
    int shift = size_shift(from_class.basic_type);
    auto bytes = [shift](int32_t elements) { return static_cast<size_t>(elements) << shift; };
    move_bytes(from->data<uint8_t>() + bytes(from_index), to->data<uint8_t>() + bytes(to_index),
               bytes(count));
    return {};
  }
  if (&from_class != &to_class) return copy_checking(from, from_index, to, to_index, count);
  copy_references(from->references() + from_index, to->references() + to_index, count);
  return {};
}

template <typename Unit>
void fill_ends(uint8_t* at, size_t size, Vector pattern) {
  auto unit = load_unaligned<Unit>(&pattern);
  store_unaligned(at, unit);
  store_unaligned(at + size - sizeof(Unit), unit);
}

// The pattern repeats one element, and the size is a multiple of that element's.
[[gnu::always_inline]] inline void fill_bytes(uint8_t* at, size_t size, Vector pattern) {
  if (size >= 2 * kLongRun &&
      equal_mask<uint8_t>(pattern, broadcast(load_unaligned<uint8_t>(&pattern))) == kFullMask) {
    std::memset(at, load_unaligned<uint8_t>(&pattern), size);
  } else if (size >= 2 * kVectorSize) {
    uint8_t* last = at + size - 2 * kVectorSize;
    for (; at < last; at += 2 * kVectorSize) fill_ends<Vector>(at, 2 * kVectorSize, pattern);
    fill_ends<Vector>(last, 2 * kVectorSize, pattern);
  } else if (size >= kVectorSize) {
    fill_ends<Vector>(at, size, pattern);
  } else if (size >= 8) {
    fill_ends<uint64_t>(at, size, pattern);
  } else if (size >= 4) {
    fill_ends<uint32_t>(at, size, pattern);
  } else if (size >= 2) {
    fill_ends<uint16_t>(at, size, pattern);
  } else if (size == 1) {
    fill_ends<uint8_t>(at, size, pattern);
  }
}

template <typename T>
Outcome fill_range(Elements<T> array, int32_t start, int32_t end, T value) {
  if (!array.holds(start, int64_t{end} - start)) return kDeclined;
  std::array<T, kVectorSize / sizeof(T)> values;
  values.fill(value);
  fill_bytes(reinterpret_cast<uint8_t*>(array.at(start)), (end - start) * sizeof(T),
             std::bit_cast<Vector>(values));
  return {};
}

template <typename T>
Outcome fill(Elements<T> array, T value) {
  return array ? fill_range(array, 0, array.length(), value) : kDeclined;
}

template <typename T>
int32_t equals(Elements<T> left, Elements<T> right) {
  if (!left || !right) return left.array == right.array;
  return left.length() == right.length() &&
         are_equal(reinterpret_cast<uint8_t*>(left.at(0)), reinterpret_cast<uint8_t*>(right.at(0)),
                   left.length() * sizeof(T));
}

// Returns the index of the first difference, or else the complement of the number of elements that
// are left for the caller to compare.
int32_t find_difference(const uint8_t* left, const uint8_t* right, int32_t length, int32_t shift) {
  int64_t size = int64_t{length} << shift;
  int64_t at = 0;
  constexpr int64_t kStride = 4 * kLongRun;
  while (at + kStride <= size && std::memcmp(left + at, right + at, kStride) == 0) at += kStride;
  for (; at + kVectorSize <= size; at += kVectorSize) {
    uint32_t same = equal_mask<uint8_t>(load_vector(left + at), load_vector(right + at));
    if (same != kFullMask) return (at + std::countr_one(same)) >> shift;
  }
  if (at + 8 <= size) {
    uint64_t changed = load_unaligned<uint64_t>(left + at) ^ load_unaligned<uint64_t>(right + at);
    if (changed != 0) return (at + std::countr_zero(changed) / 8) >> shift;
    at += 8;
  }
  return ~static_cast<int32_t>((size - at) >> shift);
}

int32_t vectorized_mismatch(Object* left_base, int64_t left_offset, Object* right_base,
                            int64_t right_offset, int32_t length, int32_t shift) {
  const auto* left = pointer_at<const uint8_t>(address_of(left_base) + left_offset);
  const auto* right = pointer_at<const uint8_t>(address_of(right_base) + right_offset);
  if (left_base != nullptr && right_base != nullptr) {
    return find_difference(left, right, length, shift);
  }
  return read_native_memory<find_difference>(left, right, length, shift);
}

template <typename T, typename Stored = T>
Outcome hash_range(Array* array, int32_t start, int32_t count, int32_t hash) {
  Elements<T, Stored> elements{array};
  if (!elements.holds(start, count)) return kDeclined;
  return polynomial_hash(hash, elements.at(start), count);
}

// `type` is a code of `newarray`, where booleans stand for unsigned bytes.
Outcome vectorized_hash_code(Array* array, int32_t start, int32_t count, int32_t hash,
                             int32_t type) {
  constexpr int32_t kUnsignedByte = 4, kChar = 5;
  if (array == nullptr || array->cls()->kind != ObjectKind::kPrimitiveArray) return kDeclined;
  switch (array->cls()->basic_type) {
    case BasicType::kByte:
      if (type == kUnsignedByte) return hash_range<uint8_t>(array, start, count, hash);
      if (type == kChar) return hash_range<uint16_t, uint8_t>(array, start, count, hash);
      return hash_range<int8_t>(array, start, count, hash);
    case BasicType::kChar:
      return hash_range<uint16_t>(array, start, count, hash);
    case BasicType::kShort:
      return hash_range<int16_t>(array, start, count, hash);
    case BasicType::kInt:
      return hash_range<int32_t>(array, start, count, hash);
    default:
      return kDeclined;
  }
}

int64_t current_time_millis() { return os::wall_clock_nanos() / kNanosPerMilli; }

}  // namespace

LibraryRoutine for_system(const Method& method) {
  return choose(method, {
                            {"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", copy},
                            {"nanoTime", "()J", os::monotonic_nanos},
                            {"currentTimeMillis", "()J", current_time_millis},
                        });
}

LibraryRoutine for_arrays(const Method& method) {
  return choose(
      method,
      {
          {"equals", "([B[B)Z", equals<uint8_t>},    {"equals", "([C[C)Z", equals<uint16_t>},
          {"equals", "([S[S)Z", equals<uint16_t>},   {"equals", "([I[I)Z", equals<uint32_t>},
          {"equals", "([J[J)Z", equals<uint64_t>},   {"fill", "([ZZ)V", fill<uint8_t>},
          {"fill", "([BB)V", fill<int8_t>},          {"fill", "([CC)V", fill<uint16_t>},
          {"fill", "([SS)V", fill<int16_t>},         {"fill", "([II)V", fill<int32_t>},
          {"fill", "([JJ)V", fill<int64_t>},         {"fill", "([FF)V", fill<float>},
          {"fill", "([DD)V", fill<double>},          {"fill", "([ZIIZ)V", fill_range<uint8_t>},
          {"fill", "([BIIB)V", fill_range<int8_t>},  {"fill", "([CIIC)V", fill_range<uint16_t>},
          {"fill", "([SIIS)V", fill_range<int16_t>}, {"fill", "([IIII)V", fill_range<int32_t>},
          {"fill", "([JIIJ)V", fill_range<int64_t>}, {"fill", "([FIIF)V", fill_range<float>},
          {"fill", "([DIID)V", fill_range<double>},
      });
}

LibraryRoutine for_arrays_support(const Method& method) {
  return choose(
      method,
      {{"vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", vectorized_mismatch},
       {"vectorizedHashCode", "(Ljava/lang/Object;IIII)I", vectorized_hash_code}});
}

}  // namespace bromo::routines
