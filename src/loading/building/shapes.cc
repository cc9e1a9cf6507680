#include "loading/building/shapes.h"

#include <algorithm>
#include <cstring>

#include "base/native_memory.h"
#include "base/options.h"
#include "loading/class_cache.h"
#include "loading/loading_totals.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

ThrowableClass error_class(ParseResult::Error error) {
  switch (error) {
    case ParseResult::Error::kUnsupportedVersion:
      return Throwable::kUnsupportedClassVersionError;
    case ParseResult::Error::kNoClassDefFound:
      return Throwable::kNoClassDefFoundError;
    default:
      return Throwable::kClassFormatError;
  }
}

// The stress mode that proves a shape to be plain data: only a copy of its bytes survives.
OwnedShape save_and_reload(OwnedShape original) {
  size_t size = original->size;
  void* copy = allocate_native(size);
  std::memcpy(copy, original.get(), size);
  explicit_bzero(const_cast<ClassShape*>(original.get()), size);
  return OwnedShape(static_cast<const ClassShape*>(copy));
}

// A shape that passed fewer checks must not stand in for one that needs more.
Digest cache_key(Digest identity, const ParseOptions& how) {
  return combine(identity, how.is_trusted, how.is_lenient, how.keep_vm_annotations,
                 how.enable_preview);
}

Result<Shape> parse_and_save(Thread& thread, std::span<const uint8_t> bytes,
                             const ParseOptions& how, Digest identity) {
  const LoadingTimer timer(loading_totals.parsing);
  ParseResult parsed = parse_class(bytes, how);
  if (parsed.shape == nullptr) {
    return raise_message(thread, error_class(parsed.error), parsed.message);
  }
  class_cache.save_shape(cache_key(identity, how), *parsed.shape);
  if (options().stress_reload) return Shape(save_and_reload(std::move(parsed.shape)));
  return Shape(std::move(parsed.shape));
}

}  // namespace

const ClassShape* cached_shape(Digest identity, const ParseOptions& how) {
  return class_cache.find_shape(cache_key(identity, how));
}

Result<Shape> shape_of(Thread& thread, std::span<const uint8_t> bytes, const ParseOptions& how) {
  Digest identity = digest_of(bytes);
  const ClassShape* cached = cached_shape(identity, how);
  if (cached != nullptr && std::ranges::equal(cached->bytes, bytes)) return Shape(cached);
  return parse_and_save(thread, bytes, how, identity);
}

Result<Shape> shape_of(Thread& thread, Digest identity, FunctionRef<ClassBytes()> read,
                       const ParseOptions& how) {
  if (const ClassShape* cached = cached_shape(identity, how)) return Shape(cached);
  ClassBytes bytes = read();
  if (bytes.empty()) return Shape();
  return parse_and_save(thread, bytes.span(), how, identity);
}

}  // namespace bromo
