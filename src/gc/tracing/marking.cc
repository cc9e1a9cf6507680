// An item of work is an object that may or may not be marked yet. The prefetch queue fetches its
// mark first, and the object itself only if that is clear.
#include "gc/tracing/marking.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/options.h"
#include "code/compiled_method.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/role_map.h"
#include "gc/tracing/gang.h"
#include "gc/tracing/roots.h"
#include "gc/tracing/tracer.h"
#include "model/class_storage.h"
#include "threads/frame.h"

namespace bromo::gc {
namespace {

using Extent = Marking::Extent;
using Slots = RootTable::Slots;

// About 50 microseconds.
constexpr size_t kStepsBetweenPolls = 2048;

// One worker.
template <Sharing kSharing>
class Marker : public Tracer<Marker<kSharing>> {
 public:
  Marker(WorkQueues& queues, uint32_t worker, SoftPolicy soft_policy, bool tracks_classes)
      : Tracer<Marker>(queues, worker), tracks_classes_(tracks_classes), references_(soft_policy) {}

  void set_extent(Extent extent) { extent_ = extent; }
  DiscoveredReferences& references() { return references_; }
  std::vector<Work>& postponed() { return postponed_; }

  [[gnu::always_inline]] void visit(CompressedRef* slot) { push(load_reference(slot)); }

  [[gnu::always_inline]] void push(Object* object) {
    if (object == nullptr) return;
    if (extent_ == Extent::kWholeHeap || is_young(object) == (extent_ == Extent::kYoung)) {
      this->stack_.push(Work(object));
    } else if (extent_ == Extent::kYoung) {
      postponed_.emplace_back(object);
    }
  }

  // An object that is not marked yet is scanned whole if it ever is. But a young collection would
  // follow its slots even if it is dead, so what they keep alive must keep its classes too.
  void visit_on_card(CompressedRef* slot) {
    Object* object = load_reference(slot);
    if (object == nullptr) return;
    if (is_young(object) || (mark_map.test(align_down(address_of(slot), kObjectAlignment)) &&
                             !mark_map.is_marked(object))) {
      push(object);
    }
  }

  bool visit_next_cards(CardTasks& cards) {
    return cards.visit_next([&](CompressedRef* slot) { visit_on_card(slot); });
  }

  void work_until_stopped(const Thread& thread) {
    this->queues_.join();
    while (!thread.is_stop_requested()) {
      bool is_drained = this->drain(kStepsBetweenPolls);
      if (is_drained && !this->queues_.refill(this->worker_, this->stack_)) return;
    }
    this->queues_.leave(this->worker_, this->stack_);
  }

  void prefetch(Address object) { __builtin_prefetch(&mark_map[object], /*rw=*/1); }
  void prefetch_more(Address object) {
    if (mark_map.test(object)) return;
    __builtin_prefetch(pointer_at<char>(object));
    __builtin_prefetch(pointer_at<char>(object) + kCacheLineSize / 2);
  }

  [[gnu::always_inline]] void process(Address item) {
    if (mark_map.test(item)) return;
    auto* object = pointer_at<Object>(item);
    const Class& cls = *object->cls();
    if (!mark_map.try_mark<kSharing>({item, item + size_of(object, cls)})) return;
    if (tracks_classes_) mark_classes_of(object, cls);
    this->scan(object, cls);
  }

  // A referent that is marked already needs neither a visit nor a place on a list.
  bool discover(Object* reference, const Class& cls) {
    Object* referent = load_reference(referent_slot(reference));
    if (referent == nullptr || extent_ == Extent::kYoung) return false;
    if (extent_ == Extent::kOld && is_young(referent)) return false;
    return mark_map.is_marked(referent) || references_.add(reference, cls);
  }

  void mark(ClassStorage& storage) {
    if (storage.try_mark()) [[unlikely]]
      push_roots_of(storage);
  }
  [[gnu::noinline]] void push_roots_of(ClassStorage& storage) {
    storage.roots().for_each([&](Object** slot) { push(*slot); });
  }

 private:
  void mark_classes_of(Object* object, const Class& cls) {
    mark(*cls.storage);
    if (cls.kind == ObjectKind::kMirror) {
      if (Class* mirrored = static_cast<Mirror*>(object)->mirrored()) mark(*mirrored->storage);
    } else if (cls.kind == ObjectKind::kClassLoader) {
      if (ClassStorage* storage = ClassStorage::of_class_loader(object)) mark(*storage);
    }
  }

  Extent extent_ = Extent::kWholeHeap;
  const bool tracks_classes_;
  DiscoveredReferences references_;
  std::vector<Work> postponed_;  // The old objects that a trace of Extent::kYoung has met.
};

template <Sharing kSharing>
class MarkingWith final : public Marking, FinishedTrace {
 public:
  explicit MarkingWith(const Settings& settings)
      : unloads_classes_(settings.may_unload_classes && options().class_unloading &&
                         class_unloader != nullptr),
        gang_(settings.worker_count, settings.soft_policy, unloads_classes_) {
    if (unloads_classes_) list_suspects();
  }

  void shade(std::span<Object* const> objects) override {
    std::scoped_lock lock(grey_mutex_);
    for (Object* object : objects) grey_.emplace_back(object);
  }

  void trace_in_pause(const WorldStopped& pause, Extent extent,
                      std::span<const Card> cards) override {
    set_extent(extent);
    take_grey();
    push_shared_roots(gang_.leader());
    TaskCounter threads(pause.threads().size());
    CardTasks card_tasks(cards);
    gang_.trace([&](Worker& worker) {
      for (size_t task = 0; threads.claim(task);) push_roots_of(*pause.threads()[task], worker);
      while (worker.visit_next_cards(card_tasks)) worker.drain();
    });
    for (Worker& worker : gang_.workers()) {
      grey_.insert(grey_.end(), worker.postponed().begin(), worker.postponed().end());
      worker.postponed() = {};
    }
  }

  bool trace_concurrently(const Thread& thread, uint32_t worker_count,
                          std::span<const Card> cards) override {
    set_extent(Extent::kOld);
    take_grey();
    CardTasks card_tasks(cards);
    while (gang_.leader().visit_next_cards(card_tasks)) continue;
    run_in_parallel(std::min<uint32_t>(worker_count, gang_.workers().size()),
                    [&](uint32_t index) { gang_.workers()[index].work_until_stopped(thread); });
    std::scoped_lock lock(grey_mutex_);
    for (Worker& worker : gang_.workers()) {
      if (&worker != &gang_.leader()) worker.stack().move_oldest(worker.stack().size(), grey_);
    }
    return grey_.empty() && gang_.leader().stack().is_empty();
  }

  void finish() override {
    process_references(gang_.discovered_references(), *this, Slots::kAll);
    if (unloads_classes_) class_unloader();
  }

  bool has_kept_soft_reference() override {
    return std::ranges::any_of(gang_.workers(), [](Worker& worker) {
      return worker.references().has_kept_soft_reference();
    });
  }

 private:
  using Worker = Marker<kSharing>;

  // Only a storage that could be dead at the start may be unloaded at the end.
  void list_suspects() {
    for_each_class_storage([&](ClassStorage& storage) {
      storage.clear_mark();
      if (!storage.is_live()) suspects_.push_back(&storage);
    });
    std::ranges::sort(suspects_);
  }

  void set_extent(Extent extent) {
    extent_ = extent;
    for (Worker& worker : gang_.workers()) worker.set_extent(extent);
  }

  void take_grey() {
    std::scoped_lock lock(grey_mutex_);
    gang_.leader().stack().push_all(grey_);
    grey_.clear();
  }

  void push_shared_roots(Worker& worker) {
    auto push = [&](Object** slot) { worker.push(*slot); };
    for_each_global_root(Slots::kAll, push);
    if (!unloads_classes_) return for_each_class_root(Slots::kAll, push);
    for_each_class_storage([&](ClassStorage& storage) {
      if (!std::ranges::binary_search(suspects_, &storage)) storage.try_mark();
      if (storage.is_live()) worker.push_roots_of(storage);
    });
    if (extent_ != Extent::kYoung) return;
    // A storage that is marked later, while the program runs, cannot have its young roots traced.
    for_each_class_root(Slots::kRecent, [&](Object** slot) {
      if (is_young(*slot)) worker.push(*slot);
    });
  }

  void push_roots_of(Thread& thread, Worker& worker) {
    thread.for_each_root([&](Object** slot) { worker.push(*slot); });
    if (!unloads_classes_) return;
    for (auto frames = JavaFrames::on_stack(thread); !frames.done(); frames.next()) {
      worker.mark(*frames.method().holder->storage);
      if (frames.frame().kind() != CodeKind::kCompiled) continue;
      for (ClassStorage* anchor : frames.frame().compiled().anchors()) worker.mark(*anchor);
    }
  }

  Object* survivor(Object* object) override {
    bool is_live = mark_map.is_marked(object) || (extent_ == Extent::kOld && is_young(object));
    return is_live ? object : nullptr;
  }

  void trace_from(std::span<CompressedRef* const> slots) override { gang_.trace_from(slots); }

  const bool unloads_classes_;
  Extent extent_ = Extent::kWholeHeap;
  std::vector<ClassStorage*> suspects_;
  Gang<Worker> gang_;
  std::mutex grey_mutex_;
  std::vector<Work> grey_;
};

}  // namespace

std::unique_ptr<Marking> Marking::start(const Settings& settings) {
  if (settings.worker_count == 1) return std::make_unique<MarkingWith<Sharing::kAlone>>(settings);
  return std::make_unique<MarkingWith<Sharing::kShared>>(settings);
}

}  // namespace bromo::gc
