#include "service/explain/root_paths.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "gc/barrier.h"
#include "objects/java_thread.h"

namespace bromo {
namespace {

constexpr size_t kMostSteps = 12;

bool is_mirror(const Object* object) { return object->cls()->kind == ObjectKind::kMirror; }

// Compiled code and constant pools refer to objects too, but a reader wants the field behind that.
bool is_informative(const Root& root) {
  return root.kind == Root::Kind::kThread ||
         (root.kind == Root::Kind::kClass && is_mirror(root.object));
}

// Breadth first, but it takes an uninformative root or edge only when nothing else is left.
class PathSearch {
 public:
  explicit PathSearch(Object* target) : target_(target) {}

  // The result starts with a root.
  std::vector<Object*> run(std::span<const Root> roots) && {
    for (const Root& root : roots) reach({compress(root.object), kNone}, is_informative(root));
    for (const Root& root : roots) {
      if (root.kind == Root::Kind::kLocal) put_off_.push_front({compress(root.object), kNone});
    }
    for (uint32_t next = 0; !reached_.contains(target_);) {
      if (next < visits_.size()) {
        expand(next++);
      } else if (put_off_.empty()) {
        return {};
      } else {
        reach(put_off_.front(), true);
        put_off_.pop_front();
      }
    }
    std::vector<Object*> path;
    for (uint32_t i = visits_.size() - 1; i != kNone; i = visits_[i].from) {
      path.push_back(decompress(visits_[i].object));
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Visit {
    CompressedRef object;
    uint32_t from;
  };

  void reach(Visit visit, bool is_wanted_now) {
    if (!is_wanted_now) return put_off_.push_back(visit);
    if (!reached_.contains(target_) && reached_.add(decompress(visit.object)))
      visits_.push_back(visit);
  }

  void expand(uint32_t index) {
    Object* object = decompress(visits_[index].object);
    const bool has_constants = owned_storage(object) != nullptr;
    for_each_successor(object, [&](Object* successor) {
      reach({compress(successor), index}, !has_constants || is_mirror(successor));
    });
  }

  Object* target_;
  ObjectSet reached_;
  std::vector<Visit> visits_;
  std::deque<Visit> put_off_;
};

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
  if (is_mirror(from)) {
    const Class& mirrored = *static_cast<Mirror*>(from)->mirrored();
    const Field* field = field_holding(mirrored, true, from, to);
    if (field == nullptr) return "class " + short_name(mirrored);
    return fmt::format("static {}.{}", short_name(mirrored), field->name());
  }
  const Field* field = field_holding(cls, false, from, to);
  return field == nullptr ? short_name(cls) : fmt::format("{}.{}", short_name(cls), field->name());
}

const Root& best_root_of(std::span<const Root> roots, Object* object) {
  return *std::ranges::max_element(roots, {}, [&](const Root& root) {
    return std::tuple(root.object == object, is_informative(root), root.kind == Root::Kind::kLocal);
  });
}

// Empty where the first step says it all.
std::string describe_root(const Root& root) {
  switch (root.kind) {
    case Root::Kind::kClass:
      return is_mirror(root.object) ? "" : "a class's constant";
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
  const std::vector<Object*> path = PathSearch(target).run(roots);
  if (path.empty()) return "";
  const Root& root = best_root_of(roots, path.front());
  std::vector<std::string> steps = {describe_root(root)};
  for (size_t i = 1; i < path.size(); i++) steps.push_back(describe_step(path[i - 1], path[i]));
  if (is_mirror(target)) steps.push_back(describe_step(target, target));
  // What keeps a running program's own class alive is beside the point.
  const auto field =
      std::ranges::find_if(steps, [](auto& step) { return step.starts_with("static "); });
  if (!is_informative(root) && field != steps.end()) steps.erase(steps.begin(), field);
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
