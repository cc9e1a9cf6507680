// Detects a class that would be its own supertype (JVMS 5.3.5), also when several threads each load
// one part of the cycle and would otherwise wait for each other.
#pragma once

#include <string_view>

#include "threads/thread.h"

namespace bromo {

class Loader;

// Exists while a thread that is defining the class `name` loads its supertype.
class SupertypeRequest {
 public:
  SupertypeRequest(const Thread& thread, const Loader& loader, std::string_view name,
                   std::string_view supertype);
  ~SupertypeRequest();
  SupertypeRequest(const SupertypeRequest&) = delete;
  SupertypeRequest& operator=(const SupertypeRequest&) = delete;

  bool is_circular() const { return is_circular_; }

 private:
  bool repeats_earlier_request() const;
  bool supertype_waits_for_class() const;

  const Thread& thread_;
  const Loader& loader_;
  std::string_view name_, supertype_;
  bool is_circular_;
};

}  // namespace bromo
