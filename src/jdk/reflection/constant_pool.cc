// jdk.internal.reflect.ConstantPool, through which the library parses annotations. Its field
// `constantPoolOop`, which every function here is given as `pool`, is the class's mirror.
#include <algorithm>

#include "classfile/big_endian.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/members.h"
#include "jdk/reflection/values.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "model/versions.h"
#include "objects/exceptions.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constinit BootClass pool_class{"jdk/internal/reflect/ConstantPool"};
constinit JavaField<> pool_mirror{"jdk/internal/reflect/ConstantPool", "constantPoolOop"};

using Tags = std::span<const CpTag>;
constexpr CpTag kMethodTags[] = {CpTag::kMethodref, CpTag::kInterfaceMethodref};
constexpr CpTag kMemberTags[] = {CpTag::kFieldref, CpTag::kMethodref, CpTag::kInterfaceMethodref};
constexpr CpTag kTagsWithNameAndType[] = {CpTag::kFieldref, CpTag::kMethodref,
                                          CpTag::kInterfaceMethodref, CpTag::kInvokeDynamic};

enum class Loading : uint8_t { kAllowed, kNone };

Result<Handle<>> new_pool(Thread& thread, Class& cls) {
  if (cls.shape == nullptr) return Handle<>();
  Handle<> pool = BROMO_TRY(pool_class.allocate(thread));
  pool_mirror.set(pool, mirror_of(cls));
  return pool;
}

// One entry, whose index and tag each question checks.
class Entry {
 public:
  Entry(Thread& thread, jclass pool, jint index)
      : thread_(thread),
        cls_(latest_version(to_class(pool))),
        shape_(*cls_.shape),
        number_(index) {}

  Result<CpTag> tag() const {
    if (number_ < 1 || static_cast<size_t>(number_) >= shape_.constant_count()) {
      return raise(thread_, Throwable::kIllegalArgument, "Constant pool index out of bounds");
    }
    return shape_.tag_at(index());
  }

  template <typename T>
  T number(CpTag expected) const {
    return expect(expected).ok() ? from_bits<T>(shape_.number_at(index())) : T{};
  }

  Result<Handle<>> string() const {
    BROMO_TRY(expect(CpTag::kString));
    return intern_string(thread_, shape_.text_at(index()));
  }

  Result<Handle<>> utf8() const {
    BROMO_TRY(expect(CpTag::kUtf8));
    return new_string(thread_, shape_.utf8_at(index()));
  }

  Result<Class*> named_class(Loading loading) const {
    BROMO_TRY(expect(CpTag::kClass));
    return class_at(index(), loading);
  }

  Result<Handle<>> method(Loading loading) const {
    BROMO_TRY(expect(kMethodTags));
    MemberReference member = shape_.member_at(index());
    Class* holder = BROMO_TRY(class_at(member.class_index, loading));
    if (holder == nullptr) return Handle<>();
    auto resolve = holder->is_interface() ? resolve_interface_method : resolve_method;
    Method* method = BROMO_TRY(resolve(thread_, nullptr, *holder, member.name, member.descriptor));
    return reflect_method(thread_, *method);
  }

  Result<Handle<>> field(Loading loading) const {
    BROMO_TRY(expect(CpTag::kFieldref));
    MemberReference member = shape_.member_at(index());
    Class* holder = BROMO_TRY(class_at(member.class_index, loading));
    if (holder == nullptr) return Handle<>();
    Field* field =
        BROMO_TRY(resolve_field(thread_, nullptr, *holder, member.name, member.descriptor));
    return reflect_field(thread_, *field);
  }

  Result<Handle<Array>> member_texts() const {
    BROMO_TRY(expect(kMemberTags));
    MemberReference member = shape_.member_at(index());
    return new_string_array(
        thread_, {shape_.class_name_at(member.class_index), member.name, member.descriptor});
  }

  Result<Handle<Array>> name_and_type_texts() const {
    BROMO_TRY(expect(CpTag::kNameAndType));
    NameAndType entry = shape_.name_and_type_at(index());
    return new_string_array(thread_, {entry.name, entry.descriptor});
  }

  Result<int32_t> class_index() const {
    BROMO_TRY(expect(kMemberTags));
    return to_number(shape_.member_at(index()).class_index);
  }

  Result<int32_t> name_and_type_index() const {
    BROMO_TRY(expect(kTagsWithNameAndType));
    constexpr size_t kAfterTagAndFirstIndex = 3;
    return read_u2(&shape_.bytes[shape_.constant_offsets[number_] + kAfterTagAndFirstIndex]);
  }

 private:
  CpIndex index() const { return static_cast<CpIndex>(number_); }

  Result<void> expect(Tags expected) const {
    CpTag actual = BROMO_TRY(tag());
    if (std::find(expected.begin(), expected.end(), actual) != expected.end()) return {};
    return raise(thread_, Throwable::kIllegalArgument, "Wrong type at constant pool index");
  }
  Result<void> expect(CpTag expected) const { return expect(Tags(&expected, 1)); }

  Result<Class*> class_at(CpIndex index, Loading loading) const {
    if (loading == Loading::kAllowed) return resolve_class(thread_, cls_, index);
    return find_loaded_class(*cls_.loader, shape_.class_name_at(index));
  }

  Thread& thread_;
  Class& cls_;
  const ClassShape& shape_;
  int32_t number_;
};

}  // namespace

BROMO_EXPORT jobject JVM_GetClassConstantPool(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(new_pool(vm.thread, to_class(cls)));
}

BROMO_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv* env, jobject self, jclass pool) {
  VmEntry vm(env);
  return static_cast<jint>(latest_version(to_class(pool)).shape->constant_count());
}

BROMO_EXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv* env, jobject self, jclass pool, jint index) {
  VmEntry vm(env);
  return static_cast<jbyte>(Entry(vm.thread, pool, index).tag().value_or(CpTag::kUnusable));
}

BROMO_EXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv* env, jobject self, jclass pool, jint index) {
  VmEntry vm(env);
  return Entry(vm.thread, pool, index).number<jint>(CpTag::kInteger);
}

BROMO_EXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv* env, jobject self, jclass pool, jint index) {
  VmEntry vm(env);
  return Entry(vm.thread, pool, index).number<jlong>(CpTag::kLong);
}

BROMO_EXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv* env, jobject self, jclass pool, jint index) {
  VmEntry vm(env);
  return Entry(vm.thread, pool, index).number<jfloat>(CpTag::kFloat);
}

BROMO_EXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv* env, jobject self, jclass pool,
                                                 jint index) {
  VmEntry vm(env);
  return Entry(vm.thread, pool, index).number<jdouble>(CpTag::kDouble);
}

BROMO_EXPORT jobject JVM_ConstantPoolGetStringAt(JNIEnv* env, jobject self, jclass pool,
                                                 jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).string());
}

BROMO_EXPORT jobject JVM_ConstantPoolGetUTF8At(JNIEnv* env, jobject self, jclass pool, jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).utf8());
}

BROMO_EXPORT jobject JVM_ConstantPoolGetClassAt(JNIEnv* env, jobject self, jclass pool,
                                                jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).named_class(Loading::kAllowed));
}

BROMO_EXPORT jobject JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv* env, jobject self, jclass pool,
                                                        jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).named_class(Loading::kNone));
}

BROMO_EXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv* env, jobject self, jclass pool,
                                                 jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).method(Loading::kAllowed));
}

BROMO_EXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv* env, jobject self, jclass pool,
                                                         jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).method(Loading::kNone));
}

BROMO_EXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv* env, jobject self, jclass pool,
                                                jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).field(Loading::kAllowed));
}

BROMO_EXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv* env, jobject self, jclass pool,
                                                        jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).field(Loading::kNone));
}

BROMO_EXPORT jobject JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv* env, jobject self, jclass pool,
                                                        jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).member_texts());
}

BROMO_EXPORT jobject JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv* env, jobject self, jclass pool,
                                                             jint index) {
  VmEntry vm(env);
  return vm.local(Entry(vm.thread, pool, index).name_and_type_texts());
}

BROMO_EXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv* env, jobject self, jclass pool,
                                                     jint index) {
  VmEntry vm(env);
  return Entry(vm.thread, pool, index).class_index().value_or(0);
}

BROMO_EXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv* env, jobject self, jclass pool,
                                                           jint index) {
  VmEntry vm(env);
  return Entry(vm.thread, pool, index).name_and_type_index().value_or(0);
}

}  // namespace bromo
