// A backtrace is a long[]: a word that says whether the frame that threw is missing, then one
// TraceEntry per frame. Where some of its methods could be unloaded, it is wrapped in an Object[]
// that goes on with the mirrors that keep them alive.
#include "objects/backtrace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/options.h"
#include "model/class_storage.h"
#include "objects/jdk_members.h"
#include "threads/frame.h"

namespace bromo {
namespace {

static_assert(sizeof(TraceEntry) == sizeof(int64_t));

constexpr int32_t kHeaderWords = 1;
constexpr size_t kUsualDepth = 64;

constinit BootClass object_class{"java/lang/Object"};
constinit BootClass method_class{"java/lang/reflect/Method"};
constinit BootClass method_accessor_class{"jdk/internal/reflect/MethodAccessorImpl"};
constinit JavaField<Array*> throwable_backtrace{"java/lang/Throwable", "backtrace"};
constinit JavaField<int32_t> throwable_depth{"java/lang/Throwable", "depth"};

template <typename Trace>
void capture_from(JavaFrames& frames, size_t max_depth, Trace& trace) {
  bool shows_hidden = options().show_hidden_frames;
  for (; !frames.done() && trace.size() < max_depth; frames.next()) {
    Method& method = frames.method();
    if (shows_hidden || !is_hidden_frame(method)) trace.push_back({&method, frames.bci()});
  }
}

[[gnu::always_inline]] inline void skip_own_methods(JavaFrames& frames, const Class& throwable,
                                                    std::string_view name) {
  while (!frames.done() && frames.method().name() == name &&
         throwable.is_subtype_of(*frames.method().holder)) {
    frames.next();
  }
}

Result<Handle<Array>> new_backtrace(Thread& thread, std::span<const TraceEntry> trace,
                                    bool lacks_thrower) {
  auto length = static_cast<int32_t>(kHeaderWords + trace.size());
  Handle<Array> words = BROMO_TRY(allocate_primitive_array(thread, BasicType::kLong, length));
  words->data<int64_t>()[0] = lacks_thrower ? 1 : 0;
  std::copy(trace.begin(), trace.end(), words->data<TraceEntry>() + kHeaderWords);

  std::vector<Class*> unloadable = unloadable_classes_in(trace);
  if (unloadable.empty()) return words;
  Handle<Array> wrapper =
      BROMO_TRY(object_class.allocate_array(thread, static_cast<int32_t>(1 + unloadable.size())));
  int32_t index = 0;
  store_element(wrapper.get(), index++, words.get());
  for (Class* cls : unloadable) store_element(wrapper.get(), index++, cls->mirror());
  return wrapper;
}

Array* words_of(Array* backtrace) {
  if (backtrace == nullptr || backtrace->cls()->kind == ObjectKind::kPrimitiveArray)
    return backtrace;
  return static_cast<Array*>(load_element(backtrace, 0));
}

}  // namespace

bool is_hidden_frame(const Method& method) {
  return method.has(VmAnnotation::kHidden) || method.holder->is_hidden || method.is_linker();
}

bool is_intermediary(const Method& method) {
  const Class& holder = *method.holder;
  if (method.has(VmAnnotation::kLambdaFormCompiled)) return true;
  if (!holder.is_trusted && !holder.is_magic_accessor) return false;
  if (method_accessor_class.is_superclass_of(holder)) return true;
  return method.name() == "invoke" && method_class.is(holder);
}

std::vector<TraceEntry> capture_trace(const Thread& thread, size_t max_depth) {
  JavaFrames frames(thread);
  std::vector<TraceEntry> trace;
  capture_from(frames, max_depth, trace);
  return trace;
}

std::vector<Class*> unloadable_classes_in(std::span<const TraceEntry> trace) {
  std::vector<Class*> classes;
  for (const TraceEntry& entry : trace) {
    Class* holder = entry.method->holder;
    if (holder->storage->is_permanent()) continue;
    auto shares_storage = [&](Class* other) { return other->storage == holder->storage; };
    if (std::none_of(classes.rbegin(), classes.rend(), shares_storage)) classes.push_back(holder);
  }
  return classes;
}

void fill_in_backtrace(Thread& thread, Handle<> throwable) {
  throwable_backtrace.set(throwable.get(), nullptr);
  throwable_depth.set(throwable, 0);
  if (!options().stack_trace_in_throwable) return;

  JavaFrames frames(thread);
  skip_own_methods(frames, *throwable->cls(), "fillInStackTrace");
  skip_own_methods(frames, *throwable->cls(), "<init>");
  bool lacks_thrower =
      !frames.done() && is_hidden_frame(frames.method()) && !options().show_hidden_frames;
  size_t limit = options().max_java_stack_trace_depth;
  fmt::basic_memory_buffer<TraceEntry, kUsualDepth> trace;  // On the stack, up to that depth.
  capture_from(frames, limit == 0 ? SIZE_MAX : limit, trace);

  HandleScope scope(thread);
  Handle<> earlier = thread.handle(std::exchange(thread.pending_exception, nullptr));
  Result<Handle<Array>> backtrace = new_backtrace(thread, trace, lacks_thrower);
  thread.pending_exception = earlier.get();
  if (!backtrace.ok()) return;
  throwable_backtrace.set(throwable, backtrace.value());
  throwable_depth.set(throwable, static_cast<int32_t>(trace.size()));
}

Array* backtrace_of(Object* throwable) { return throwable_backtrace.get(throwable); }

std::vector<TraceEntry> read_backtrace(Object* throwable) {
  return entries_of(backtrace_of(throwable));
}

std::vector<TraceEntry> entries_of(Array* backtrace) {
  Array* words = words_of(backtrace);
  if (words == nullptr) return {};
  return {words->data<TraceEntry>() + kHeaderWords, words->data<TraceEntry>() + words->length()};
}

bool backtrace_starts_at_thrower(Object* throwable) {
  Array* words = words_of(backtrace_of(throwable));
  return words != nullptr && words->length() > kHeaderWords && words->data<int64_t>()[0] == 0;
}

}  // namespace bromo
