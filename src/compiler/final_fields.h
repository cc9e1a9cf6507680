// Which fields the compiler may take for constants, and which of those it may save.
#pragma once

namespace bromo {

struct Field;

// Before class version 53, any method of a class may write its final fields. This says if one does.
bool is_written_late(const Field& field);
// Whether an instance field keeps the value that its constructor gave it, even under reflection.
bool is_truly_final(const Field& field);
bool is_call_site_target(const Field& field);
// System.setIn, setOut and setErr write to final fields (JLS 17.5.4).
bool is_standard_stream(const Field& field);

// Whether the field may hold the program's data, rather than what follows from its classes, such as
// an offset or an ordinal.
bool may_be_private(const Field& field, bool is_object_private);

}  // namespace bromo
