// Reads an entry of a jar that Java code has open, through the library's file descriptor.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/digest.h"
#include "loading/sources/class_bytes.h"
#include "loading/sources/open_jar.h"
#include "threads/thread.h"

namespace bromo {

// An entry's bytes as they lie in the file, which identify it without being inflated.
class StoredEntry {
 public:
  // Empty if the file does not hold what its directory says.
  static std::optional<StoredEntry> read(Thread& thread, const JarEntry& entry);

  Digest identity() const { return combine(digest_of(stored_), entry_.size, entry_.is_deflated); }
  // Empty if they are damaged.
  ClassBytes contents() const;

 private:
  JarEntry entry_;
  ClassBytes buffer_;
  std::span<const uint8_t> stored_;
};

}  // namespace bromo
