#include "loading/loaders/circularity.h"

#include <algorithm>
#include <mutex>
#include <vector>

namespace bromo {
namespace {

std::mutex mutex;
std::vector<const SupertypeRequest*> open_requests;

}  // namespace

SupertypeRequest::SupertypeRequest(const Thread& thread, const Loader& loader,
                                   std::string_view name, std::string_view supertype)
    : thread_(thread), loader_(loader), name_(name), supertype_(supertype) {
  std::scoped_lock lock(mutex);
  is_circular_ = repeats_earlier_request() || supertype_waits_for_class();
  open_requests.push_back(this);
}

SupertypeRequest::~SupertypeRequest() {
  std::scoped_lock lock(mutex);
  std::erase(open_requests, this);
}

// This finds a cycle that passes through several loaders.
bool SupertypeRequest::repeats_earlier_request() const {
  return std::ranges::any_of(open_requests, [&](const SupertypeRequest* other) {
    return &other->thread_ == &thread_ && &other->loader_ == &loader_ && other->name_ == name_;
  });
}

// Follows the open requests of this loader, whichever threads made them.
bool SupertypeRequest::supertype_waits_for_class() const {
  std::string_view awaited = supertype_;
  for (size_t steps = open_requests.size(); steps > 0 && awaited != name_; steps--) {
    auto next = std::ranges::find_if(open_requests, [&](const SupertypeRequest* other) {
      return &other->loader_ == &loader_ && other->name_ == awaited;
    });
    if (next == open_requests.end()) return false;
    awaited = (*next)->supertype_;
  }
  return awaited == name_;
}

}  // namespace bromo
