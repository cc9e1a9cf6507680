// Parsing has three steps: index the constant pool; check the format, unless the class is trusted;
// and build the members. The first and last stay within the bytes whatever those contain.
#include "classfile/parser.h"

#include "classfile/byte_reader.h"
#include "classfile/format/format_check.h"
#include "classfile/parsing/outline.h"
#include "classfile/parsing/parse_errors.h"
#include "classfile/parsing/shape_block.h"
#include "classfile/parsing/shape_builder.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

constexpr uint32_t kMagic = 0xcafebabe;
// Leaves room for the rest of a shape within reach of its 32-bit offsets.
constexpr size_t kMaxClassFileSize = 512 * kMB;

struct Header {
  uint16_t minor_version, major_version, constant_count;
};

// JVMS 4.1.
bool check_version(const Header& header, const ParseOptions& options, ParseErrors& errors) {
  constexpr auto kError = ParseResult::Error::kUnsupportedVersion;
  std::string_view name = errors.class_name();
  uint16_t major = header.major_version;
  uint16_t minor = header.minor_version;
  if (major < kVersionJava1) {
    return errors.fail_as(
        kError, "{} (class file version {}.{}) was compiled with an invalid major version", name,
        major, minor);
  }
  if (major > options.max_major_version) {
    return errors.fail_as(
        kError,
        "{} has been compiled by a more recent version of the Java Runtime (class "
        "file version {}.{}), this version of the Java Runtime only recognizes "
        "class file versions up to {}.0",
        name, major, minor, options.max_major_version);
  }
  if (major < kVersionJava12 || minor == 0) return true;
  if (minor != kPreviewMinorVersion) {
    return errors.fail_as(
        kError, "{} (class file version {}.{}) was compiled with an invalid non-zero minor version",
        name, major, minor);
  }
  if (major != options.max_major_version) {
    return errors.fail_as(kError,
                          "{} (class file version {}.{}) was compiled with preview features that "
                          "are unsupported. This version of the Java Runtime only recognizes "
                          "preview features for class file version {}.{}",
                          name, major, minor, options.max_major_version, minor);
  }
  return options.enable_preview ||
         errors.fail_as(kError,
                        "Preview features are not enabled for {} (class file version {}.{}). Try "
                        "running with '--enable-preview'",
                        name, major, minor);
}

bool read_header(ByteReader& reader, Header& header, const ParseOptions& options,
                 ParseErrors& errors) {
  if (reader.remaining() > kMaxClassFileSize) {
    return errors.fail("Class file {} is too large", errors.class_name());
  }
  uint32_t magic = reader.u4();
  header.minor_version = reader.u2();
  header.major_version = reader.u2();
  if (reader.is_overrun()) return errors.truncated();
  if (magic != kMagic) return errors.fail_in_file("Incompatible magic value {}", magic);
  if (!check_version(header, options, errors)) return false;
  header.constant_count = reader.u2();
  if (reader.is_overrun()) return errors.truncated();
  return header.constant_count != 0 || errors.fail_in_file("Illegal constant pool size 0");
}

}  // namespace

ParseResult parse_class(std::span<const uint8_t> bytes, const ParseOptions& options) {
  ParseErrors errors(options);
  ByteReader header_reader(bytes);
  Header header{};
  if (!read_header(header_reader, header, options, errors)) return errors.take();

  // Members rarely take half as much again as the class file, so the block seldom has to move.
  ShapeBlock block(ShapeBlock::room_for<uint8_t>(bytes.size()) +
                   ShapeBlock::room_for<uint32_t>(header.constant_count) + bytes.size() / 2);
  ClassShape& shape = block.shape();
  shape.minor_version = header.minor_version;
  shape.major_version = header.major_version;
  // All else reads the copy, which the program cannot change between a check and a use.
  std::span<const uint8_t> copy = block.append_copy(shape.bytes, bytes);
  shape.digest = digest_of(copy);
  ByteReader reader(copy.last(header_reader.remaining()));
  std::span<uint32_t> offsets = block.append(shape.constant_offsets, header.constant_count);
  if (!outline_constant_pool(reader, copy.data(), header.major_version, offsets, errors)) {
    return errors.take();
  }
  size_t body = copy.size() - reader.remaining();
  bool keep_vm_annotations = options.is_trusted || options.keep_vm_annotations;
  bool is_sound = (options.is_trusted || check_format(shape, reader, errors)) &&
                  complete_shape(block, body, keep_vm_annotations, errors);
  return is_sound ? ParseResult{.shape = block.finish()} : errors.take();
}

}  // namespace bromo
