// The physical memory behind the heap.
//
// A fresh page costs more than collecting it does: about 0.45 ms per MB in small pages. Huge pages
// cost a tenth of that when the machine has them at hand, but four times as much under a hypervisor
// that has taken them back. So a space starts in small pages, and goes over to huge ones where it
// is large or the program has run long, and they pay for themselves in address translation.
#pragma once

#include <cstddef>

#include "base/function_ref.h"
#include "base/prefault.h"
#include "gc/memory/range.h"

namespace bromo::gc {

// Less is not worth waking a thread for.
inline constexpr size_t kWorthPrefaulting = 4 * kMB;
// The start of each space.
inline constexpr size_t kSmallPagedPart = 64 * kMB;

// For a space that fills from the bottom. An old one's side tables are read at random, and gain
// from huge pages as much as it does.
void choose_page_sizes(Range space, bool will_be_old);
// Replaces the heap's small pages. Each huge one can take milliseconds.
void use_huge_pages_throughout(FunctionRef<void()> before_each_page);

// With -XX:+AlwaysPreTouch, makes the kernel supply the pages of a range now.
void pretouch(Range range);
// Prefaults the part of the mark map that a full collection of `range` will soon write.
void expect_marking(Range range);
// Gives the pages of a free range back to the kernel. They read as zero afterwards.
void release_pages(Range range);

}  // namespace bromo::gc
