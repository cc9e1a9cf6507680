import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.internal.org.objectweb.asm.Type;

/** The static methods that a tangle may call. */
class Callees {
  /** These may give different results on two VMs, in the last digit or by the bits of a NaN. */
  static final String INEXACT = "random|a?(sin|cos|tan).*|exp.*|log.*|pow|cbrt|hypot|copySign|.*Raw.*";
  static final Map<Type, List<Method>> HELPERS = byResult(Helpers.class);
  static final Map<Type, List<Method>> ALL =
      byResult(Helpers.class, Math.class, Integer.class, Long.class, Float.class, Double.class);

  static Method[] returning(Type result, boolean prefersHelper) {
    return (prefersHelper ? HELPERS : ALL).getOrDefault(result, ALL.get(result))
        .toArray(Method[]::new);
  }

  static Map<Type, List<Method>> byResult(Class<?>... owners) {
    return Stream.of(owners).flatMap(owner -> Stream.of(owner.getMethods()))
        .filter(Callees::isFit).sorted(Comparator.comparing(Method::toString))
        .collect(Collectors.groupingBy(Type::getReturnType));
  }

  static boolean isFit(Method method) {
    return Modifier.isStatic(method.getModifiers()) && !method.getName().matches(INEXACT)
        && List.of(Values.TYPES).containsAll(List.of(Type.getArgumentTypes(method)));
  }
}
