// flags: -Djava.security.manager=allow
import java.security.Permission;
import java.security.Security;
import support.Check;

/** What the VM asks a security manager as classes name each other. */
@SuppressWarnings("removal")
public class PackageAccessTest {
  static class Manager extends SecurityManager {
    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkPackageAccess(String name) {
      if (name.equals("java.util.zip") && isAskedByTheVm()) throw new SecurityException(name);
    }

    boolean isAskedByTheVm() {
      return getClassContext()[2].getEnclosingClass() == ClassLoader.class;
    }
  }

  static class Subclass extends java.util.zip.CRC32 {}

  abstract static class Implementation implements java.util.zip.Checksum {}

  static class Latecomer {
    static Object use() {
      return new java.util.zip.CRC32C();
    }
  }

  static class Unverifiable {
    static Exception widen(java.util.zip.ZipException exception) {
      return exception;
    }
  }

  public static void main(String[] args) {
    Class<?> givenEarlier = java.util.zip.CRC32C.class;
    System.setSecurityManager(new Manager());
    Check.same(givenEarlier, Latecomer.use().getClass());
    Check.thrown(SecurityException.class, () -> new Unverifiable());
    Check.thrown(SecurityException.class, () -> new java.util.zip.Adler32());
    Check.thrown(SecurityException.class, () -> Class.forName("PackageAccessTest$Subclass"));
    Check.thrown(SecurityException.class, () -> Class.forName("PackageAccessTest$Implementation"));
    restrictedPackageMayUseItself();
  }

  /** The default policy does not let this provider's module into its own package. */
  static void restrictedPackageMayUseItself() {
    System.setSecurityManager(new SecurityManager());
    Check.that(Security.getProvider("SunPCSC") != null, "the provider loads");
  }
}
