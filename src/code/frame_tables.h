// What the VM must know about a compiled frame wherever it can be suspended: which methods it
// stands for, where its references are, and how to make interpreter frames of it.
//
// Each such place is a site, and has a record of varints:
//
//   header       see SiteHeader
//   references   a mask of registers, a count of slots, the slots
//   objects      a count; each one's class, length and count of fields; each field's offset, type
//                and value
//   values       for each scope from the innermost: its locals, its operands, its locks
#pragma once

#include <cstdint>
#include <vector>

#include "arch/frame_layout.h"
#include "arch/registers.h"
#include "base/low_memory.h"
#include "classfile/types.h"
#include "code/varint.h"
#include "model/profile.h"

namespace bromo {

struct Method;

// A position in a method that was perhaps inlined.
struct Scope {
  static constexpr int32_t kNoCaller = -1;

  Low<Method> method;
  Bci bci;
  int32_t caller;  // For CompiledMethod::scope.
  uint16_t local_count, operand_count, lock_count;
  // The invoke at `bci` is under way. Otherwise the instruction at `bci` has yet to run.
  bool is_in_call;
};

enum class SiteKind : uint8_t {
  kCall,
  // Slow paths, which keep the registers in SavedRegisters.
  kSlowPath,
  kCountDown,
  kLock,       // On return, the thread holds one lock more than the scopes say.
  kEntryLock,  // The same, and it is the synchronized method's own.
  // These never return, and list no references.
  kTrap,
  kPermanentTrap,  // Compiling again would not remove it.
  kStressTrap,     // Taken for no reason, to test deoptimisation.
};

struct SiteHeader {
  bool is_trap() const { return kind >= SiteKind::kTrap; }

  int32_t scope;  // The innermost.
  SiteKind kind;
  TrapReason reason;     // Of a trap.
  uint32_t landing_pad;  // Of a call: the offset at which exceptions are handled, or 0.
};

// Where deoptimisation finds a value.
struct StoredValue {
  enum class Kind : uint8_t {
    kNothing,
    kRegister,  // An index into SavedRegisters::values.
    kReferenceRegister,
    kSlot,  // See slot_address.
    kReferenceSlot,
    kNumber,
    kRootSlot,       // An index into FrameTables::addresses.
    kRemovedObject,  // An index into the site's objects.
  };

  Kind kind = Kind::kNothing;
  uint64_t payload = 0;
};

// Slots are counted in words down from the frame pointer.
inline Address slot_address(Address fp, uint64_t slot) {
  return fp - slot * frame_layout::kSlotSize;
}

// Lies just below the frame pointer of the stub that a slow path or a trap calls.
struct SavedRegisters {
  static SavedRegisters& below(Address stub_fp) {
    return *pointer_at<SavedRegisters>(stub_fp - sizeof(SavedRegisters));
  }

  uint64_t values[kGprCount + kXmmCount];  // The general ones first.
};

struct FrameTables {
  struct Site {
    uint32_t offset;  // Of a return address.
    uint32_t record;
  };
  struct NullCheck {
    uint32_t offset;  // Of an access that faults on null.
    uint32_t continuation;
  };
  struct RawAccess {
    uint32_t start, end;  // Of code that may touch a mapped file.
    uint32_t continuation;
  };

  uint32_t frame_size = 0;  // From the frame pointer down to the stack pointer.
  std::vector<Site> sites;  // Sorted by offset, as are the null checks.
  std::vector<NullCheck> null_checks;
  std::vector<RawAccess> raw_accesses;
  std::vector<Scope> scopes;
  std::vector<uint32_t> addresses;  // Of classes and root slots.
  std::vector<uint8_t> records;
};

// These two write and read the record of a site.
class SiteWriter {
 public:
  explicit SiteWriter(std::vector<uint8_t>& records) : records_(records) {}

  void write_number(uint64_t number) { write_varint(records_, number); }
  void write_header(const SiteHeader& header);
  void write_value(StoredValue value);

 private:
  std::vector<uint8_t>& records_;
};

class SiteReader {
 public:
  explicit SiteReader(const uint8_t* record) : position_(record) {}

  uint32_t read_number() { return static_cast<uint32_t>(read_varint(position_)); }
  SiteHeader read_header();
  void skip_references();
  StoredValue read_value();

 private:
  const uint8_t* position_;
};

}  // namespace bromo
