#include "service/management/memory_beans.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "base/uptime.h"
#include "jdk/jni/vm_entry.h"
#include "objects/boxes.h"
#include "objects/java_arrays.h"
#include "objects/strings.h"

namespace bromo::management {
namespace {

constexpr std::string_view kHelper = "sun/management/ManagementFactoryHelper";
constexpr std::string_view kExtendedCollector =
    "com/sun/management/internal/GarbageCollectorExtImpl";
constexpr std::string_view kCreateCollector =
    "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;";

constinit BootClass pool_bean_class{"java/lang/management/MemoryPoolMXBean"};
constinit BootClass manager_bean_class{"java/lang/management/MemoryManagerMXBean"};
constinit BootClass usage_class{"java/lang/management/MemoryUsage"};
constinit BootClass extended_collector_class{kExtendedCollector};
constinit JavaMethod usage_constructor{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
constinit JavaMethod create_pool{kHelper, "createMemoryPool",
                                 "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;"};
constinit JavaMethod create_manager{
    kHelper, "createMemoryManager",
    "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;"};
constinit JavaMethod create_collector{kHelper, "createGarbageCollector", kCreateCollector};
constinit JavaMethod create_extended_collector{kExtendedCollector, "createGarbageCollector",
                                               kCreateCollector};
constinit JavaMethod get_info_builder{kExtendedCollector, "getGcInfoBuilder",
                                      "()Lcom/sun/management/internal/GcInfoBuilder;"};
constinit JavaMethod info_constructor{
    "com/sun/management/GcInfo", "<init>",
    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
    "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};

using BeanRoot = std::atomic<Object**>;
constinit std::array<BeanRoot, kPoolCount> pool_beans = {};
constinit std::array<BeanRoot, kManagerCount> manager_beans = {};

// Of two threads that race to make a bean, the first to finish wins.
Handle<> publish_bean(BeanRoot& root, Handle<> bean) {
  Object** slot = global_roots().add(bean.get());
  Object** earlier = nullptr;
  if (!root.compare_exchange_strong(earlier, slot)) global_roots().remove(slot);
  return Handle<>(root.load());
}

size_t index_of_bean(std::span<const BeanRoot> roots, Handle<> bean) {
  const auto found =
      std::ranges::find(roots, bean.get(), [](Object** slot) { return Handle<>(slot).get(); });
  BROMO_CHECK(found != roots.end());
  return found - roots.begin();
}

// A threshold of -1 says that the pool cannot have one. Usage says little in a young pool.
Result<Handle<>> pool_bean(Thread& thread, size_t pool) {
  if (Object** slot = pool_beans[pool]) return Handle<>(slot);
  Handle<> name = BROMO_TRY(new_string(thread, status_of_pool(pool).name));
  const int64_t usage_threshold = manages(kYoungCollector, pool) ? -1 : 0;
  const int64_t collection_threshold = is_heap_pool(pool) ? 0 : -1;
  return publish_bean(pool_beans[pool],
                      BROMO_TRY(create_pool.call<Handle<>>(thread, name, is_heap_pool(pool),
                                                           usage_threshold, collection_threshold)));
}

Result<Handle<>> new_manager_bean(Thread& thread, size_t manager) {
  Handle<> name = BROMO_TRY(new_string(thread, manager_name(manager)));
  if (!is_collector(manager)) return create_manager.call<Handle<>>(thread, name);
  if (extended_collector_class.load(thread).ok()) {
    return create_extended_collector.call<Handle<>>(thread, name, Handle<>());
  }
  thread.take_exception();  // The module jdk.management is absent.
  return create_collector.call<Handle<>>(thread, name, Handle<>());
}

// Collections do not record the pools outside the heap, so those show their present usage.
Result<void> store_usages(Thread& thread, const PoolUsages& in_heap, Handle<Array> usages) {
  for (int32_t pool = 0; pool < usages->length(); pool++) {
    Handle<> usage = BROMO_TRY(
        new_usage(thread, is_heap_pool(pool) ? in_heap[pool] : status_of_pool(pool).usage));
    store_element(usages.get(), pool, usage.get());
  }
  return {};
}

}  // namespace

Result<Handle<>> manager_bean(Thread& thread, size_t manager) {
  if (Object** slot = manager_beans[manager]) return Handle<>(slot);
  return publish_bean(manager_beans[manager], BROMO_TRY(new_manager_bean(thread, manager)));
}

size_t pool_of(Handle<> bean) { return index_of_bean(pool_beans, bean); }

size_t manager_of(Handle<> bean) { return index_of_bean(manager_beans, bean); }

Result<Handle<Array>> pools_of_manager(Thread& thread, Handle<> manager) {
  std::vector<Handle<>> beans;
  for (size_t pool = 0; pool < kPoolCount; pool++) {
    if (manager && !manages(manager_of(manager), pool)) continue;
    beans.push_back(BROMO_TRY(pool_bean(thread, pool)));
  }
  return new_array_of(thread, pool_bean_class, beans);
}

Result<Handle<Array>> managers_of_pool(Thread& thread, Handle<> pool) {
  std::vector<Handle<>> beans;
  for (size_t manager = 0; manager < kManagerCount; manager++) {
    if (pool && !manages(manager, pool_of(pool))) continue;
    beans.push_back(BROMO_TRY(manager_bean(thread, manager)));
  }
  return new_array_of(thread, manager_bean_class, beans);
}

// The figures are read while the program runs, and the constructor insists that they are in order.
Result<Handle<>> new_usage(Thread& thread, MemoryUsage usage) {
  const uint64_t committed = std::max(usage.used, usage.committed);
  return usage_constructor.construct(thread, usage.initial, usage.used, committed,
                                     std::max(committed, usage.max));
}

Result<Handle<>> total_usage(Thread& thread, bool of_heap) {
  return new_usage(thread, of_heap ? heap::usage() : non_heap_usage());
}

Result<Handle<>> pool_usage(Thread& thread, Handle<> pool) {
  return new_usage(thread, status_of_pool(pool_of(pool)).usage);
}

Result<Handle<>> pool_peak_usage(Thread& thread, Handle<> pool) {
  return new_usage(thread, status_of_pool(pool_of(pool)).peak);
}

Result<Handle<>> pool_collection_usage(Thread& thread, Handle<> pool) {
  if (!is_heap_pool(pool_of(pool))) return nullptr;
  return new_usage(thread, status_of_pool(pool_of(pool)).after_collection);
}

Result<Handle<>> new_collection_info(Thread& thread, const CollectionRecord& record) {
  Handle<Array> before = BROMO_TRY(usage_class.allocate_array(thread, kPoolCount));
  Handle<Array> after = BROMO_TRY(usage_class.allocate_array(thread, kPoolCount));
  BROMO_TRY(store_usages(thread, record.before, before));
  BROMO_TRY(store_usages(thread, record.after, after));
  const Handle<> workers[] = {BROMO_TRY(box(thread, {BasicType::kInt, record.worker_count}))};
  Handle<Array> attributes = BROMO_TRY(new_object_array(thread, workers));
  Handle<> collector = BROMO_TRY(manager_bean(thread, record.collector));
  Handle<> builder = BROMO_TRY(get_info_builder.call<Handle<>>(thread, collector));
  return info_constructor.construct(thread, builder, record.index,
                                    record.start_nanos / kNanosPerMilli,
                                    record.end_nanos / kNanosPerMilli, before, after, attributes);
}

Result<void> describe_last_collection(Thread& thread, Handle<> collector, LastCollection* last) {
  const CollectionRecord record = heap::collector_status(manager_of(collector)).last;
  last->index = static_cast<jlong>(record.index);
  if (record.index == 0) return {};
  last->start_millis = record.start_nanos / kNanosPerMilli;
  last->end_millis = record.end_nanos / kNanosPerMilli;
  last->attribute_count = kCollectorAttributeCount;
  if (last->attribute_capacity > 0) last->attributes[0].i = static_cast<jint>(record.worker_count);
  BROMO_TRY(store_usages(thread, record.before, to_handle<Array>(last->usage_before)));
  return store_usages(thread, record.after, to_handle<Array>(last->usage_after));
}

int32_t describe_collector_attributes(Thread& thread, Handle<> collector,
                                      CollectorAttribute* attributes, int32_t capacity) {
  if (capacity == 0) return 0;
  attributes[0] = {"GcThreadCount", 'I', "Number of GC threads"};
  return kCollectorAttributeCount;
}

}  // namespace bromo::management
