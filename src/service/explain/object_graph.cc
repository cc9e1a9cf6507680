#include "service/explain/object_graph.h"

#include "gc/memory/heap_memory.h"
#include "threads/frame.h"

namespace bromo {

std::vector<Root> find_roots(const WorldStopped& pause) {
  std::vector<Root> roots;
  const auto add = [&](Object* object, Root::Kind kind, const Method* method = nullptr) {
    if (object != nullptr) roots.push_back({object, kind, method});
  };
  for_each_class_storage([&](ClassStorage& storage) {
    if (!storage.is_permanent()) return;
    storage.roots().for_each([&](Object** slot) { add(*slot, Root::Kind::kClass); });
  });
  for (Thread* thread : pause.threads()) {
    add(thread->thread_object, Root::Kind::kThread);
    for (auto frames = JavaFrames::on_stack(*thread); !frames.done(); frames.next()) {
      const Method* method = &frames.method();
      add(method->holder->mirror(), Root::Kind::kClass);
      frames.frame().for_each_reference(
          [&](Object** slot) { add(*slot, Root::Kind::kLocal, method); });
    }
    thread->for_each_root([&](Object** slot) { add(*slot, Root::Kind::kGlobal); });
  }
  global_roots().for_each([&](Object** slot) { add(*slot, Root::Kind::kGlobal); });
  return roots;
}

ClassStorage* owned_storage(Object* object) {
  ClassStorage* storage = nullptr;
  if (object->cls()->kind == ObjectKind::kClassLoader) {
    storage = ClassStorage::of_class_loader(object);
  } else if (object->cls()->kind == ObjectKind::kMirror) {
    const Class* cls = static_cast<Mirror*>(object)->mirrored();
    if (cls != nullptr && cls->is_hidden) storage = cls->storage;
  }
  return storage == nullptr || storage->is_permanent() ? nullptr : storage;
}

ObjectSet::ObjectSet() {
  if (!bits_.reserve(gc::heap_range())) fatal("no address space is left to examine the heap");
}

ObjectSet::~ObjectSet() { bits_.release(); }

}  // namespace bromo
