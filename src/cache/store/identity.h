// What selects a shelf.
#pragma once

#include <string>

#include "base/digest.h"

namespace bromo::cache {

// Of this build of the VM and its JDK. It depends on no path or time, so a copy has the same.
Digest store_id();
// For the main class or jar. Programs that share a name only share a shelf: keys tell them apart.
std::string shelf_name(Digest store);

}  // namespace bromo::cache
