// The record holds the class names, an Entry for each object, and then the objects' contents, with
// ids in place of references. Reading allocates all of the objects before it fills any in, so that
// a collection never sees an id.
#include "cache/heap/object_archive.h"

#include <bit>

#include "gc/heap.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/modules.h"
#include "objects/jdk_members.h"

namespace bromo::cache {
namespace {

constinit BootClass object_class{"java/lang/Object"};
constinit BootClass enum_class{"java/lang/Enum"};
constinit BootClass thread_class{"java/lang/Thread"};

struct Entry {
  enum class Kind : uint16_t { kCopy, kMirror, kEnumConstant };

  Kind kind;
  uint16_t class_index;
  int32_t hash;
  uint32_t detail;  // An array's length, or the offset of an enum constant's field.
};

// Where an object's contents start.
size_t contents_offset(const Class& cls) {
  return cls.is_array() ? Array::data_offset(cls.basic_type) : Object::kHeaderSize;
}

template <typename Visit>
void for_each_reference_offset(Object* object, Visit visit) {
  const Class& cls = *object->cls();
  if (cls.kind == ObjectKind::kReferenceArray) {
    size_t length = static_cast<Array*>(object)->length();
    for (size_t i = 0; i < length; i++) visit(contents_offset(cls) + i * sizeof(CompressedRef));
    return;
  }
  for (uint64_t bits = cls.reference_bits; bits != 0; bits &= bits - 1) {
    visit(std::countr_zero(bits) * sizeof(CompressedRef));
  }
  for (uint32_t offset : cls.far_references) visit(offset);
}

bool can_be_named(const Class& cls) {
  return &module_of(cls) == &java_base() && !cls.element().is_hidden && !cls.is_primitive();
}

bool can_be_copied(const Class& cls) {
  bool is_simple =
      cls.kind == ObjectKind::kPlain || cls.kind == ObjectKind::kClassLoader || cls.is_array();
  return is_simple && !cls.has_finalizer && !thread_class.is_superclass_of(cls);
}

const Field* field_of_constant(Object* constant) {
  Class* holder = constant->cls();
  while (!enum_class.is(*holder->super)) holder = holder->super;
  for (const Field& field : holder->fields) {
    bool is_constant = field.flags.has(AccessFlags::kEnum);
    if (is_constant && load_field(holder->mirror(), field.offset) == constant) return &field;
  }
  return nullptr;
}

Result<Handle<>> create(Thread& thread, const Entry& entry, Class& cls) {
  if (entry.kind == Entry::Kind::kMirror) return Handle<>(mirror_of(cls));
  if (!cls.is_array()) return allocate_instance(thread, cls);
  return Handle<>(BROMO_TRY(allocate_array(thread, cls, static_cast<int32_t>(entry.detail))));
}

// No other thread knows the object yet, or it is a constant that none has had reason to hash.
void restore_hash(Object* object, int32_t hash) {
  uint64_t bits = object->header().load(std::memory_order_relaxed);
  if (hash == 0 || header::hash_of(bits) != 0) return;
  object->header().fetch_or(static_cast<uint64_t>(hash) << header::kHashShift);
}

void fill_in(ObjectId holder, std::span<const Entry> entries, RecordReader& reader,
             RestoredObjects& restored) {
  Array* objects = restored.objects.get();
  Object* object = load_element(objects, static_cast<int32_t>(holder));
  size_t start = contents_offset(*object->cls());
  size_t size = size_of(object) - start;
  std::memcpy(&object->field<uint8_t>(start), reader.read_bytes(size), size);
  for_each_reference_offset(object, [&](size_t offset) {
    ObjectId id = std::exchange(object->field<ObjectId>(offset), 0);
    if (id == 0) return;
    if (const Entry& entry = entries[id]; entry.kind == Entry::Kind::kEnumConstant) {
      restored.constant_uses.push_back({holder, static_cast<uint32_t>(offset),
                                        restored.classes[entry.class_index], entry.detail,
                                        entry.hash});
    } else {
      store_field(object, offset, load_element(objects, static_cast<int32_t>(id)));
    }
  });
}

}  // namespace

ObjectId ObjectWriter::add(Object* root) {
  ObjectId id = id_of(root);
  while (saved_count_ < objects_.size() && obstacle_ == nullptr) save(objects_[saved_count_++]);
  return id;
}

ObjectId ObjectWriter::id_of(Object* object) {
  if (object == nullptr) return 0;
  auto [entry, is_new] = ids_.try_emplace(object, objects_.size() + 1);
  if (is_new) objects_.push_back(object);
  return entry->second;
}

uint32_t ObjectWriter::index_of(Class& cls) {
  auto [entry, is_new] = class_indices_.try_emplace(&cls, classes_.size());
  if (is_new) classes_.push_back(&cls);
  return entry->second;
}

void ObjectWriter::save(Object* object) {
  Class* cls = object->cls();
  Entry entry{.kind = Entry::Kind::kCopy, .hash = header::hash_of(object->header())};
  const Field* constant = enum_class.is_superclass_of(*cls) ? field_of_constant(object) : nullptr;
  if (cls->kind == ObjectKind::kMirror) {
    entry.kind = Entry::Kind::kMirror;
    cls = static_cast<Mirror*>(object)->mirrored();
  } else if (constant != nullptr) {
    entry.kind = Entry::Kind::kEnumConstant;
    entry.detail = constant->offset;
    cls = constant->holder;
  } else if (can_be_copied(*cls)) {
    if (cls->is_array()) entry.detail = static_cast<Array*>(object)->length();
    save_contents(object);
  } else {
    obstacle_ = object;
  }
  if (!can_be_named(*cls)) obstacle_ = object;
  entry.class_index = static_cast<uint16_t>(index_of(*cls));
  entries_.write(entry);
}

void ObjectWriter::save_contents(Object* object) {
  const auto* first = &object->field<uint8_t>(0);
  std::vector<uint8_t> copy(first, first + size_of(object));
  for (const Class* cls = object->cls(); cls != nullptr; cls = cls->super) {
    for (const Field& field : cls->fields) {
      if (!field.is_static() && (field.is_injected || is_left_out_(field))) {
        std::memset(&copy[field.offset], 0, size_in_bytes(field.type));
      }
    }
  }
  for_each_reference_offset(object, [&](size_t offset) {
    auto* slot = reinterpret_cast<CompressedRef*>(&copy[offset]);
    *reinterpret_cast<ObjectId*>(slot) = id_of(decompress(*slot));
  });
  size_t start = contents_offset(*object->cls());
  contents_.write_bytes(copy.data() + start, copy.size() - start);
}

void ObjectWriter::write_to(RecordWriter& writer) {
  writer.write_number(classes_.size());
  for (const Class* cls : classes_) writer.write_text(cls->name);
  writer.write_number(objects_.size());
  writer.append(entries_);
  writer.append(contents_);
}

Result<RestoredObjects> read_objects(Thread& thread, RecordReader& reader) {
  RestoredObjects result;
  result.classes.resize(reader.read_number());
  for (Class*& cls : result.classes) {
    cls = BROMO_TRY(load_boot_class(thread, reader.read_text()));
    BROMO_TRY(link_class(thread, *cls));
  }
  auto count = static_cast<int32_t>(reader.read_number());
  result.objects = BROMO_TRY(object_class.allocate_array(thread, count + 1));
  std::vector<Entry> entries(count + 1);  // By id.
  for (int32_t id = 1; id <= count; id++) {
    HandleScope scope(thread);
    const Entry& entry = entries[id] = reader.read<Entry>();
    if (entry.kind == Entry::Kind::kEnumConstant) continue;
    Handle<> object = BROMO_TRY(create(thread, entry, *result.classes[entry.class_index]));
    restore_hash(object.get(), entry.hash);
    store_element(result.objects.get(), id, object.get());
  }
  for (ObjectId id = 1; id < entries.size(); id++) {
    if (entries[id].kind == Entry::Kind::kCopy) fill_in(id, entries, reader, result);
  }
  return result;
}

void link_constants(Array* objects, std::vector<ConstantUse>& uses) {
  std::erase_if(uses, [&](const ConstantUse& use) {
    if (!use.cls->is_initialized()) return false;
    Object* constant = load_field(use.cls->mirror(), use.field_offset);
    restore_hash(constant, use.hash);
    store_field(load_element(objects, static_cast<int32_t>(use.holder)), use.offset, constant);
    return true;
  });
}

}  // namespace bromo::cache
