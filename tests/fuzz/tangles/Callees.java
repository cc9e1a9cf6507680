import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.internal.org.objectweb.asm.Type;

/** The static methods that a tangle may call. */
class Callees {
  /** These may give different results on two VMs, in the last digit or by the bits of a NaN. */
  static final String INEXACT = "random|a?(sin|cos|tan).*|exp.*|log.*|pow|cbrt|hypot|copySign|.*Raw.*";
  static final Map<Type, Method[]> BY_RESULT = new HashMap<>();

  static Method[] returning(Type result) {
    return BY_RESULT.computeIfAbsent(result, unused ->
        Stream.of(Helpers.class, Math.class, Integer.class, Long.class, Float.class, Double.class)
            .flatMap(owner -> Stream.of(owner.getMethods()))
            .filter(method -> Type.getReturnType(method).equals(result) && isFit(method))
            .sorted(Comparator.comparing(Method::toString))
            .toArray(Method[]::new));
  }

  static boolean isFit(Method method) {
    return Modifier.isStatic(method.getModifiers()) && !method.getName().matches(INEXACT)
        && List.of(Values.TYPES).containsAll(List.of(Type.getArgumentTypes(method)));
  }
}
