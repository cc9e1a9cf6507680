#include "model/method.h"

#include "classfile/descriptor.h"
#include "classfile/versions.h"
#include "model/class.h"
#include "model/method_data.h"

namespace bromo {

Method::Method(Class& holder_class, const MethodShape& method_shape)
    : code(method_shape.code.empty() ? nullptr : method_shape.code.data()),
      shape(&method_shape),
      holder(&holder_class),
      argument_slots(method_shape.argument_slots),
      max_locals(method_shape.max_locals),
      max_stack(method_shape.max_stack),
      flags(method_shape.flags),
      annotations(holder_class.is_trusted ? method_shape.annotations : 0),
      result_slots(static_cast<uint8_t>(slot_count(method_shape.return_type))),
      return_type(method_shape.return_type),
      may_write_finals(name().starts_with('<') ||
                       holder_class.shape->major_version < kVersionJava9) {}

std::string Method::source_name() const {
  return source_method_name(holder->name, name(), descriptor());
}

MethodData& Method::data() {
  MethodData* existing = lazy_data.load(std::memory_order_acquire);
  if (existing != nullptr) return *existing;
  auto fresh = std::make_unique<MethodData>();
  return lazy_data.compare_exchange_strong(existing, fresh.get()) ? *fresh.release() : *existing;
}

const ReferenceMaps& MethodData::reference_maps(const Method& method) {
  std::call_once(reference_maps_once, [&] {
    lazy_reference_maps = std::make_unique<ReferenceMaps>(*method.holder->shape, *method.shape);
  });
  return *lazy_reference_maps;
}

}  // namespace bromo
