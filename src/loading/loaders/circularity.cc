#include "loading/loaders/circularity.h"

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "loading/loader.h"
#include "loading/stack_depth.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

// Open while a thread that is defining the class `name` loads its supertype.
struct Request {
  bool is_for(const Loader& other_loader, std::string_view other_name) const {
    return loader == &other_loader && name == other_name;
  }

  const Thread* thread;
  const Loader* loader;
  std::string_view name, supertype;
};

std::mutex mutex;
std::vector<const Request*> open_requests;

const Request* find_request(const Loader& loader, std::string_view name) {
  auto found = std::ranges::find_if(
      open_requests, [&](const Request* open) { return open->is_for(loader, name); });
  return found != open_requests.end() ? *found : nullptr;
}

// This finds a cycle that passes through several loaders.
bool repeats_earlier_request(const Request& request) {
  return std::ranges::any_of(open_requests, [&](const Request* open) {
    return open->thread == request.thread && open->is_for(*request.loader, request.name);
  });
}

// Follows the open requests of the loader, whichever threads made them.
bool supertype_waits_for_class(const Request& request) {
  std::string_view awaited = request.supertype;
  for (size_t steps = open_requests.size(); steps > 0 && awaited != request.name; steps--) {
    const Request* next = find_request(*request.loader, awaited);
    if (next == nullptr) return false;
    awaited = next->supertype;
  }
  return awaited == request.name;
}

bool open_unless_circular(const Request& request) {
  std::scoped_lock lock(mutex);
  if (repeats_earlier_request(request) || supertype_waits_for_class(request)) return false;
  open_requests.push_back(&request);
  return true;
}

// Empty unless only other threads are defining the class.
std::string supertype_awaited_elsewhere(const Thread& thread, const Loader& loader,
                                        std::string_view name) {
  std::scoped_lock lock(mutex);
  const Request* open = find_request(loader, name);
  if (open == nullptr || repeats_earlier_request({&thread, &loader, name})) return {};
  return std::string(open->supertype);
}

}  // namespace

Result<Class*> load_supertype(Thread& thread, Loader& loader, std::string_view name,
                              std::string_view supertype) {
  if (supertype != name) {
    if (Class* loaded = find_loaded_class(loader, supertype)) return loaded;
  }
  BROMO_TRY(check_stack_depth(thread));
  Request request{&thread, &loader, name, supertype};
  if (!open_unless_circular(request)) {
    return raise_message(thread, Throwable::kClassCircularityError, name);
  }
  Result<Class*> result = load_class(thread, loader, supertype);
  std::scoped_lock lock(mutex);
  std::erase(open_requests, &request);
  return result;
}

Result<void> join_supertype_request(Thread& thread, Loader& loader, std::string_view name) {
  std::string supertype = supertype_awaited_elsewhere(thread, loader, name);
  if (!supertype.empty()) BROMO_TRY(load_supertype(thread, loader, name, supertype));
  return {};
}

}  // namespace bromo
