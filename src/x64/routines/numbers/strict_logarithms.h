// StrictMath's logarithms and their inverses, with the results of fdlibm: see strict_math.cc.
#pragma once

namespace bromo::routines {

double strict_log(double x);
double strict_log10(double x);
double strict_expm1(double x);
double strict_tanh(double x);

}  // namespace bromo::routines
