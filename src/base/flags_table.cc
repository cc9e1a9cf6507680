// Every -XX flag that Bromo acts on. A new flag is a field in Options and a row here.
#include "base/flags.h"

namespace bromo {
namespace {

using O = Options;
using Fixed = Flag::Fixed;

// One row to a line reads better than wrapped rows.
// clang-format off
constexpr Flag kFlags[] = {
    // The launch.
    {"IgnoreUnrecognizedVMOptions", &O::ignore_unrecognized_options, "Skip unknown options."},
    {"PrintFlagsFinal", &O::print_flags_final, "Print every flag's value at start-up."},
    {"ReduceSignalUsage", &O::reduce_signal_usage, "Leave HUP, INT, TERM and QUIT alone (-Xrs)."},
    {"ActiveProcessorCount", &O::active_processor_count, "Processors to assume.", {0, 8192}},
    {"MaxRAM", &O::max_ram, "Memory to assume that the machine has."},
    {"UseContainerSupport", &O::use_container_support, "Obey cgroup CPU and memory limits."},

    // Loading.
    {"BytecodeVerificationLocal", &O::verify_boot_classes, "Verify the boot loader's classes."},
    {"BytecodeVerificationRemote", &O::verify_other_classes, "Verify other loaders' classes."},

    // Threads and exceptions.
    {"ThreadStackSize", Flag::Kilobytes{&O::thread_stack_size}, "Stack size in KB (-Xss).", {0, kGB / kKB}},
    {"MaxJavaStackTraceDepth", &O::max_java_stack_trace_depth, "Frames in a stack trace; 0 keeps all.", {0, INT32_MAX / 2}},
    {"ShowCodeDetailsInExceptionMessages", &O::show_code_details_in_exception_messages, "Say what was null in a NullPointerException."},
    {"ShowHiddenFrames", &O::show_hidden_frames, "Keep hidden methods in stack traces."},
    {"StackTraceInThrowable", &O::stack_trace_in_throwable, "Record stack traces in throwables."},

    // Memory.
    {"UseSerialGC", Collector::kSerial, "Select Serial and Serial Old."},
    {"UseParNewGC", Collector::kParNew, "Select ParNew and Serial Old."},
    {"UseParallelGC", Collector::kParallel, "Select Parallel Scavenge and Parallel Old."},
    {"UseParallelOldGC", Collector::kParallel, "The same as UseParallelGC."},
    {"UseConcMarkSweepGC", Collector::kCms, "Select ParNew and CMS."},
    {"UseG1GC", Collector::kG1, "Select G1."},
    {"InitialHeapSize", &O::initial_heap_size, "The heap's first size (-Xms)."},
    {"MaxHeapSize", &O::max_heap_size, "The heap's largest size (-Xmx)."},
    {"MaxRAMPercentage", &O::max_ram_percentage, "The largest heap as a share of memory, without -Xmx.", {0, 100}},
    {"NewSize", &O::new_size, "The young generation's first size (-Xmn)."},
    {"MaxNewSize", &O::max_new_size, "The young generation's largest size (-Xmn)."},
    {"NewRatio", &O::new_ratio, "The old generation's size over the young one's.", {0, INT32_MAX}},
    {"SurvivorRatio", &O::survivor_ratio, "Eden's size over a survivor space's.", {1, INT32_MAX}},
    {"MaxTenuringThreshold", &O::max_tenuring_threshold, "Young collections that an object may survive before promotion.", {0, 16}},
    {"TargetSurvivorRatio", &O::target_survivor_ratio, "How full a survivor space may be, in percent, before promotion comes earlier.", {0, 100}},
    {"PretenureSizeThreshold", &O::pretenure_size_threshold, "Allocate larger objects in the old generation."},
    {"MetaspaceSize", &O::metaspace_size, "Class metadata that first causes a collection."},
    {"MaxMetaspaceSize", &O::max_metaspace_size, "The limit on class metadata."},
    {"PermSize", &O::metaspace_size, "The older name of MetaspaceSize."},
    {"MaxPermSize", &O::max_metaspace_size, "The older name of MaxMetaspaceSize."},
    {"MaxDirectMemorySize", &O::max_direct_memory_size, "The limit on direct buffers; unless given, the largest heap."},
    {"DisableExplicitGC", &O::disable_explicit_gc, "Make System.gc() do nothing."},
    {"PrintGC", &O::print_gc, "The same as -Xlog:gc."},
    {"PrintGCDetails", &O::print_gc_details, "The same as -Xlog:gc*."},
    {"PrintTenuringDistribution", &O::print_tenuring_distribution, "The same as -Xlog:gc+age=trace."},

    // Compilation.
    {"BackgroundCompilation", &O::background_compilation, "Keep running while a method compiles; off is -Xbatch."},
    {"UseOnStackReplacement", &O::use_on_stack_replacement, "Enter compiled code in the middle of a hot loop."},
    {"TieredStopAtLevel", &O::tiered_stop_at_level, "The highest tier; 0 only interprets.", {0, 4}},
    {"ReservedCodeCacheSize", &O::reserved_code_cache_size, "The limit on compiled code.", {2 * kMB, 2 * kGB}},
    {"PrintCompilation", &O::print_compilation, "Print a line for each compilation."},
    {"PrintAssembly", &O::print_assembly, "Disassemble each compiled method."},

    // Checks on ourselves.
    {"VerifyHeap", &O::verify_heap, "Check the heap around every collection."},
    {"VerifyIR", &O::verify_ir, "Check the compiler's graph after every pass."},
    {"StressGCInterval", &O::stress_gc_interval, "Collect at every Nth allocation."},
    {"StressReload", &O::stress_reload, "Save and reload every shape and compilation before use."},
    {"StressSeed", &O::stress_seed, "The seed of the stress modes."},

    // Facts that libraries ask for.
    {"UseCompressedOops", Fixed{"true"}, "Fixed: references take 32 bits."},
    {"UseCompressedClassPointers", Fixed{"true"}, "Fixed: the class fits the 8-byte header."},
    {"ObjectAlignmentInBytes", Fixed{"8"}, "Fixed: objects start at multiples of 8."},
    {"CompactStrings", Fixed{"true"}, "Fixed: Latin-1 text takes a byte per character."},
    {"UseJVMCICompiler", Fixed{"false"}, "Fixed: there is no JVMCI."},
};
// clang-format on

}  // namespace

std::span<const Flag> all_flags() { return kFlags; }

}  // namespace bromo
