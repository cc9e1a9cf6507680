// The message digests of sun.security.provider, each of which keeps its state in an array.
#include <sys/platform/x86.h>

#include <array>

#include "x64/routines/arguments.h"
#include "x64/routines/crypto/hash_functions.h"
#include "x64/routines/tables.h"

namespace bromo::routines {
namespace {

struct Algorithm {
  // Compresses each block that starts at or before `last_start`, and returns where they end.
  Outcome compress_blocks(Object* digest, Bytes bytes, int32_t start, int32_t last_start) {
    int64_t blocks = ((int64_t{last_start} - start) >> block_shift) + 1;
    int64_t size = blocks << block_shift;
    if (blocks <= 0 || !bytes.holds(start, size)) return kDeclined;
    compress(state.elements_in<uint8_t>(digest), bytes.at(start), blocks);
    return static_cast<int32_t>(start + size);
  }

  std::string_view class_name;
  void (*compress)(void* state, const uint8_t* bytes, int64_t blocks);
  int block_shift;
  bool needs_sha_instructions;
  InstanceField state{"state"};
};

constinit Algorithm algorithms[] = {
    {"sun/security/provider/SHA2", compress_sha256, 6, true},
    {"sun/security/provider/SHA", compress_sha1, 6, true},
    {"sun/security/provider/MD5", compress_md5, 6, false},
    {"sun/security/provider/SHA5", compress_sha512, 7, false},
};

// The truncated digests, such as SHA-224, are subclasses.
Algorithm* algorithm_of(const Class& cls) {
  for (Algorithm& each : algorithms) {
    if (each.class_name != cls.name && each.class_name != cls.super->name) continue;
    return !each.needs_sha_instructions || CPU_FEATURE_ACTIVE(SHA) ? &each : nullptr;
  }
  return nullptr;
}

Outcome compress_blocks(Object* digest, Bytes bytes, int32_t start, int32_t last_start) {
  Algorithm* algorithm = algorithm_of(*digest->cls());
  if (algorithm == nullptr) return kDeclined;
  return algorithm->compress_blocks(digest, bytes, start, last_start);
}

template <size_t kAlgorithm>
Outcome compress_block(Object* digest, Bytes bytes, int32_t start) {
  return algorithms[kAlgorithm].compress_blocks(digest, bytes, start, start);
}

}  // namespace

LibraryRoutine for_digest_base(const Method& method) {
  return choose(method, {{"implCompressMultiBlock0", "([BII)I", compress_blocks}});
}

LibraryRoutine for_digests(const Method& method) {
  static constexpr std::array kCompressors{compress_block<0>, compress_block<1>, compress_block<2>,
                                           compress_block<3>};
  static_assert(kCompressors.size() == std::size(algorithms));
  Algorithm* algorithm = algorithm_of(*method.holder);
  if (algorithm == nullptr) return {};
  return choose(method, {{"implCompress0", "([BI)V", kCompressors[algorithm - algorithms]}});
}

}  // namespace bromo::routines
