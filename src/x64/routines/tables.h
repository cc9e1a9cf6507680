// The routines of each JDK class.
#pragma once

#include <initializer_list>

#include "model/method.h"
#include "runtime/library_routine.h"

namespace bromo::routines {

// The candidate with the method's name and descriptor, or none.
LibraryRoutine choose(const Method& method, std::initializer_list<LibraryRoutine> candidates);

LibraryRoutine for_latin1_strings(const Method& method);
LibraryRoutine for_utf16_strings(const Method& method);
LibraryRoutine for_string_coding(const Method& method);
LibraryRoutine for_utf8(const Method& method);
LibraryRoutine for_system(const Method& method);
LibraryRoutine for_arrays(const Method& method);
LibraryRoutine for_arrays_support(const Method& method);
LibraryRoutine for_math(const Method& method);
LibraryRoutine for_strict_math(const Method& method);
LibraryRoutine for_bit_fields(const Method& method);
LibraryRoutine for_big_integers(const Method& method);
LibraryRoutine for_base64(const Method& method);
LibraryRoutine for_crc32(const Method& method);
LibraryRoutine for_crc32c(const Method& method);
LibraryRoutine for_adler32(const Method& method);
LibraryRoutine for_digest_base(const Method& method);
LibraryRoutine for_digests(const Method& method);
LibraryRoutine for_aes(const Method& method);
LibraryRoutine for_chacha20(const Method& method);
LibraryRoutine for_poly1305(const Method& method);
LibraryRoutine for_ghash(const Method& method);

}  // namespace bromo::routines
