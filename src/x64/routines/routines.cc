#include "x64/routines/routines.h"

#include "model/class.h"
#include "x64/routines/tables.h"

namespace bromo {
namespace routines {
namespace {

constexpr bool kDirect = true;  // See LibraryRoutine::is_direct.

struct RoutineClass {
  std::string_view name;
  LibraryRoutine (*find)(const Method& method);
  bool is_direct = false;
};

constexpr RoutineClass kRoutineClasses[] = {
    {"java/lang/StringLatin1", for_latin1_strings, kDirect},
    {"java/lang/StringUTF16", for_utf16_strings, kDirect},
    {"java/lang/String", for_utf8, kDirect},
    {"java/lang/StringCoding", for_string_coding, kDirect},
    {"sun/nio/cs/ISO_8859_1$Encoder", for_string_coding, kDirect},
    {"java/lang/System", for_system, kDirect},
    {"java/lang/Math", for_math, kDirect},
    {"java/lang/StrictMath", for_strict_math, kDirect},
    {"java/lang/Integer", for_bit_fields, kDirect},
    {"java/lang/Long", for_bit_fields, kDirect},
    {"java/util/Arrays", for_arrays, kDirect},
    {"jdk/internal/util/ArraysSupport", for_arrays_support, kDirect},
    {"java/math/BigInteger", for_big_integers, kDirect},
    {"java/math/MutableBigInteger", for_big_integers, kDirect},
    {"java/util/Base64$Encoder", for_base64},
    {"java/util/Base64$Decoder", for_base64},
    {"java/util/zip/CRC32", for_crc32, kDirect},
    {"java/util/zip/CRC32C", for_crc32c, kDirect},
    {"java/util/zip/Adler32", for_adler32, kDirect},
    {"sun/security/provider/DigestBase", for_digest_base},
    {"sun/security/provider/MD5", for_digests, kDirect},
    {"sun/security/provider/SHA", for_digests, kDirect},
    {"sun/security/provider/SHA2", for_digests, kDirect},
    {"sun/security/provider/SHA5", for_digests, kDirect},
    {"com/sun/crypto/provider/AESCrypt", for_aes},
    {"com/sun/crypto/provider/CipherBlockChaining", for_aes},
    {"com/sun/crypto/provider/ElectronicCodeBook", for_aes},
    {"com/sun/crypto/provider/CounterMode", for_aes},
    {"com/sun/crypto/provider/ChaCha20Cipher", for_chacha20},
    {"com/sun/crypto/provider/Poly1305", for_poly1305},
    {"com/sun/crypto/provider/GHASH", for_ghash, kDirect},
};

}  // namespace

LibraryRoutine choose(const Method& method, std::initializer_list<LibraryRoutine> candidates) {
  for (const LibraryRoutine& each : candidates) {
    if (each.name == method.name() && each.descriptor == method.descriptor()) return each;
  }
  return {};
}

}  // namespace routines

LibraryRoutine find_library_routine(const Method& method) {
  if (!method.holder->is_trusted) return {};
  for (const routines::RoutineClass& cls : routines::kRoutineClasses) {
    if (cls.name != method.holder->name) continue;
    LibraryRoutine routine = cls.find(method);
    routine.is_direct = cls.is_direct;
    return routine;
  }
  return {};
}

}  // namespace bromo
