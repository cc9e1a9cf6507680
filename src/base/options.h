// What the user asked for. The flags table (flags.h) gives each field its name, range and help.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/bits.h"

namespace bromo {

enum class ExecutionMode : uint8_t { kMixed, kInterpreted, kCompiled };
enum class Collector : uint8_t { kDefault, kSerial, kParNew, kParallel, kCms, kG1 };

struct AssertionRule {
  std::string name;  // Dotted. Empty for the unnamed package.
  bool is_package;
  bool enabled;
};

struct ModulePatch {
  std::string module;
  std::vector<std::string> paths;
};

struct AgentOption {
  std::string library;  // A name such as "jdwp", or a path.
  std::string options;
  bool is_path = false;
};

struct Options {
  // The launch.
  std::string java_home;
  std::vector<std::string> arguments;  // The VM's own, for RuntimeMXBean.getInputArguments.
  std::vector<std::pair<std::string, std::string>> properties;  // Unique keys; module options too.
  void (*exit_hook)(int32_t) = nullptr;
  bool enable_preview = false;
  bool reduce_signal_usage = false;
  std::vector<std::string> flags_given;  // The names of the -XX flags that the user set.
  bool ignore_unrecognized_options = false;
  bool print_flags_final = false;

  // Agents.
  std::vector<AgentOption> agents;
  // Set when an agent asks, at start-up, for local variables or exception events. Frames then keep
  // every variable that a debugger may show, and compiled code reports each `athrow`.
  bool debuggable = false;

  // The machine. Zero is left to the VM.
  uint64_t active_processor_count = 0;
  uint64_t max_ram = 0;
  bool use_container_support = true;

  // Loading.
  std::vector<std::string> boot_class_path_append;
  std::vector<ModulePatch> module_patches;
  std::vector<std::string> extension_directories;
  bool verify_boot_classes = false;
  bool verify_other_classes = true;
  bool quick_call_sites = true;
  std::vector<AssertionRule> assertion_rules;
  bool enable_assertions = false;
  bool enable_system_assertions = false;

  // Threads and exceptions.
  uint64_t thread_stack_size = 1 * kMB;
  uint64_t max_java_stack_trace_depth = 1024;
  bool show_code_details_in_exception_messages = true;
  bool show_hidden_frames = false;
  bool stack_trace_in_throwable = true;

  // Memory. A size of zero is left to the VM.
  Collector collector = Collector::kDefault;
  uint64_t initial_heap_size = 0;
  uint64_t max_heap_size = 0;
  uint64_t new_size = 0;
  uint64_t max_new_size = 0;
  uint64_t new_ratio = 2;
  uint64_t survivor_ratio = 8;
  uint64_t max_tenuring_threshold = 15;
  uint64_t target_survivor_ratio = 50;
  uint64_t pretenure_size_threshold = 0;
  uint64_t metaspace_size = 0;
  uint64_t max_metaspace_size = 0;
  uint64_t max_direct_memory_size = 0;
  double max_ram_percentage = 25;
  bool disable_explicit_gc = false;
  double initial_ram_percentage = 0;
  uint64_t min_heap_free_ratio = 40;
  uint64_t max_heap_free_ratio = 70;
  uint64_t parallel_gc_threads = 0;
  uint64_t concurrent_gc_threads = 0;
  uint64_t gc_time_ratio = 99;
  bool use_adaptive_size_policy = true;
  uint64_t max_gc_pause_millis = 200;
  uint64_t g1_heap_region_size = 0;
  uint64_t initiating_heap_occupancy_percent = 45;
  uint64_t cms_initiating_occupancy_fraction = 75;
  uint64_t cms_full_gcs_before_compaction = 0;
  bool cms_scavenge_before_remark = false;
  bool cms_class_unloading_enabled = true;
  bool class_unloading = true;
  bool explicit_gc_invokes_concurrent = false;
  uint64_t soft_ref_lru_policy_ms_per_mb = 1000;
  bool use_gc_overhead_limit = true;
  uint64_t gc_time_limit = 98;
  uint64_t gc_heap_free_limit = 2;
  bool always_pre_touch = false;
  bool use_transparent_huge_pages = true;
  bool exit_on_out_of_memory_error = false;
  bool heap_dump_on_out_of_memory_error = false;
  std::string heap_dump_path;
  uint64_t heap_dump_gzip_level = 0;
  bool print_gc = false;  // These three only select -Xlog tags.
  bool print_gc_details = false;
  bool print_tenuring_distribution = false;

  // Compilation.
  ExecutionMode execution_mode = ExecutionMode::kMixed;
  bool background_compilation = true;
  bool use_on_stack_replacement = true;
  bool print_compilation = false;
  bool print_assembly = false;
  uint64_t tiered_stop_at_level = 4;
  uint64_t reserved_code_cache_size = 240 * kMB;
  bool tiered_compilation = true;
  uint64_t compiler_thread_count = 0;
  double compile_threshold_scaling = 1;
  std::string compile_only;
  bool inline_calls = true;
  uint64_t max_inline_size = 35;
  uint64_t freq_inline_size = 325;
  uint64_t max_inline_level = 15;
  uint64_t loop_kernel_threshold = 100'000'000;
  bool do_escape_analysis = true;
  uint64_t use_avx = 3;
  std::string disabled_passes;
  bool print_inlining = false;
  bool print_ir = false;
  bool write_perf_map = false;
  std::vector<std::string> compile_commands;  // Each -XX:CompileCommand, as "exclude,a/B.name".

  // The cache.
  bool use_cache = true;
  bool train_boot_image = false;
  uint64_t max_cache_size = 1 * kGB;

  // Tools.
  bool use_perf_data = true;
  bool disable_attach_mechanism = false;
  bool check_jni_calls = false;

  // Checks on ourselves.
  bool verify_heap = false;
  bool verify_ir = false;
  bool verify_accesses = false;
  bool verify_continuations = false;
  bool stress_continuations = false;
  uint64_t stress_gc_interval = 0;  // Collect at every Nth allocation.
  bool stress_reload = false;       // Save and reload every shape and compilation before use.
  uint64_t stress_promotion_failure = 0;
  uint64_t stress_deoptimization = 0;
  uint64_t stress_seed = 0;
};

// The running VM's options. They are set once, before any other thread starts.
const Options& options();
void set_options(Options value);

}  // namespace bromo
