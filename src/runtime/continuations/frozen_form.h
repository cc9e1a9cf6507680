// The form that frames have in the heap. References are taken out of them and kept apart, so frozen
// frames are two ordinary arrays, and no collector knows anything of them.
//
//                     words                          references
//   the top           TopRecord
//                     the Waiter, unless it yielded
//   each lock         whether it was re-entered      its object
//   saved registers   slots                          (only for Suspension::kCompiledLock)
//   each frame        FrameRecord, slots             its keeper (see keepers.h), its references
//
// Slots go in groups of 64: a mask of those that hold references, and then the others.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "model/object.h"

namespace bromo {

// Where a continuation stopped, which decides how it goes on.
enum class Suspension : uint8_t { kYield, kInterpretedLock, kCompiledLock, kWait };

// Only a continuation that is not running has one.
struct TopRecord {
  uint32_t stack_slots : 31;  // What all the frames take on a stack.
  uint32_t is_top : 1;        // Clear in a FrameRecord, since code lies in low memory.
  uint32_t lock_count : 26;
  uint32_t frames_to_thaw : 4;  // At once, when it resumes.
  uint32_t suspension : 2;
};

inline constexpr uint32_t kMostFrozenLocks = (1 << 26) - 1;

struct FrameRecord {
  uint32_t return_address;  // Where the frame goes on.
  uint32_t slot_count;      // From its stack pointer up to its frame pointer.
};

inline constexpr size_t kSlotsPerMask = 64;

struct FrozenWriter {
  template <typename T>
  void write_word(T value) {
    *word++ = std::bit_cast<uint64_t>(value);
  }
  void write_reference(const Object* object) { *reference++ = compress(object); }

  // One group. The loop works on a copy, which the compiler can keep in registers.
  void write_slots(const uint64_t* slots, size_t count, uint64_t mask) {
    FrozenWriter out = *this;
    out.write_word(mask);
    for (size_t i = 0; i < count; i++, mask >>= 1) {
      (mask & 1) != 0 ? out.write_reference(pointer_at<Object>(slots[i]))
                      : out.write_word(slots[i]);
    }
    *this = out;
  }

  uint64_t* word;
  CompressedRef* reference;
};

// Good until the next safepoint.
struct FrozenReader {
  template <typename T = uint64_t>
  T read_word() {
    return std::bit_cast<T>(*word++);
  }
  template <typename T>
  T peek_word() const {
    return std::bit_cast<T>(*word);
  }
  Object* read_reference() { return decompress(*reference++); }

  // The loop works on a copy, as that of `write_slots` does.
  void read_group(uint64_t* slots, size_t count) {
    FrozenReader in = *this;
    uint64_t mask = in.read_word();
    for (size_t i = 0; i < count; i++, mask >>= 1) {
      slots[i] = (mask & 1) != 0 ? address_of(in.read_reference()) : in.read_word();
    }
    *this = in;
  }
  // As many groups as it takes.
  void read_slots(uint64_t* slots, size_t count) {
    for (size_t first = 0; first < count; first += kSlotsPerMask) {
      read_group(slots + first, std::min(count - first, kSlotsPerMask));
    }
  }

  const uint64_t* word;
  const CompressedRef* reference;
};

}  // namespace bromo
