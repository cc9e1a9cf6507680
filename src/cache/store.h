// What earlier runs left for this one: records, each found by its kind and a key. They come from
// the program's cache, and failing that from the boot image. Both belong to exactly this build of
// the VM and this JDK, so a record may be in the VM's own layout.
//
// The store may lose any record at any time, and never returns a damaged one. All of it is
// thread-safe, and reaches no safepoint.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/digest.h"

namespace bromo::cache {

enum class RecordKind : uint8_t {
  kShape,         // A parsed class.
  kVerification,  // What the verifier asked before it accepted a class.
  kObjects,       // The boot layer.
  kCode,          // One compilation.
  kCodeIndex,     // The keys of a method's compilations.
  kClassName,     // Of a boot class, by its identity.
  kProfile,       // A method's counts and traps.
  kVaryingField,  // Empty. It marks a static final field that differs between runs.
};

// Once the options are set.
void open_store();
// False under -Xshare:off. Then nothing is found or kept.
bool is_enabled();
// Whether `put` has any effect, so that making a record is worth the time.
bool is_writable();
// Whether this run's records are for the boot image, and so for every program.
bool is_training_image();
// Whether this run is made only to fill the cache or the image, so that exit may wait for that.
bool is_warming();

// Each of these checksums the record, and gives nothing if there is none.
// For shapes and objects. The bytes are read-only, aligned to 16, and mapped until the process
// ends.
std::span<const uint8_t> find(RecordKind kind, Digest key);
// For the other kinds, which are needed only briefly and so should not stay in resident memory.
std::vector<uint8_t> read(RecordKind kind, Digest key);
// Much quicker, since it reads no record. It is wrongly true about once in a billion times.
bool may_contain(RecordKind kind, Digest key);
// For later runs, in place of any record with that kind and key. This run does not find it.
void put(RecordKind kind, Digest key, std::span<const uint8_t> bytes);

// Lets later runs see what was put so far.
void publish();
// The same, for a VM that is ending.
void close_store();

}  // namespace bromo::cache
