// Reads entries of a jar that Java code has open, through that java.util.jar.JarFile's own index
// and file descriptor. So the VM sees just what the class library would, and parses no directory
// twice.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/digest.h"
#include "loading/sources/class_bytes.h"
#include "threads/thread.h"

namespace bromo {

struct JarEntry {
  int file_descriptor;
  uint64_t header_offset;
  uint32_t stored_size, size;
  bool is_deflated;
};

enum class Search : uint8_t {
  kAbsent,
  kFound,
  // For example, the jar is closed or signed, or has versions of the entry for later releases.
  kLeftToLibrary,
};

// Hashed once, since a class path can have thousands of jars.
struct EntryName {
  // It is ASCII, and not a folder's.
  explicit EntryName(std::string_view name);

  std::string_view text;
  int32_t hash;
};

// Never reaches a safepoint.
Search search_jar(Object* jar_file, EntryName name, JarEntry& entry);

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
