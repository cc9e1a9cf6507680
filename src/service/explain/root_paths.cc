#include "service/explain/root_paths.h"

#include <algorithm>
#include <vector>

#include "gc/barrier.h"
#include "objects/java_thread.h"

namespace bromo {
namespace {

constexpr size_t kMostSteps = 12;

// Breadth first. The result starts with a root.
std::vector<Object*> find_path(std::span<const Root> roots, Object* target) {
  constexpr uint32_t kNone = UINT32_MAX;
  struct Visit {
    CompressedRef object;
    uint32_t from;
  };
  ObjectSet reached;
  std::vector<Visit> visits;
  const auto reach = [&](Object* object, uint32_t from) {
    if (!reached.contains(target) && reached.add(object))
      visits.push_back({compress(object), from});
  };
  for (const Root& root : roots) reach(root.object, kNone);
  for (uint32_t i = 0; i < visits.size() && !reached.contains(target); i++) {
    for_each_successor(decompress(visits[i].object), [&](Object* object) { reach(object, i); });
  }
  std::vector<Object*> path;
  if (!reached.contains(target)) return path;
  for (uint32_t i = visits.size() - 1; i != kNone; i = visits[i].from) {
    path.push_back(decompress(visits[i].object));
  }
  std::ranges::reverse(path);
  return path;
}

const Field* field_holding(const Class& cls, bool is_static, Object* from, Object* to) {
  for (const Field& field : cls.fields) {
    if (field.type == BasicType::kReference && field.is_static() == is_static &&
        load_field(from, field.offset) == to) {
      return &field;
    }
  }
  return is_static || cls.super == nullptr ? nullptr : field_holding(*cls.super, false, from, to);
}

std::string describe_step(Object* from, Object* to) {
  const Class& cls = *from->cls();
  if (cls.kind == ObjectKind::kMirror) {
    const Class& mirrored = *static_cast<Mirror*>(from)->mirrored();
    const Field* field = field_holding(mirrored, true, from, to);
    if (field == nullptr) return "class " + short_name(mirrored);
    return fmt::format("static {}.{}", short_name(mirrored), field->name());
  }
  const Field* field = field_holding(cls, false, from, to);
  return field == nullptr ? short_name(cls) : fmt::format("{}.{}", short_name(cls), field->name());
}

// Empty where the first step says it all.
std::string describe_root(const Root& root) {
  switch (root.kind) {
    case Root::Kind::kClass:
      return root.object->cls()->kind == ObjectKind::kMirror ? "" : "a class's constant";
    case Root::Kind::kThread:
      return fmt::format("thread #{}", java_thread::id(root.object));
    case Root::Kind::kLocal:
      return fmt::format("a variable of {}.{}()", short_name(*root.method->holder),
                         root.method->name());
    case Root::Kind::kGlobal:
      return "a reference in the VM or native code";
  }
  BROMO_UNREACHABLE();
}

}  // namespace

std::string describe_path(std::span<const Root> roots, Object* target) {
  const std::vector<Object*> path = find_path(roots, target);
  if (path.empty()) return "";
  std::vector<std::string> steps = {
      describe_root(*std::ranges::find(roots, path.front(), &Root::object))};
  for (size_t i = 1; i < path.size(); i++) steps.push_back(describe_step(path[i - 1], path[i]));
  if (target->cls()->kind == ObjectKind::kMirror) steps.push_back(describe_step(target, target));
  std::erase(steps, "");
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  if (steps.size() > kMostSteps) {
    *steps.erase(steps.begin() + kMostSteps / 2, steps.end() - kMostSteps / 2) = "...";
  }
  std::string text;
  for (const std::string& step : steps) text += (text.empty() ? "" : " → ") + step;
  return text;
}

std::string short_name(const Class& cls) {
  const std::string name = cls.source_name();
  return name.substr(name.rfind('.') + 1);
}

}  // namespace bromo
