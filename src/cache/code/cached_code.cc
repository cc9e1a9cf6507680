// A compilation is a record whose key is its own hash (code_record.h). Each method has one more
// record, which lists those keys (versions.h). That one's key includes the processor and the flags,
// so code for other settings is never seen.
#include "cache/code/cached_code.h"

#include <mutex>
#include <unordered_set>

#include "base/launch/flags.h"
#include "base/log.h"
#include "base/text.h"
#include "base/uptime.h"
#include "cache/code/saved_profiles.h"
#include "cache/code/symbols.h"
#include "cache/code/versions.h"
#include "cache/store.h"
#include "compiler/code_memory.h"
#include "compiler/tiering/compilation.h"
#include "gc/barrier.h"
#include "model/method_data.h"
#include "runtime/compiled/compilation_log.h"
#include "x64/backend/backend.h"
#include "x64/backend/cpu.h"

namespace bromo::cache {
namespace {

// A process that is killed loses only what it compiled since it last published. Each publication
// makes a file, so they grow ever rarer.
constexpr int64_t kFirstPublicationNanos = 4 * kNanosPerSecond;
constexpr int64_t kPublicationGrowth = 3;

// All that shapes code, but for the classes and the facts.
Digest code_flavour() {
  const Options& given = options();
  Digest flavour = combine(
      cpu::features(), given.debuggable, has_snapshot_barrier(), given.execution_mode,
      given.tiered_compilation, given.tiered_stop_at_level, given.use_on_stack_replacement,
      given.inline_calls, given.max_inline_size, given.freq_inline_size, given.max_inline_level,
      given.do_escape_analysis, given.loop_kernel_threshold, given.stress_deoptimization,
      given.verify_accesses, digest_of(given.disabled_passes), digest_of(given.compile_only));
  for (const std::string& command : given.compile_commands) {
    flavour = combine(flavour, digest_of(command));
  }
  return flavour;
}

Digest key_of(const Field& field) {
  return member_key(*field.holder, &field - field.holder->fields.data());
}

class CachedCode final : public CodeMemory {
 public:
  bool is_recording() const override { return is_writable(); }

  void remember(Thread& thread, const CompiledCode& code) override {
    Method& method = *code.identity.method;
    // What suits the training program would be a poor guess for any other.
    if (code.identity.tier == Tier::kOptimized && is_training_image()) return;
    if (code.identity.tier == Tier::kOptimized) save_profiles(code);
    std::optional<RecordWriter> record =
        has_lasting_name(method) ? encode_code(code) : std::nullopt;
    if (!record) return note(method, "Not saved", "it refers to something of this run alone");
    Digest key = digest_of(record->bytes());
    Digest list_key = list_key_of(method);
    RecordWriter list = Versions::of(method, list_key).add(key, code.identity);
    SafeScope safe(thread);
    put(RecordKind::kCode, key, record->bytes());
    put(RecordKind::kCodeIndex, list_key, list.bytes());
    publish_if_due();
  }

  bool reload(Thread& thread, CompiledCode& code, Facts& facts) override {
    std::optional<RecordWriter> record = encode_code(code);
    CompiledCode copy{code.identity};
    if (!record || decode_code(thread, record->bytes(), facts, copy)) return false;
    code = std::move(copy);
    return true;
  }

  bool has_code_for(const Method& method) const override {
    return has_lasting_name(method) && may_contain(RecordKind::kCodeIndex, list_key_of(method));
  }

  Recall recall(Thread& thread, Method& method,
                FunctionRef<bool(const CodeIdentity&)> is_wanted) override {
    if (!has_lasting_name(method)) return Recall::kNothing;
    Versions& versions = Versions::of(method, list_key_of(method));
    Versions::Offer offer = versions.offer(is_wanted);
    for (const Versions::Candidate& candidate : offer.candidates) {
      if (try_to_install(thread, versions, candidate)) return Recall::kInstalled;
    }
    return offer.is_worth_asking_again ? Recall::kNotYet : Recall::kNothing;
  }

  void restore_profile(Method& method) override {
    if (!method.data().compilation.has_earlier_profile.exchange(true)) add_saved_profile(method);
  }

  bool is_known_to_vary(const Field& field) override {
    std::lock_guard lock(varying_mutex_);
    return varying_.contains(key_of(field)) ||
           may_contain(RecordKind::kVaryingField, key_of(field));
  }

 private:
  Digest list_key_of(const Method& method) const {
    return combine(flavour_.low, method.holder->identity, index_of(method));
  }

  static void note(const Method& method, std::string_view what, std::string_view why) {
    if (!is_logged(LogTag::kCache, LogLevel::kDebug)) return;
    log<LogLevel::kDebug>(LogTag::kCache, "{} {}: {}", what, qualified_name(method), why);
  }

  void publish_if_due() {
    int64_t now = uptime_nanos();
    if (now <= next_publication_) return;
    next_publication_ = kPublicationGrowth * now;
    publish();
  }

  void save_profiles(const CompiledCode& code) {
    restore_profile(*code.identity.method);
    save_profile(*code.identity.method);
    for (const Fact& fact : code.facts) {
      if (fact.kind != Fact::Kind::kInlined) continue;
      restore_profile(*fact.method);
      bool was_saved = fact.method->data().compilation.is_profile_saved.exchange(true);
      if (!was_saved) save_profile(*fact.method);
    }
  }

  bool try_to_install(Thread& thread, Versions& versions, const Versions::Candidate& candidate) {
    std::vector<uint8_t> record = read(RecordKind::kCode, candidate.key);
    if (record.empty() || !prepare_backend()) {
      versions.take(candidate.key);
      return false;
    }
    HandleScope handles(thread);
    Facts facts(thread);
    CompiledCode code{candidate.identity};
    const Method& method = *code.identity.method;
    if (std::optional<Obstacle> obstacle = decode_code(thread, record, facts, code)) {
      note(method, "Postponed", obstacle->reason);
      versions.note_obstacle(candidate.key, *obstacle);
      if (obstacle->changed_field == nullptr) return false;
      note_varying(*obstacle->changed_field);
      versions.take(candidate.key);
      return false;
    }
    if (!versions.take(candidate.key) || !install_recalled(std::move(code), facts)) return false;
    note(method, "Used", candidate.identity.tier == Tier::kQuick ? "quick code" : "optimised code");
    return true;
  }

  void note_varying(const Field& field) {
    if (is_known_to_vary(field)) return;
    log(LogTag::kCache, "{}.{} varies between runs, and is no longer folded",
        field.holder->external_name(), field.name());
    put(RecordKind::kVaryingField, key_of(field), {});
    std::lock_guard lock(varying_mutex_);
    varying_.insert(key_of(field));
  }

  const Digest flavour_ = code_flavour();
  std::atomic<int64_t> next_publication_ = kFirstPublicationNanos;
  std::mutex varying_mutex_;
  std::unordered_set<Digest, DigestHash> varying_;  // Those found in this run.
};

}  // namespace

void remember_code() {
  if (is_enabled()) code_memory = new CachedCode();
}

}  // namespace bromo::cache
