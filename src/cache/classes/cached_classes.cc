// A shape is stored as it is, and used where it is mapped.
//
// The verifier's verdict depends only on a class's bytes and on the answers to its questions about
// other classes. So an acceptance is stored as those questions and answers, and holds again if
// asking the same questions, which loads the same classes, gives the same answers.
#include "cache/classes/cached_classes.h"

#include <mutex>
#include <set>
#include <unordered_set>

#include "cache/record_bytes.h"
#include "cache/store.h"
#include "loading/building/definition.h"

namespace bromo::cache {
namespace {

// A program that has dropped this many classes makes them as it goes. Saving them all would cost
// memory without end, and gain the next run little.
constexpr uint64_t kMostUnloadedClasses = 4096;

bool is_saving() { return is_writable() && loading_counts().unloaded < kMostUnloadedClasses; }

// A run does not find its own records, and may define the same bytes in any number of loaders.
void put_once(RecordKind kind, Digest key, std::span<const uint8_t> bytes) {
  static std::mutex mutex;
  static std::unordered_set<uint64_t> saved;
  if (!is_saving()) return;
  std::scoped_lock lock(mutex);
  if (saved.insert(key.low + to_number(kind)).second) put(kind, key, bytes);
}

const ClassShape* find_shape(Digest key) {
  return reinterpret_cast<const ClassShape*>(find(RecordKind::kShape, key).data());
}

void save_shape(Digest key, const ClassShape& shape) {
  put_once(RecordKind::kShape, key, {reinterpret_cast<const uint8_t*>(&shape), shape.size});
}

struct Question {
  enum class Kind : uint8_t { kIsInterface, kIsSubclass, kIsProtectedField, kIsProtectedMethod };

  Result<bool> ask(ClassHierarchy& hierarchy) const {
    if (kind == Kind::kIsInterface) return hierarchy.is_interface(class_name);
    if (kind == Kind::kIsSubclass) return hierarchy.is_subclass(class_name, other_name);
    return hierarchy.is_foreign_protected(class_name, other_name, descriptor,
                                          kind == Kind::kIsProtectedMethod);
  }

  Kind kind;
  std::string_view class_name, other_name, descriptor;
};

class RecordingHierarchy : public ClassHierarchy {
 public:
  explicit RecordingHierarchy(ClassHierarchy& real) : real_(real) {}

  bool is_hidden() const override { return real_.is_hidden(); }
  Result<bool> is_interface(std::string_view name) override {
    return record({Question::Kind::kIsInterface, name});
  }
  Result<bool> is_subclass(std::string_view name, std::string_view super_name) override {
    return record({Question::Kind::kIsSubclass, name, super_name});
  }
  Result<bool> is_foreign_protected(std::string_view class_name, std::string_view name,
                                    std::string_view descriptor, bool is_method) override {
    auto kind = is_method ? Question::Kind::kIsProtectedMethod : Question::Kind::kIsProtectedField;
    return record({kind, class_name, name, descriptor});
  }

  std::span<const uint8_t> finish() {
    writer_.write(false);
    return writer_.bytes();
  }

 private:
  Result<bool> record(const Question& question) {
    bool answer = BROMO_TRY(question.ask(real_));
    Digest digest = combine(question.kind, digest_of(question.class_name),
                            digest_of(question.other_name), digest_of(question.descriptor));
    if (asked_.insert(digest).second) {
      writer_.write(true);  // Another question follows.
      writer_.write(question.kind);
      for (auto text : {question.class_name, question.other_name, question.descriptor}) {
        writer_.write_text(text);
      }
      writer_.write(answer);
    }
    return answer;
  }

  ClassHierarchy& real_;
  std::set<Digest> asked_;
  RecordWriter writer_;
};

Result<bool> answers_still_hold(std::span<const uint8_t> record, ClassHierarchy& hierarchy) {
  RecordReader reader(record);
  while (reader.read<bool>()) {
    Question question{reader.read<Question::Kind>(), reader.read_text(), reader.read_text(),
                      reader.read_text()};
    if (BROMO_TRY(question.ask(hierarchy)) != reader.read<bool>()) return false;
  }
  return true;
}

Result<Verdict> verify(const ClassShape& shape, ClassHierarchy& hierarchy) {
  Digest key = combine(shape.digest, hierarchy.is_hidden());
  std::vector<uint8_t> record = read(RecordKind::kVerification, key);
  if (!record.empty() && BROMO_TRY(answers_still_hold(record, hierarchy))) return Verdict{};
  if (!is_saving()) return verify_class(shape, hierarchy);
  RecordingHierarchy recorder(hierarchy);
  Verdict verdict = BROMO_TRY(verify_class(shape, recorder));
  if (verdict.kind == Verdict::Kind::kAccepted) {
    put_once(RecordKind::kVerification, key, recorder.finish());
  }
  return verdict;
}

}  // namespace

ClassCache stored_classes() { return {find_shape, save_shape, verify}; }

}  // namespace bromo::cache
