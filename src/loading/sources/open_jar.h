// Finds entries of a jar that Java code has open, through that java.util.jar.JarFile's own index.
// So the VM sees just what the class library would, and parses no directory twice.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "model/object.h"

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

// An element of ZipFile.Source.entries.
struct JarChain {
  int32_t hash, next, position;
};

// One for each entry, until the next safepoint. Empty if the jar is closed or has versioned
// entries.
std::optional<std::span<const JarChain>> list_jar(Object* jar_file);

// Never reaches a safepoint.
Search search_jar(Object* jar_file, EntryName name, JarEntry& entry);

}  // namespace bromo
