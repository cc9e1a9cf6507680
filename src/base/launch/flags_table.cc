// Every -XX flag that Bromo acts on. A new flag is a field in Options and a row here.
#include "base/launch/flags.h"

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
    {"QuickCallSites", &O::quick_call_sites, "Do without java.lang.invoke for the call sites that javac emits, and for cold reflection."},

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
    {"InitialRAMPercentage", &O::initial_ram_percentage, "The first heap size as a share of memory, without -Xms.", {0, 100}},
    {"MinHeapFreeRatio", &O::min_heap_free_ratio, "Grow the heap if less of it, in percent, is free after a collection.", {0, 100}},
    {"MaxHeapFreeRatio", &O::max_heap_free_ratio, "Shrink the heap if more of it, in percent, is free after a collection.", {0, 100}},
    {"ParallelGCThreads", &O::parallel_gc_threads, "Workers in a pause.", {0, 1024}},
    {"ConcGCThreads", &O::concurrent_gc_threads, "Workers that mark while the program runs.", {0, 1024}},
    {"GCTimeRatio", &O::gc_time_ratio, "The goal for running time over collecting time.", {0, UINT32_MAX}},
    {"UseAdaptiveSizePolicy", &O::use_adaptive_size_policy, "Adapt the survivor spaces and the tenuring threshold."},
    {"MaxGCPauseMillis", &O::max_gc_pause_millis, "The goal for pauses: of G1 and the default collector, and of any other if given.", {1, INT64_MAX}},
    {"G1HeapRegionSize", &O::g1_heap_region_size, "The size of G1's regions.", {0, 32 * kMB}},
    {"InitiatingHeapOccupancyPercent", &O::initiating_heap_occupancy_percent, "How full the heap is when G1 starts to mark.", {0, 100}},
    {"CMSInitiatingOccupancyFraction", &O::cms_initiating_occupancy_fraction, "How full the old generation is, in percent, when CMS starts to mark.", {0, 100}},
    {"CMSFullGCsBeforeCompaction", &O::cms_full_gcs_before_compaction, "CMS's full collections that only sweep, before one that compacts."},
    {"CMSScavengeBeforeRemark", &O::cms_scavenge_before_remark, "Collect the young generation before CMS's remark."},
    {"CMSClassUnloadingEnabled", &O::cms_class_unloading_enabled, "Unload classes in CMS's concurrent cycles."},
    {"ClassUnloading", &O::class_unloading, "Free classes whose loader is unreachable; off is -Xnoclassgc."},
    {"ExplicitGCInvokesConcurrent", &O::explicit_gc_invokes_concurrent, "Make System.gc() run a concurrent cycle of CMS or G1."},
    {"SoftRefLRUPolicyMSPerMB", &O::soft_ref_lru_policy_ms_per_mb, "How long an unused soft reference lasts for each free megabyte.", {0, INT32_MAX}},
    {"UseGCOverheadLimit", &O::use_gc_overhead_limit, "Throw OutOfMemoryError when collections take nearly all the time and free little."},
    {"GCTimeLimit", &O::gc_time_limit, "That share of the time, in percent.", {0, 100}},
    {"GCHeapFreeLimit", &O::gc_heap_free_limit, "That share of the heap, in percent.", {0, 100}},
    {"AlwaysPreTouch", &O::always_pre_touch, "Touch the heap's pages as soon as they are committed."},
    {"UseTransparentHugePages", &O::use_transparent_huge_pages, "Ask the kernel for huge pages: if given, for the whole heap from the start."},
    {"ExitOnOutOfMemoryError", &O::exit_on_out_of_memory_error, "Exit with status 3 at the first OutOfMemoryError."},
    {"HeapDumpOnOutOfMemoryError", &O::heap_dump_on_out_of_memory_error, "Dump the heap at the first OutOfMemoryError."},
    {"HeapDumpPath", &O::heap_dump_path, "The file or folder for that dump."},
    {"HeapDumpGzipLevel", &O::heap_dump_gzip_level, "Compress that dump, from 1 (fastest) to 9. Zero does not.", {0, 9}},
    {"PrintGC", &O::print_gc, "The same as -Xlog:gc."},
    {"PrintGCDetails", &O::print_gc_details, "The same as -Xlog:gc*."},
    {"PrintTenuringDistribution", &O::print_tenuring_distribution, "The same as -Xlog:gc+age=trace."},

    // Compilation.
    {"BackgroundCompilation", &O::background_compilation, "Keep running while a method compiles; off is -Xbatch."},
    {"UseOnStackReplacement", &O::use_on_stack_replacement, "Enter compiled code in the middle of a hot loop."},
    {"TieredStopAtLevel", &O::tiered_stop_at_level, "The highest tier; 0 only interprets.", {0, 4}},
    {"ReservedCodeCacheSize", &O::reserved_code_cache_size, "The limit on compiled code.", {2 * kMB, 2 * kGB}},
    {"TieredCompilation", &O::tiered_compilation, "Use the quick tier before the optimising one."},
    {"CICompilerCount", &O::compiler_thread_count, "Threads that compile.", {0, 1024}},
    {"CompileThresholdScaling", &O::compile_threshold_scaling, "A factor for the counts at which methods are compiled."},
    {"CompileOnly", &O::compile_only, "Compile only these: `a/B.name` or `a.B::name`, separated by commas."},
    {"Inline", &O::inline_calls, "Inline calls."},
    {"MaxInlineSize", &O::max_inline_size, "The largest method, in bytes, inlined at a cold call.", {0, INT32_MAX}},
    {"FreqInlineSize", &O::freq_inline_size, "The largest method, in bytes, inlined at a hot call.", {0, INT32_MAX}},
    {"MaxInlineLevel", &O::max_inline_level, "The deepest nesting of inlined calls.", {0, INT32_MAX}},
    {"LoopKernelThreshold", &O::loop_kernel_threshold, "Iterations after which a method's loops go to LLVM.", {0, 1 << 30}},
    {"DoEscapeAnalysis", &O::do_escape_analysis, "Remove allocations and locks that do not escape."},
    {"UseAVX", &O::use_avx, "The highest AVX level to use, if the processor has it.", {0, 3}},
    {"DisablePasses", &O::disabled_passes, "Optional compiler passes to skip, separated by commas."},
    {"PrintInlining", &O::print_inlining, "The same as -Xlog:jit+inlining."},
    {"PrintIR", &O::print_ir, "Print the compiler's graph after every pass."},
    {"WritePerfMap", &O::write_perf_map, "Name compiled code for Linux perf, in /tmp/perf-PID.map."},
    {"CompileCommand", &O::compile_commands, "`exclude`, `compileonly`, `dontinline` or `inline`, a comma and a method; may repeat."},
    {"PrintCompilation", &O::print_compilation, "Print a line for each compilation."},
    {"PrintAssembly", &O::print_assembly, "Disassemble each compiled method."},

    // Tools.
    {"MaxCacheSize", &O::max_cache_size, "What the caches of all programs may take on disk."},
    {"TrainBootImage", &O::train_boot_image, "Add to the boot image, not to the program's cache."},
    {"UsePerfData", &O::use_perf_data, "Publish counters for jps and jstat."},
    {"DisableAttachMechanism", &O::disable_attach_mechanism, "Refuse jcmd, jstack and jmap."},
    {"CheckJNICalls", &O::check_jni_calls, "The same as -Xcheck:jni."},

    // Checks on ourselves.
    {"VerifyHeap", &O::verify_heap, "Check the heap around every collection."},
    {"VerifyIR", &O::verify_ir, "Check the compiler's graph after every pass."},
    {"VerifyAccesses", &O::verify_accesses, "Check each field and element that optimised code touches."},
    {"VerifyContinuations", &O::verify_continuations, "Check the frames of each continuation that yields."},
    {"StressContinuations", &O::stress_continuations, "Thaw one frame at a time, deoptimise some, and reuse no stack chunk."},
    {"StressGCInterval", &O::stress_gc_interval, "Collect at every Nth allocation."},
    {"StressReload", &O::stress_reload, "Save and reload every shape and compilation before use."},
    {"StressPromotionFailure", &O::stress_promotion_failure, "Fail promotion or evacuation in every Nth young collection."},
    {"StressDeoptimization", &O::stress_deoptimization, "Deoptimise at about one guard in N, though it holds."},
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
