import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.security.AccessControlContext;
import java.security.AccessControlException;
import java.security.AccessController;
import java.security.Permission;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import support.Check;

/** The library's questions about who is calling. */
@SuppressWarnings("removal")
public class CallerTest {
  // The application loader grants this to the classes that it defines.
  static final Permission GRANTED = new RuntimePermission("exitVM");

  public static void main(String[] args) throws Throwable {
    callerIsFoundPastReflection();
    callerIsTheSameOnceInlined();
    classContextListsTheCallers();
    stackDecidesPermissions();
    privilegedContextIsReadFromItsFrame();
  }

  static void callerIsFoundPastReflection() throws Throwable {
    Method lookup = MethodHandles.class.getMethod("lookup");
    // The library switches to a generated accessor along the way.
    for (int i = 0; i < 40; i++) {
      Check.same(CallerTest.class, ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass());
    }
    Object found =
        MethodHandles.lookup()
            .findStatic(Class.class, "forName", methodType(Class.class, String.class))
            .invoke("CallerTest");
    Check.same(CallerTest.class, found);
  }

  static class Other {
    static Class<?> direct() {
      return MethodHandles.lookup().lookupClass();
    }

    static Class<?> reflective(Method lookup) throws Exception {
      return ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass();
    }
  }

  static void callerIsTheSameOnceInlined() throws Exception {
    Method lookup = MethodHandles.class.getMethod("lookup");
    for (int i = 0; i < 30_000; i++) {
      Check.same(Other.class, Other.direct());
      Check.same(Other.class, Other.reflective(lookup));
    }
  }

  static class Inspector extends SecurityManager {
    Class<?>[] context() {
      return getClassContext();
    }
  }

  static void classContextListsTheCallers() {
    Check.equal(
        new Class<?>[] {Inspector.class, CallerTest.class, CallerTest.class},
        new Inspector().context());
  }

  static void stackDecidesPermissions() {
    AccessController.checkPermission(GRANTED);
    Check.thrown(
        AccessControlException.class,
        () -> AccessController.checkPermission(new RuntimePermission("other")));
  }

  static void privilegedContextIsReadFromItsFrame() {
    ProtectionDomain powerless = new ProtectionDomain(null, new Permissions());
    AccessControlContext restricted = new AccessControlContext(new ProtectionDomain[] {powerless});
    PrivilegedAction<AccessControlContext> capture = AccessController::getContext;
    for (int i = 0; i <= 5_000; i++) {
      AccessControlContext plain = AccessController.doPrivileged(capture);
      AccessControlContext limited = AccessController.doPrivileged(capture, restricted);
      if (i % 500 != 0) continue;
      plain.checkPermission(GRANTED);
      Check.thrown(AccessControlException.class, () -> limited.checkPermission(GRANTED));
    }
  }
}
