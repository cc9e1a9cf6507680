#include "service/jvmti/heap/heap_walk.h"

#include <set>
#include <unordered_set>

#include "classfile/descriptor.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "jdk/stack/frame_values.h"
#include "loading/loader.h"
#include "model/class_storage.h"
#include "objects/boxes.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "service/jvmti/core/ids.h"

namespace bromo::jvmti {
namespace {

constinit BootClass string_class{"java/lang/String"};

struct NumberedField {
  const Field* field;
  jint index;
};

void add_interfaces(std::set<const Class*>& all, const Class* cls) {
  for (; cls != nullptr; cls = cls->super) {
    for (const Class* interface : cls->interfaces) {
      if (all.insert(interface).second) add_interfaces(all, interface);
    }
  }
}

// As the specification numbers them: after those of all interfaces, and from the top class down.
std::vector<NumberedField> number_fields(const Class& cls) {
  std::set<const Class*> interfaces;
  add_interfaces(interfaces, &cls);
  jint index = 0;
  for (const Class* interface : interfaces) index += static_cast<jint>(interface->fields.size());
  std::vector<const Class*> chain;
  for (const Class* each = &cls; each != nullptr; each = each->super)
    chain.insert(chain.begin(), each);
  std::vector<NumberedField> fields;
  for (const Class* each : chain) {
    for (const Field& field : each->fields) {
      if (field.is_shown_to_heap_tools()) fields.push_back({&field, index++});
    }
  }
  return fields;
}

class HeapWalk {
 public:
  HeapWalk(const WorldStopped& pause, const WalkRequest& request)
      : pause_(pause), request_(request), callbacks_(request.callbacks) {}

  void visit_object(Object* object) {
    if (!is_shown(object)) return;
    if (callbacks_.heap_iteration_callback != nullptr) {
      with_tag(object, [&](jlong* tag) {
        return callbacks_.heap_iteration_callback(class_tag(object), size(object), tag,
                                                  length(object), request_.user_data);
      });
    }
    show_values(object);
  }

  void follow_from(Object* start) {
    start != nullptr ? enqueue(start) : report_roots();
    while (!pending_.empty() && !is_aborted_) {
      Object* object = pending_.back();
      pending_.pop_back();
      report_references_of(object);
      if (is_shown(object)) show_values(object);
    }
  }

 private:
  static jlong size(Object* object) { return static_cast<jlong>(size_of(object)); }
  static jint length(Object* object) {
    return object->cls()->is_array() ? static_cast<Array*>(object)->length() : -1;
  }
  jlong class_tag(Object* object) const { return request_.tags.get(object->cls()->mirror()); }

  bool is_shown(Object* object) const {
    if (is_aborted_ || (request_.only != nullptr && object->cls() != request_.only)) return false;
    const jint traits =
        (request_.tags.get(object) != 0 ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
        (class_tag(object) != 0 ? JVMTI_HEAP_FILTER_CLASS_TAGGED
                                : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return (traits & request_.filter) == 0;
  }

  // Runs a callback that may change the object's tag, and returns its JVMTI_VISIT bits.
  jint with_tag(Object* object, FunctionRef<jint(jlong*)> callback) {
    if (is_aborted_) return 0;
    const jlong old = request_.tags.get(object);
    jlong tag = old;
    const jint control = callback(&tag);
    if (tag != old) request_.tags.set(pause_.requester(), object, tag);
    is_aborted_ |= (control & JVMTI_VISIT_ABORT) != 0;
    return control;
  }

  // A class's are its statics.
  void for_each_field(
      Object* object,
      FunctionRef<void(const Field&, jvmtiHeapReferenceKind, jvmtiHeapReferenceInfo)> visit) {
    const bool is_class = object->cls()->kind == ObjectKind::kMirror;
    const Class& cls = is_class ? *static_cast<Mirror*>(object)->mirrored() : *object->cls();
    auto [entry, is_new] = fields_.try_emplace(&cls);
    if (is_new) entry->second = number_fields(cls);
    for (const auto [field, index] : entry->second) {
      if (field->is_static() != is_class || (is_class && field->holder != &cls)) continue;
      visit(*field, is_class ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD,
            {.field = {index}});
    }
  }

  void show_values(Object* object) {
    if (callbacks_.primitive_field_callback != nullptr) show_fields(object);
    const Class& cls = *object->cls();
    if (callbacks_.array_primitive_value_callback != nullptr &&
        cls.kind == ObjectKind::kPrimitiveArray) {
      with_tag(object, [&](jlong* tag) {
        return callbacks_.array_primitive_value_callback(
            class_tag(object), size(object), tag, length(object), primitive_type(cls.basic_type),
            static_cast<Array*>(object)->data<char>(), request_.user_data);
      });
    }
    if (callbacks_.string_primitive_value_callback != nullptr && string_class.is(cls)) {
      const std::u16string chars = string_chars(object);
      with_tag(object, [&](jlong* tag) {
        return callbacks_.string_primitive_value_callback(
            class_tag(object), size(object), tag, reinterpret_cast<const jchar*>(chars.data()),
            static_cast<jint>(chars.size()), request_.user_data);
      });
    }
  }

  static jvmtiPrimitiveType primitive_type(BasicType type) {
    return static_cast<jvmtiPrimitiveType>(descriptor_char(type));
  }

  void show_fields(Object* object) {
    for_each_field(object, [&](const Field& field, auto kind, jvmtiHeapReferenceInfo info) {
      if (field.type == BasicType::kReference) return;
      const jvalue value =
          to_jvalue(load_primitive(&object->field<char>(field.offset), field.type));
      with_tag(object, [&](jlong* tag) {
        return callbacks_.primitive_field_callback(kind, &info, class_tag(object), tag, value,
                                                   primitive_type(field.type), request_.user_data);
      });
    });
  }

  void enqueue(Object* object) {
    if (seen_.insert(object).second) pending_.push_back(object);
  }

  // `referrer` is null for a root. An object that is not shown is still followed.
  void report(jvmtiHeapReferenceKind kind, Object* referrer, Object* object,
              const jvmtiHeapReferenceInfo* info = nullptr) {
    if (object == nullptr) return;
    if (callbacks_.heap_reference_callback == nullptr || !is_shown(object)) return enqueue(object);
    const jint control = with_tag(object, [&](jlong* tag) {
      const auto call = [&](jlong* referrer_tag) {
        return callbacks_.heap_reference_callback(
            kind, info, class_tag(object), referrer == nullptr ? 0 : class_tag(referrer),
            size(object), tag, referrer_tag, length(object), request_.user_data);
      };
      if (referrer == nullptr || referrer == object)
        return call(referrer == nullptr ? nullptr : tag);
      return with_tag(referrer, call);
    });
    if ((control & JVMTI_VISIT_OBJECTS) != 0) enqueue(object);
  }

  void report_references_of(Object* object) {
    const Class& cls = *object->cls();
    if (cls.kind == ObjectKind::kMirror) {
      report_class_references(*static_cast<Mirror*>(object)->mirrored());
    } else {
      report(JVMTI_HEAP_REFERENCE_CLASS, object, cls.mirror());
    }
    for (jint i = 0; cls.kind == ObjectKind::kReferenceArray && i < length(object); i++) {
      const jvmtiHeapReferenceInfo info{.array = {i}};
      report(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, object,
             load_element(static_cast<Array*>(object), i), &info);
    }
    for_each_field(object, [&](const Field& field, auto kind, jvmtiHeapReferenceInfo info) {
      if (field.type == BasicType::kReference)
        report(kind, object, load_field(object, field.offset), &info);
    });
  }

  void report_class_references(const Class& cls) {
    if (cls.shape == nullptr) return;
    Object* mirror = cls.mirror();
    const HandleScope scope(pause_.requester());
    if (cls.super != nullptr && cls.super->super != nullptr) {
      report(JVMTI_HEAP_REFERENCE_SUPERCLASS, mirror, cls.super->mirror());
    }
    for (const Class* each : cls.interfaces)
      report(JVMTI_HEAP_REFERENCE_INTERFACE, mirror, each->mirror());
    report(JVMTI_HEAP_REFERENCE_CLASS_LOADER, mirror, loader_object(*cls.loader).get());
    report(JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, mirror,
           protection_domain_of(pause_.requester(), cls).get());
    for (size_t i = 1; cls.resolved != nullptr && i < cls.shape->constant_count(); i++) {
      const jvmtiHeapReferenceInfo info{.constant_pool = {static_cast<jint>(i)}};
      report(JVMTI_HEAP_REFERENCE_CONSTANT_POOL, mirror,
             resolved_object(cls, static_cast<CpIndex>(i)), &info);
    }
  }

  // Of a String or Class constant. Otherwise null.
  static Object* resolved_object(const Class& cls, CpIndex index) {
    const Resolution entry = cls.resolved[to_number(index)].load();
    if (entry.target == 0) return nullptr;
    if (cls.shape->tag_at(index) == CpTag::kString) return *entry.as<Object*>();
    return cls.shape->tag_at(index) == CpTag::kClass ? entry.as<Class>()->mirror() : nullptr;
  }

  // They are gathered first, since a callback may add to a root table by setting a tag.
  void report_roots() {
    std::vector<std::pair<jvmtiHeapReferenceKind, Object*>> roots;
    global_roots().for_each(
        [&](Object** slot) { roots.emplace_back(JVMTI_HEAP_REFERENCE_JNI_GLOBAL, *slot); });
    for_each_class([&](Class& cls) {
      if (!cls.storage->is_permanent() || cls.is_version()) return;
      roots.emplace_back(JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, cls.mirror());
    });
    for (const auto& [kind, object] : roots) report(kind, nullptr, object);
    for (const Thread* thread : pause_.threads()) {
      if (thread->thread_object != nullptr) report_thread(*thread);
    }
  }

  void report_thread(const Thread& thread) {
    report(JVMTI_HEAP_REFERENCE_THREAD, nullptr, thread.thread_object);
    const jlong tag = request_.tags.get(thread.thread_object);
    const jlong id = java_thread::id(thread.thread_object);
    jint depth = 0;
    for (auto frames = JavaFrames::on_stack(thread); !frames.done(); frames.next(), depth++) {
      jvmtiHeapReferenceInfo info{
          .stack_local = {tag, id, depth, id_of(frames.method()), location_of(frames)}};
      const FrameValues values = read_frame_values(thread, frames);
      for (const auto* part : {&values.locals, &values.operands, &values.locks}) {
        for (const FrameValue& value : *part) {
          report(JVMTI_HEAP_REFERENCE_STACK_LOCAL, nullptr, value.object(), &info);
          info.stack_local.slot++;
        }
      }
    }
    const jvmtiHeapReferenceInfo info{.jni_local = {tag, id}};
    for (Object* local : thread.handles())
      report(JVMTI_HEAP_REFERENCE_JNI_LOCAL, nullptr, local, &info);
  }

  const WorldStopped& pause_;
  const WalkRequest& request_;
  const jvmtiHeapCallbacks& callbacks_;
  bool is_aborted_ = false;
  std::unordered_map<const Class*, std::vector<NumberedField>> fields_;
  std::unordered_set<Object*> seen_;
  std::vector<Object*> pending_;
};

}  // namespace

void visit_all_objects(const WorldStopped& pause, const WalkRequest& request) {
  std::vector<Object*> objects;
  heap::for_each_object(pause, [&](Object* object) {
    if (request.only == nullptr || object->cls() == request.only) objects.push_back(object);
  });
  HeapWalk walk(pause, request);
  for (Object* object : objects) walk.visit_object(object);
}

void follow_references(const WorldStopped& pause, const WalkRequest& request, Object* start) {
  HeapWalk(pause, request).follow_from(start);
}

}  // namespace bromo::jvmti
