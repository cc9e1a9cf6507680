#include "runtime/continuations/keepers.h"

#include <array>
#include <mutex>

#include "model/class_storage.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit BootClass object_class{"java/lang/Object"};

// Guards CompiledMethod::keeper outside pauses.
std::mutex& mutex_of(const CompiledMethod& code) {
  static constinit std::array<std::mutex, 61> mutexes;
  return mutexes[code.entry() % mutexes.size()];
}

Object* load_keeper(const CompiledMethod& code) {
  return code.keeper != nullptr ? load_weak_root(code.keeper) : nullptr;
}

Object* any_mirror_in(const ClassStorage& storage) {
  Object* found = nullptr;
  storage.for_each_class([&](Class& cls) {
    if (!cls.is_version()) found = cls.mirror();
  });
  return found;
}

}  // namespace

Object* keeper_of(const Method& interpreted) {
  return interpreted.holder->storage->is_permanent() ? nullptr : interpreted.holder->mirror();
}

Object* keeper_of(const CompiledMethod& code) {
  std::lock_guard lock(mutex_of(code));
  return load_keeper(code);
}

Result<void> make_keeper(Thread& thread, CompiledMethod& code) {
  if (keeper_of(code) != nullptr) return {};
  auto length = static_cast<int32_t>(code.anchors().size());
  Handle<Array> mirrors = BROMO_TRY(object_class.allocate_array(thread, length));
  for (int32_t i = 0; i < length; i++) {
    store_element(mirrors.get(), i, any_mirror_in(*code.anchors()[i]));
  }
  std::lock_guard lock(mutex_of(code));
  if (load_keeper(code) != nullptr) return {};
  if (code.keeper != nullptr) weak_roots().remove(code.keeper);
  code.keeper = weak_roots().add(mirrors.get());
  return {};
}

}  // namespace bromo
