// A dump has names, classes and stack traces, and then the heap: classes with their statics,
// objects, and roots. An object's id is its address, a class's is its mirror's, and a name's is the
// address of its text, all of which stand still during the pause.
#include "service/heap_dump/heap_records.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "classfile/attributes.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "loading/loader.h"
#include "model/class_storage.h"
#include "model/debug_tables.h"
#include "threads/frame.h"

namespace bromo {
namespace {

constexpr uint32_t kEmptyTrace = 1;  // Where every object says that it was allocated.
constexpr uint32_t kNoFrame = UINT32_MAX;
constexpr int kNativeLine = -3;
constexpr uint8_t kReferenceTag = 2;  // The primitives have the numbers of BasicType.

uint8_t type_tag(BasicType type) {
  return type == BasicType::kReference ? kReferenceTag : to_number(type);
}

int dumped_size(BasicType type) {
  return type == BasicType::kReference ? HprofWriter::kIdSize : size_in_bytes(type);
}

std::vector<const Field*> declared_fields(const Class& cls, bool are_static) {
  std::vector<const Field*> fields;
  for (const Field& field : cls.fields) {
    if (field.is_shown_to_heap_tools() && field.is_static() == are_static) fields.push_back(&field);
  }
  return fields;
}

// The fields of an instance in the order that they are dumped: the class's own come first.
struct InstanceLayout {
  std::vector<const Field*> fields;
  uint32_t dumped_size = 0;
};

class HeapDumper {
 public:
  HeapDumper(const WorldStopped& pause, HprofWriter& out) : pause_(pause), out_(out) {
    for_each_class([&](Class& cls) {
      if (cls.is_version()) return;
      if (!cls.is_primitive() && cls.mirror_slot != nullptr) add_class(cls);
    });
    for (Thread* thread : pause.threads()) {
      if (thread->thread_object != nullptr) threads_.push_back(thread);
    }
  }

  void write() {
    for (const Class* cls : classes_) write_class_name(*cls);
    write_trace(0, {});
    for (uint32_t serial = 1; serial <= threads_.size(); serial++) write_stack(serial);
    for (const Class* cls : classes_) write_class(*cls);
    heap::for_each_object(pause_, [&](Object* object) { write_object(object); });
    for (uint32_t serial = 1; serial <= threads_.size(); serial++) write_thread_roots(serial);
    write_global_roots();
  }

 private:
  void add_class(const Class& cls) {
    classes_.push_back(&cls);
    class_serials_[&cls] = classes_.size();
  }

  void write_name(std::string_view name) {
    if (!names_.insert(name).second) return;
    out_.start(HprofRecord::kText);
    out_.id(name.data());
    out_.bytes(name);
  }

  const char* name_id(std::string_view name) const { return names_.find(name)->data(); }

  void write_class_name(const Class& cls) {
    write_name(cls.name);
    for (const Field& field : cls.fields) {
      if (field.is_shown_to_heap_tools()) write_name(field.name());
    }
    out_.start(HprofRecord::kLoadClass);
    out_.u4(class_serials_[&cls]);
    out_.id(cls.mirror());
    out_.u4(kEmptyTrace);
    out_.id(name_id(cls.name));
  }

  void write_stack(uint32_t thread_serial) {
    std::vector<uint64_t> frame_ids;
    for (auto frames = JavaFrames::on_stack(*threads_[thread_serial - 1]); !frames.done();
         frames.next()) {
      frame_ids.push_back(write_frame(described_by(frames.method()), frames.bci()));
    }
    write_trace(thread_serial, frame_ids);
  }

  uint64_t write_frame(const Method& method, Bci bci) {
    const ClassShape& shape = *method.holder->shape;
    const std::string_view names[] = {method.name(), method.descriptor(),
                                      source_file(shape).value_or("Unknown Source")};
    for (const std::string_view name : names) write_name(name);
    out_.start(HprofRecord::kFrame);
    out_.number(++frame_count_, HprofWriter::kIdSize);
    for (const std::string_view name : names) out_.id(name_id(name));
    out_.u4(class_serials_[&method.holder->original()]);
    out_.u4(method.flags.is_native() ? kNativeLine : line_number(shape, *method.shape, bci));
    return frame_count_;
  }

  void write_trace(uint32_t thread_serial, const std::vector<uint64_t>& frame_ids) {
    out_.start(HprofRecord::kTrace);
    out_.u4(kEmptyTrace + thread_serial);
    out_.u4(thread_serial);
    out_.u4(frame_ids.size());
    for (const uint64_t id : frame_ids) out_.number(id, HprofWriter::kIdSize);
  }

  void write_class(const Class& cls) {
    constexpr int kUnusedIds = 4;  // Signers, protection domain, and two that are reserved.
    start_object(HprofEntry::kClass, cls.mirror());
    out_.id(cls.super == nullptr ? nullptr : cls.super->mirror());
    out_.id(loader_object(*cls.loader).get());
    for (int i = 0; i < kUnusedIds; i++) out_.id(nullptr);
    out_.u4(layout_of(cls).dumped_size);
    out_.u2(0);  // Constants.
    for (const bool are_static : {true, false}) {
      const std::vector<const Field*> fields = declared_fields(cls, are_static);
      out_.u2(fields.size());
      for (const Field* field : fields) {
        out_.id(name_id(field->name()));
        out_.u1(type_tag(field->type));
        if (are_static) write_value(cls.mirror(), field->offset, field->type);
      }
    }
  }

  void write_object(Object* object) {
    const Class& cls = *object->cls();
    if (cls.is_array()) return write_array(static_cast<Array*>(object));
    const bool is_class = cls.kind == ObjectKind::kMirror &&
                          class_serials_.contains(static_cast<Mirror*>(object)->mirrored());
    if (is_class) return;
    const InstanceLayout& layout = layout_of(cls);
    start_object(HprofEntry::kInstance, object);
    out_.id(cls.mirror());
    out_.u4(layout.dumped_size);
    for (const Field* field : layout.fields) write_value(object, field->offset, field->type);
  }

  void write_array(Array* array) {
    const BasicType type = array->cls()->basic_type;
    const bool has_references = type == BasicType::kReference;
    const uint64_t length =
        std::min<uint64_t>(array->length(), HprofWriter::kMaxEntrySize / dumped_size(type));
    start_object(has_references ? HprofEntry::kReferenceArray : HprofEntry::kPrimitiveArray, array);
    out_.u4(length);
    if (has_references) {
      out_.id(array->cls()->mirror());
    } else {
      out_.u1(type_tag(type));
    }
    out_.announce_rest(length * dumped_size(type));
    if (size_in_bytes(type) == 1) return out_.bytes({array->data<char>(), length});
    for (uint64_t i = 0; i < length; i++) {
      write_value(array, Array::data_offset(type) + (i << size_shift(type)), type);
    }
  }

  void start_object(HprofEntry entry, Object* object) {
    out_.start(entry);
    out_.id(object);
    out_.u4(kEmptyTrace);
  }

  void write_value(Object* object, size_t offset, BasicType type) {
    if (type == BasicType::kReference) return out_.id(load_field(object, offset));
    uint64_t bits = 0;
    std::memcpy(&bits, &object->field<char>(offset), size_in_bytes(type));
    out_.number(bits, size_in_bytes(type));
  }

  const InstanceLayout& layout_of(const Class& cls) {
    const auto [position, is_new] = layouts_.try_emplace(&cls);
    InstanceLayout& layout = position->second;
    for (const Class* holder = &cls; is_new && holder != nullptr; holder = holder->super) {
      for (const Field* field : declared_fields(*holder, false)) {
        layout.fields.push_back(field);
        layout.dumped_size += dumped_size(field->type);
      }
    }
    return layout;
  }

  void write_thread_roots(uint32_t serial) {
    Thread& thread = *threads_[serial - 1];
    std::unordered_set<Object*> written;
    const auto write_root = [&](HprofEntry kind, Object* object, uint32_t place) {
      if (object == nullptr || !written.insert(object).second) return;
      out_.start(kind);
      out_.id(object);
      out_.u4(serial);
      out_.u4(place);
    };
    write_root(HprofEntry::kThreadRoot, thread.thread_object, kEmptyTrace + serial);
    uint32_t depth = 0;
    for (auto frames = JavaFrames::on_stack(thread); !frames.done(); frames.next(), depth++) {
      frames.frame().for_each_reference(
          [&](Object** slot) { write_root(HprofEntry::kFrameRoot, *slot, depth); });
    }
    thread.for_each_root(
        [&](Object** slot) { write_root(HprofEntry::kNativeRoot, *slot, kNoFrame); });
  }

  void write_global_roots() {
    global_roots().for_each([&](Object** slot) {
      out_.start(HprofEntry::kGlobalRoot);
      out_.id(*slot);
      out_.id(slot);
    });
    for (const Class* cls : classes_) {
      if (cls->loader != &boot_loader()) continue;
      out_.start(HprofEntry::kClassRoot);
      out_.id(cls->mirror());
    }
  }

  const WorldStopped& pause_;
  HprofWriter& out_;
  std::vector<const Class*> classes_;
  std::vector<Thread*> threads_;  // A thread's serial number is its index plus one.
  std::unordered_map<const Class*, uint32_t> class_serials_;
  std::unordered_map<const Class*, InstanceLayout> layouts_;
  std::unordered_set<std::string_view> names_;
  uint64_t frame_count_ = 0;
};

}  // namespace

void write_heap_records(const WorldStopped& pause, HprofWriter& out) {
  HeapDumper(pause, out).write();
}

}  // namespace bromo
