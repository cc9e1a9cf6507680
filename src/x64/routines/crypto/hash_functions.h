// The compression functions of MD5 (RFC 1321), SHA-1, SHA-256 and SHA-512 (FIPS 180-4). Each takes
// the words of its state in the standard's order, and a number of whole blocks.
#pragma once

#include <cstdint>

namespace bromo::routines {

void compress_md5(void* state, const uint8_t* bytes, int64_t blocks);
void compress_sha512(void* state, const uint8_t* bytes, int64_t blocks);

// These need the SHA instructions.
void compress_sha1(void* state, const uint8_t* bytes, int64_t blocks);
void compress_sha256(void* state, const uint8_t* bytes, int64_t blocks);

}  // namespace bromo::routines
