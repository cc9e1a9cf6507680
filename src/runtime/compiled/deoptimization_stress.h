// -XX:StressDeoptimization=N. Each guard counts down, and traps at zero though its test holds.
// That trap also marks some of the frames below it, which tests lazy deoptimisation.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo {

// In low memory. Null unless the stress mode is on.
int32_t* deoptimization_stress_counter();

void on_stress_trap(Thread& thread);

}  // namespace bromo
