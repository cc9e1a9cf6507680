// The half of jdk.internal.misc.Unsafe that reads and writes memory. A location is an object and an
// offset into it, or null and an address. Only the second kind can fault.

#include <sys/platform/x86.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "gc/barrier.h"
#include "jdk/natives/builtins.h"
#include "jdk/natives/object_access.h"
#include "runtime/unsafe_faults.h"

namespace bromo {
namespace {

constexpr int kPlain = __ATOMIC_RELAXED;
constexpr int kVolatile = __ATOMIC_SEQ_CST;

template <typename T>
T* location(Handle<> base, int64_t offset) {
  return pointer_at<T>(address_of(base.get()) + offset);
}

template <typename Access>
Result<void> access_memory(Thread& thread, Handle<> base, Access access) {
  if (base.is_null()) return guard_against_faults(thread, access);
  access();
  return {};
}

template <typename T, int kOrder>
Result<T> get(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset) {
  // A boolean outside the heap may be any byte.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;
  Stored value{};
  BROMO_TRY(access_memory(thread, base,
                          [&] { __atomic_load(location<Stored>(base, offset), &value, kOrder); }));
  return static_cast<T>(value);
}

template <typename T, int kOrder>
Result<void> put(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset, T value) {
  return access_memory(thread, base,
                       [&] { __atomic_store(location<T>(base, offset), &value, kOrder); });
}

template <typename T>
Result<T> compare_and_exchange(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset,
                               T expected, T value) {
  T found{};
  BROMO_TRY(access_memory(thread, base, [&] {
    found = __sync_val_compare_and_swap(location<T>(base, offset), expected, value);
  }));
  return found;
}

template <typename T>
Result<bool> compare_and_set(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset,
                             T expected, T value) {
  return BROMO_TRY(compare_and_exchange(thread, unsafe, base, offset, expected, value)) == expected;
}

Object* get_reference(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset) {
  Object* value = base.is_null() ? load_reference(location<CompressedRef>(base, offset))
                                 : load_possibly_weak_field(base.get(), offset);
  std::atomic_thread_fence(std::memory_order_acquire);
  return value;
}

void put_reference(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset, Handle<> value) {
  store_reference(location<CompressedRef>(base, offset), value.get());
}

void put_reference_volatile(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset,
                            Handle<> value) {
  exchange_reference(location<CompressedRef>(base, offset), value.get());
}

Object* compare_and_exchange_object(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset,
                                    Handle<> expected, Handle<> value) {
  return compare_and_exchange_reference(location<CompressedRef>(base, offset), expected.get(),
                                        value.get());
}

bool compare_and_set_object(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset,
                            Handle<> expected, Handle<> value) {
  return compare_and_exchange_object(thread, unsafe, base, offset, expected, value) ==
         expected.get();
}

Object* get_uncompressed_object(Thread& thread, Handle<> unsafe, Address address) {
  return *pointer_at<Object*>(address);
}

template <std::memory_order kOrder>
void fence(Thread& thread, Handle<> unsafe) {
  std::atomic_thread_fence(kOrder);
}

Address allocate_memory(Thread& thread, Handle<> unsafe, size_t size) {
  return address_of(std::malloc(size));
}

Address reallocate_memory(Thread& thread, Handle<> unsafe, Address address, size_t size) {
  return address_of(std::realloc(pointer_at<void>(address), size));
}

void free_memory(Thread& thread, Handle<> unsafe, Address address) {
  std::free(pointer_at<void>(address));
}

Result<void> set_memory(Thread& thread, Handle<> unsafe, Handle<> base, int64_t offset, size_t size,
                        int8_t value) {
  return access_memory(thread, base,
                       [&] { std::memset(location<void>(base, offset), value, size); });
}

Result<void> copy_memory(Thread& thread, Handle<> unsafe, Handle<> from, int64_t from_offset,
                         Handle<> to, int64_t to_offset, size_t size) {
  return guard_against_faults(thread, [&] {
    std::memmove(location<void>(to, to_offset), location<void>(from, from_offset), size);
  });
}

template <typename Element>
[[gnu::always_inline]] inline void reverse_each_element(char* bytes, size_t size) {
#pragma clang loop vectorize(enable)
  for (size_t i = 0; i < size / sizeof(Element); i++) {
    Element element;
    std::memcpy(&element, bytes + i * sizeof(Element), sizeof(Element));
    element = __builtin_bswap64(element) >> (64 - 8 * sizeof(Element));
    std::memcpy(bytes + i * sizeof(Element), &element, sizeof(Element));
  }
}

[[gnu::always_inline]] inline void reverse_elements(char* bytes, size_t size, size_t element_size) {
  if (element_size == 2) return reverse_each_element<uint16_t>(bytes, size);
  if (element_size == 4) return reverse_each_element<uint32_t>(bytes, size);
  reverse_each_element<uint64_t>(bytes, size);
}

// The same loops, for which the compiler now has a byte shuffle.
[[gnu::target("avx2")]] void reverse_elements_widely(char* bytes, size_t size,
                                                     size_t element_size) {
  reverse_elements(bytes, size, element_size);
}

Result<void> copy_swap_memory(Thread& thread, Handle<> unsafe, Handle<> from, int64_t from_offset,
                              Handle<> to, int64_t to_offset, size_t size, size_t element_size) {
  BROMO_TRY(copy_memory(thread, unsafe, from, from_offset, to, to_offset, size));
  auto* reverse = CPU_FEATURE_ACTIVE(AVX2) ? reverse_elements_widely : reverse_elements;
  return access_memory(thread, to,
                       [&] { reverse(location<char>(to, to_offset), size, element_size); });
}

#define BROMO_OBJECT "Ljava/lang/Object;"
#define BROMO_LOCATION "(" BROMO_OBJECT "J"

#define BROMO_ACCESSORS(Name, descriptor, type)                                            \
  builtin<get<type, kPlain>>("get" Name, BROMO_LOCATION ")" descriptor),                   \
      builtin<put<type, kPlain>>("put" Name, BROMO_LOCATION descriptor ")V"),              \
      builtin<get<type, kVolatile>>("get" Name "Volatile", BROMO_LOCATION ")" descriptor), \
      builtin<put<type, kVolatile>>("put" Name "Volatile", BROMO_LOCATION descriptor ")V")

// The `writeback` natives are left out: Java does not call them while the VM reports no size for
// the cache lines that they flush.
constexpr Builtin kBuiltins[] = {
    BROMO_ACCESSORS("Boolean", "Z", bool),
    BROMO_ACCESSORS("Byte", "B", int8_t),
    BROMO_ACCESSORS("Char", "C", uint16_t),
    BROMO_ACCESSORS("Short", "S", int16_t),
    BROMO_ACCESSORS("Int", "I", int32_t),
    BROMO_ACCESSORS("Long", "J", int64_t),
    BROMO_ACCESSORS("Float", "F", float),
    BROMO_ACCESSORS("Double", "D", double),
    builtin<get_reference>("getReference", BROMO_LOCATION ")" BROMO_OBJECT),
    builtin<put_reference>("putReference", BROMO_LOCATION BROMO_OBJECT ")V"),
    builtin<get_reference>("getReferenceVolatile", BROMO_LOCATION ")" BROMO_OBJECT),
    builtin<put_reference_volatile>("putReferenceVolatile", BROMO_LOCATION BROMO_OBJECT ")V"),
    builtin<get_uncompressed_object>("getUncompressedObject", "(J)" BROMO_OBJECT),

    builtin<compare_and_set<int32_t>>("compareAndSetInt", BROMO_LOCATION "II)Z"),
    builtin<compare_and_set<int64_t>>("compareAndSetLong", BROMO_LOCATION "JJ)Z"),
    builtin<compare_and_set_object>("compareAndSetReference",
                                    BROMO_LOCATION BROMO_OBJECT BROMO_OBJECT ")Z"),
    builtin<compare_and_exchange<int32_t>>("compareAndExchangeInt", BROMO_LOCATION "II)I"),
    builtin<compare_and_exchange<int64_t>>("compareAndExchangeLong", BROMO_LOCATION "JJ)J"),
    builtin<compare_and_exchange_object>("compareAndExchangeReference",
                                         BROMO_LOCATION BROMO_OBJECT BROMO_OBJECT ")" BROMO_OBJECT),

    builtin<fence<std::memory_order_acquire>>("loadFence", "()V"),
    builtin<fence<std::memory_order_release>>("storeFence", "()V"),
    builtin<fence<std::memory_order_seq_cst>>("fullFence", "()V"),

    builtin<allocate_memory>("allocateMemory0", "(J)J"),
    builtin<reallocate_memory>("reallocateMemory0", "(JJ)J"),
    builtin<free_memory>("freeMemory0", "(J)V"),
    builtin<set_memory>("setMemory0", BROMO_LOCATION "JB)V"),
    builtin<copy_memory>("copyMemory0", BROMO_LOCATION BROMO_OBJECT "JJ)V"),
    builtin<copy_swap_memory>("copySwapMemory0", BROMO_LOCATION BROMO_OBJECT "JJJ)V"),
};

}  // namespace

Builtins unsafe_memory_builtins() { return kBuiltins; }

}  // namespace bromo
