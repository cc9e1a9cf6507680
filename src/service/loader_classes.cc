#include "service/loader_classes.h"

#include "loading/loaders/loader_state.h"

namespace bromo {

LoaderClasses classes_by_loader(const WorldStopped& pause) {
  LoaderClasses loaders;
  for_each_class([&](Class& cls) {
    if (cls.shape != nullptr && !cls.is_version()) loaders[cls.loader].push_back(&cls);
  });
  std::vector<const Loader*> pending;
  for (const auto& [loader, classes] : loaders) pending.push_back(loader);
  while (!pending.empty()) {
    const Loader* parent = &parent_of(pause.requester(), *pending.back());
    pending.pop_back();
    if (loaders.try_emplace(parent).second) pending.push_back(parent);
  }
  return loaders;
}

}  // namespace bromo
