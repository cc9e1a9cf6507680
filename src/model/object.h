// Objects as they lie in the heap.
//
// A plain Object* is good only until the thread's next safepoint: any allocation, call to Java,
// class loading or blocking. Across those, C++ holds a Handle (threads/handle.h).
// Reference fields are read and written through gc/barrier.h.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/bits.h"
#include "classfile/types.h"

namespace bromo {

struct Class;
class Object;

// A reference in the heap: the address divided by 8. The heap lies below 32 GB, so there is no
// base.
enum class CompressedRef : uint32_t { kNull };

inline constexpr int kReferenceShift = 3;
inline constexpr size_t kObjectAlignment = 8;
inline constexpr Address kHeapEnd = 32 * kGB;

inline CompressedRef compress(const Object* object) {
  return static_cast<CompressedRef>(address_of(object) >> kReferenceShift);
}
inline Object* decompress(CompressedRef reference) {
  return pointer_at<Object>(Address{to_number(reference)} << kReferenceShift);
}

// The 8-byte header. A class is aligned to 512 bytes below 2 GB, so its 22-bit id is its address:
// the header's upper half, masked with kClassMask.
//
//   63  62    41 40  10    9          8            7      6  3     2         1         0
//   0 | class id | hash | queued | self-forwarded | forwarded | age | waiters | contended | locked
namespace header {
inline constexpr uint64_t kLocked = 1 << 0;
inline constexpr uint64_t kContended = 1 << 1;   // Threads are parked to enter.
inline constexpr uint64_t kHasWaiters = 1 << 2;  // Threads may be in Object.wait.
inline constexpr int kAgeShift = 3;
inline constexpr uint64_t kAgeMask = uint64_t{15} << kAgeShift;
inline constexpr uint64_t kForwarded = 1 << 7;
inline constexpr uint64_t kSelfForwarded = 1 << 8;
inline constexpr int kHashShift = 10;
inline constexpr uint64_t kHashMask = uint64_t{INT32_MAX} << kHashShift;  // Zero until first asked.
inline constexpr int kClassWordOffset = 4;
inline constexpr uint32_t kClassAlignment = 512;
inline constexpr uint32_t kClassMask = ~(kClassAlignment - 1);

inline uint64_t initial(const Class* cls) { return uint64_t{address_of(cls)} << 32; }
inline Class* class_of(uint64_t bits) { return pointer_at<Class>((bits >> 32) & kClassMask); }
inline int32_t hash_of(uint64_t bits) {
  return static_cast<int32_t>((bits & kHashMask) >> kHashShift);
}
}  // namespace header

class Object {
 public:
  static constexpr uint32_t kHeaderSize = 8;

  Object() = delete;

  std::atomic<uint64_t>& header() { return header_; }
  // Compiled code writes just this half of a new header, and a wider load would wait for that
  // store.
  Class* cls() const {
    auto* half = pointer_at<std::atomic<uint32_t>>(address_of(this) + header::kClassWordOffset);
    return pointer_at<Class>(half->load(std::memory_order_relaxed) & header::kClassMask);
  }

  template <typename T>
  T& field(size_t offset) {
    return *pointer_at<T>(address_of(this) + offset);
  }

 private:
  std::atomic<uint64_t> header_;
};

class Array : public Object {
 public:
  static constexpr uint32_t kLengthOffset = 8;
  static constexpr int32_t kMaxLength = INT32_MAX - 2;

  // Primitive elements are 8-byte aligned, which atomic views of byte arrays need.
  static constexpr uint32_t data_offset(BasicType element) {
    return element == BasicType::kReference ? 12 : 16;
  }
  static constexpr size_t size_for(BasicType element, int32_t length) {
    return align_up(data_offset(element) + (static_cast<size_t>(length) << size_shift(element)),
                    kObjectAlignment);
  }

  int32_t length() { return field<int32_t>(kLengthOffset); }

  // The elements of a primitive array.
  template <typename T>
  T* data() {
    return &field<T>(data_offset(BasicType::kByte));
  }
  CompressedRef* references() { return &field<CompressedRef>(data_offset(BasicType::kReference)); }
};

// An instance of java.lang.Class. After the fields below come that class's own, and then, from its
// instance size on, the static fields of the class that is mirrored, references first.
class Mirror : public Object {
 public:
  static constexpr uint32_t kSizeOffset = Array::kLengthOffset;
  static constexpr uint32_t kMirroredOffset = 12;
  static constexpr uint32_t kStaticReferenceCountOffset = 16;
  static constexpr uint32_t kFirstFieldOffset = 20;

  uint32_t size() { return field<uint32_t>(kSizeOffset); }
  Class* mirrored() { return pointer_at<Class>(field<uint32_t>(kMirroredOffset)); }
  uint32_t static_reference_count() { return field<uint32_t>(kStaticReferenceCountOffset); }
};

}  // namespace bromo
