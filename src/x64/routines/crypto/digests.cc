// The message digests of sun.security.provider, each of which keeps its state in an array.
#include <sys/platform/x86.h>

#include "x64/routines/arguments.h"
#include "x64/routines/crypto/hash_functions.h"
#include "x64/routines/tables.h"

namespace bromo::routines {
namespace {

struct Algorithm {
  std::string_view class_name;
  void (*compress)(void* state, const uint8_t* bytes, int64_t blocks);
  int32_t block_size;
  bool needs_sha_instructions;
  InstanceField state{"state"};
};

constinit Algorithm algorithms[] = {
    {"sun/security/provider/SHA2", compress_sha256, 64, true},
    {"sun/security/provider/SHA", compress_sha1, 64, true},
    {"sun/security/provider/MD5", compress_md5, 64, false},
    {"sun/security/provider/SHA5", compress_sha512, 128, false},
};

// The truncated digests, such as SHA-224, are subclasses.
Algorithm* algorithm_of(const Class& cls) {
  for (Algorithm& each : algorithms) {
    if (each.class_name != cls.name && each.class_name != cls.super->name) continue;
    return !each.needs_sha_instructions || CPU_FEATURE_ACTIVE(SHA) ? &each : nullptr;
  }
  return nullptr;
}

// Compresses each block that starts at or before `last_start`, and returns where they end.
Outcome compress_blocks(Object* digest, Bytes bytes, int32_t start, int32_t last_start) {
  Algorithm* algorithm = algorithm_of(*digest->cls());
  if (algorithm == nullptr || last_start < start) return kDeclined;
  int64_t blocks = (int64_t{last_start} - start) / algorithm->block_size + 1;
  int64_t size = blocks * algorithm->block_size;
  if (!bytes.holds(start, size)) return kDeclined;
  algorithm->compress(algorithm->state.elements_in<uint8_t>(digest), bytes.at(start), blocks);
  return static_cast<int32_t>(start + size);
}

Outcome compress_block(Object* digest, Bytes bytes, int32_t start) {
  return compress_blocks(digest, bytes, start, start);
}

}  // namespace

LibraryRoutine for_digests(const Method& method) {
  if (algorithm_of(*method.holder) == nullptr) {
    return choose(method, {{"implCompressMultiBlock0", "([BII)I", compress_blocks}});
  }
  return choose(method, {{"implCompress0", "([BI)V", compress_block}});
}

}  // namespace bromo::routines
