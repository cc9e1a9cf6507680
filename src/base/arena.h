// Memory that is handed out by bumping a pointer and freed all at once, and a vector that lives in
// it. No destructor ever runs, so only trivially destructible things may be put there.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "base/bits.h"
#include "base/check.h"

namespace bromo {

class Arena {
 public:
  Arena() = default;
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // Aligned to 8 bytes, and not cleared.
  void* allocate(size_t size) {
    size = align_up(size, kAlignment);
    if (size > end_ - top_) [[unlikely]]
      add_chunk(size);
    return pointer_at<void>(std::exchange(top_, top_ + size));
  }

  template <typename T, typename... Args>
  T* make(Args&&... args) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return new (allocate(sizeof(T))) T(std::forward<Args>(args)...);
  }

  template <typename T>
  std::span<T> array(size_t count, const T& initial = T{}) {
    std::span<T> result = uninitialized_array<T>(count);
    std::uninitialized_fill(result.begin(), result.end(), initial);
    return result;
  }

  template <typename T>
  std::span<std::remove_const_t<T>> copy(std::span<T> source) {
    auto result = uninitialized_array<std::remove_const_t<T>>(source.size());
    std::uninitialized_copy(source.begin(), source.end(), result.begin());
    return result;
  }

  template <typename T>
  std::span<T> uninitialized_array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): arrays of pointers are the usual case.
    return {static_cast<T*>(allocate(count * sizeof(T))), count};
  }

  size_t reserved_bytes() const { return reserved_; }

 private:
  static constexpr size_t kAlignment = 8;

  struct Chunk {
    Chunk* previous;
  };

  void add_chunk(size_t least_size);

  Address top_ = 0;
  Address end_ = 0;
  Chunk* last_ = nullptr;
  size_t reserved_ = 0;
};

// It does not remember its arena, which keeps it at 16 bytes. A copy shares the elements.
template <typename T>
class ArenaVector {
 public:
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& front() const { return (*this)[0]; }
  T& back() const { return (*this)[size_ - 1]; }
  T& operator[](size_t index) const {
    BROMO_ASSERT(index < size_);
    return data_[index];
  }
  std::span<T> span() const { return {data_, size_}; }

  void reserve(Arena& arena, uint32_t capacity) {
    if (capacity <= capacity_) return;
    T* larger = arena.uninitialized_array<T>(capacity).data();
    std::uninitialized_copy(begin(), end(), larger);
    data_ = larger;
    capacity_ = capacity;
  }
  void push_back(Arena& arena, T value) {
    if (size_ == capacity_) [[unlikely]]
      reserve(arena, std::max(2 * capacity_, kFirstCapacity));
    new (data_ + size_++) T(value);
  }
  void insert(Arena& arena, uint32_t index, T value) {
    push_back(arena, value);
    std::rotate(begin() + index, end() - 1, end());
  }
  void assign(Arena& arena, std::span<const T> values) {
    clear();
    reserve(arena, static_cast<uint32_t>(values.size()));
    for (const T& value : values) push_back(arena, value);
  }
  void resize(Arena& arena, uint32_t size, T filler = T{}) {
    if (size > capacity_) reserve(arena, std::max(size, 2 * capacity_));
    if (size > size_) std::uninitialized_fill(end(), begin() + size, filler);
    size_ = size;
  }

  T pop_back() {
    BROMO_ASSERT(size_ > 0);
    return data_[--size_];
  }
  void truncate(uint32_t size) { size_ = std::min(size_, size); }
  void clear() { size_ = 0; }
  void erase_at(uint32_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    size_--;
  }
  template <typename Predicate>
  void erase_if(Predicate predicate) {
    size_ = static_cast<uint32_t>(std::remove_if(begin(), end(), predicate) - begin());
  }

  // The size, if there is no such element.
  uint32_t index_of(const T& value) const {
    return static_cast<uint32_t>(std::find(begin(), end(), value) - begin());
  }
  bool contains(const T& value) const { return index_of(value) != size_; }

 private:
  static constexpr uint32_t kFirstCapacity = 2;

  T* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace bromo
