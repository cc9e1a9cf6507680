// Fields are placed largest first, so aligning leaves at most one hole, which smaller ones fill. A
// subclass starts right after its superclass's last field:
//
//   class A { int i; }   class B extends A { long l; short s; }     header | i | . s | l
#include "loading/building/fields.h"

#include <algorithm>
#include <new>

#include "loading/building/injected_fields.h"
#include "loading/building/metaspace.h"

namespace bromo {
namespace {

// Two cache lines, since processors fetch them in pairs.
constexpr uint32_t kContendedPadding = 128;
constexpr uint32_t kReferenceSize = sizeof(CompressedRef);
constexpr uint32_t kNearReferenceCount = 64;
constexpr uint32_t kMaxInstanceSize = 1U << (32 - Resolution::kOffsetShift);

class Packer {
 public:
  explicit Packer(uint32_t start) : end_(start) {}

  template <typename Predicate>
  void place(std::span<Field> fields, Predicate is_chosen) {
    for (uint32_t size : {8U, 4U, 2U, 1U}) {
      for (Field& field : fields) {
        if (static_cast<uint32_t>(size_in_bytes(field.type)) == size && is_chosen(field)) {
          field.offset = take(size);
        }
      }
    }
  }
  void pad() {
    end_ += kContendedPadding;
    hole_start_ = hole_end_ = 0;
  }
  uint32_t end() const { return end_; }

 private:
  uint32_t take(uint32_t size) {
    if (hole_end_ - hole_start_ >= size) return hole_end_ -= size;
    uint32_t offset = align_up(end_, size);
    if (offset != end_) {
      hole_start_ = end_;
      hole_end_ = offset;
    }
    end_ = offset + size;
    return offset;
  }

  uint32_t end_;
  uint32_t hole_start_ = 0, hole_end_ = 0;
};

bool is_contended(const Field& field) {
  return field.shape->has(VmAnnotation::kContended) && field.holder->is_trusted &&
         !field.is_static();
}

// Libraries find a hidden field of the JDK at the offset that it has in a copy of its class, so an
// injected field must not move it. Only a ClassLoader's comes first, where the collector reads it.
bool is_placed_last(const Field& field) {
  return field.is_injected && field.holder->name != "java/lang/ClassLoader";
}

uint32_t first_free_offset(const Class& cls) {
  if (cls.name == "java/lang/Class") return Mirror::kFirstFieldOffset;
  return cls.super != nullptr ? cls.super->fields_end : Object::kHeaderSize;
}

void lay_out_instance_fields(Class& cls) {
  Packer packer(first_free_offset(cls));
  bool is_padded =
      cls.is_trusted && (cls.shape->annotations & to_number(VmAnnotation::kContended)) != 0;
  if (is_padded) packer.pad();
  packer.place(cls.fields, [](Field& field) {
    return !field.is_static() && !is_contended(field) && !is_placed_last(field);
  });
  packer.place(cls.fields, is_placed_last);
  if (std::ranges::any_of(cls.fields, is_contended)) {
    packer.pad();
    packer.place(cls.fields, is_contended);
    is_padded = true;
  }
  if (is_padded) packer.pad();
  cls.fields_end = packer.end();
  cls.instance_size = align_up(packer.end(), kObjectAlignment);
}

bool is_traced(const Field& field) {
  if (field.is_static() || field.type != BasicType::kReference) return false;
  return field.holder->name != "java/lang/ref/Reference" ||
         (field.name() != "referent" && field.name() != "discovered");
}

Result<void> map_references(Thread& thread, Class& cls) {
  if (cls.super != nullptr) {
    cls.reference_bits = cls.super->reference_bits;
    cls.far_references = cls.super->far_references;
  }
  std::vector<uint32_t> far;
  for (const Field& field : cls.fields) {
    if (!is_traced(field)) continue;
    uint32_t position = field.offset / kReferenceSize;
    if (position < kNearReferenceCount) {
      cls.reference_bits |= uint64_t{1} << position;
    } else {
      far.push_back(field.offset);
    }
  }
  if (far.empty()) return {};
  far.insert(far.begin(), cls.far_references.begin(), cls.far_references.end());
  std::span<uint32_t> all =
      BROMO_TRY(allocate_metadata<uint32_t>(thread, *cls.storage, far.size()));
  std::ranges::copy(far, all.begin());
  cls.far_references = all;
  return {};
}

Field make_field(Class& cls, const FieldShape& shape, bool is_injected) {
  return {.shape = &shape,
          .holder = &cls,
          .flags = shape.flags,
          .type = shape.type,
          .is_injected = is_injected,
          .is_stable = cls.is_trusted && shape.has(VmAnnotation::kStable)};
}

}  // namespace

Result<void> create_fields(Thread& thread, Class& cls) {
  std::vector<const FieldShape*> injected = injected_fields(*cls.shape);
  size_t count = cls.shape->fields.size() + injected.size();
  cls.fields = BROMO_TRY(allocate_metadata<Field>(thread, *cls.storage, count));
  Field* next = cls.fields.data();
  for (const FieldShape& shape : cls.shape->fields) {
    new (next++) Field(make_field(cls, shape, false));
  }
  for (const FieldShape* shape : injected) new (next++) Field(make_field(cls, *shape, true));

  lay_out_instance_fields(cls);
  if (cls.instance_size > kMaxInstanceSize) {
    return raise(thread, Throwable::kClassFormatError, "Instances of class {} are too large",
                 cls.external_name());
  }
  return map_references(thread, cls);
}

StaticLayout lay_out_static_fields(Class& cls, uint32_t start) {
  uint32_t reference_count = 0;
  for (Field& field : cls.fields) {
    if (field.is_static() && field.type == BasicType::kReference) {
      field.offset = start + kReferenceSize * reference_count++;
    }
  }
  Packer packer(start + kReferenceSize * reference_count);
  packer.place(cls.fields, [](Field& field) {
    return field.is_static() && field.type != BasicType::kReference;
  });
  return {align_up(packer.end(), kObjectAlignment) - start, reference_count};
}

}  // namespace bromo
