import jdk.internal.access.SharedSecrets;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.reflect.ConstantPool;
import support.Check;
import support.Classes;

/** The view of a constant pool that the library's annotation parser uses. */
public class ConstantPoolTest {
  public static void main(String[] args) throws Exception {
    ClassWriter writer = Classes.begin("Pooled", "java/lang/Object");
    int number = writer.newConst(1L << 40);
    int text = writer.newConst("text");
    int missing = writer.newClass("Missing");
    int method = writer.newMethod("java/lang/String", "length", "()I", false);
    int field = writer.newField("java/lang/Integer", "MAX_VALUE", "I");
    Class<?> pooled = Class.forName("Pooled", true, new Classes().add(writer));
    ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(pooled);

    Check.equal(1L << 40, pool.getLongAt(number));
    Check.same(ConstantPool.Tag.INVALID, pool.getTagAt(number + 1));
    Check.same("text", pool.getStringAt(text));
    Check.same(null, pool.getClassAtIfLoaded(missing));
    Check.equal(String.class.getMethod("length"), pool.getMethodAt(method));
    Check.equal(Integer.class.getField("MAX_VALUE"), pool.getFieldAt(field));
    Check.same(String.class, pool.getClassAt(pool.getClassRefIndexAt(method)));
    Check.equal(
        new String[] {"length", "()I"},
        pool.getNameAndTypeRefInfoAt(pool.getNameAndTypeRefIndexAt(method)));
    Check.equal("java/lang/Integer", pool.getMemberRefInfoAt(field)[0]);

    for (int index : new int[] {-1, 0, pool.getSize(), text}) {
      Check.thrown(IllegalArgumentException.class, () -> pool.getIntAt(index));
    }
  }
}
