// Addresses, sizes and alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace bromo {

using Address = uintptr_t;

inline constexpr size_t kKB = 1024;
inline constexpr size_t kMB = 1024 * kKB;
inline constexpr size_t kGB = 1024 * kMB;
inline constexpr size_t kPageSize = 4 * kKB;

// `alignment` is a power of two.
template <typename T>
constexpr T align_down(T value, size_t alignment) {
  return value & ~static_cast<T>(alignment - 1);
}

template <typename T>
constexpr T align_up(T value, size_t alignment) {
  return align_down<T>(value + static_cast<T>(alignment - 1), alignment);
}

template <typename T>
Address address_of(T* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <typename T>
T* pointer_at(Address address) {
  return reinterpret_cast<T*>(address);
}

// The number behind an enumerator or a typed index.
template <typename Enum>
constexpr std::underlying_type_t<Enum> to_number(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

}  // namespace bromo
