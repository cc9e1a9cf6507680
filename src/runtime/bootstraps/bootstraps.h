// Links the call sites of javac's usual bootstrap methods without running them: lambdas, string
// concatenation, pattern switches and the methods of records. Going through java.lang.invoke costs
// a program tens of milliseconds for the first such site, and generates classes for most of the
// others. Here the VM writes one small hidden class per site, whose static method is the site's
// target.
//
// Only a site that the library would link without error is taken. Whatever is wrong or unusual is
// declined and left to the library, which so remains the one source of error messages.
#pragma once

#include <cstdint>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// A static method of an initialised class, and its extra last argument if it takes one.
struct SiteTarget {
  Method* method = nullptr;  // Null if the site was declined.
  Handle<> appendix;
};

// `site` is an index into ClassShape::call_sites.
Result<SiteTarget> link_without_bootstrap(Thread& thread, Class& caller, uint32_t site);

// Whether it is such a target. Reflection leaves those out, as the library's lambdas have none.
bool is_generated_site_target(const Method& method);

}  // namespace bromo
