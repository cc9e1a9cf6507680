// releases: 17 21 25
// modes: default
import java.nio.file.Files;
import java.nio.file.Path;
import support.Child;

/** The incubating Vector API agrees with scalar code, before and after it is compiled. */
public class VectorApiTest {
  static final String PROGRAM =
      """
      import java.util.Random;
      import jdk.incubator.vector.*;

      public class Vectors {
        public static void main(String[] args) {
          Random random = new Random(1);
          for (int round = 0; round < 600; round++) {
            int[] ints = random.ints(37, -1000, 1000).toArray();
            check(IntVector.SPECIES_PREFERRED, ints);
            check(IntVector.SPECIES_512, ints);
            double[] reals = random.doubles(4).toArray();
            DoubleVector vector = DoubleVector.fromArray(DoubleVector.SPECIES_256, reals, 0);
            double[] results = vector.fma(vector, vector).lanewise(VectorOperators.EXP).toArray();
            for (int i = 0; i < 4; i++) {
              require(Math.abs(results[i] - Math.exp(Math.fma(reals[i], reals[i], reals[i]))) < 1e-14);
            }
          }
          System.out.println("all agree");
        }

        static void check(VectorSpecies<Integer> species, int[] ints) {
          long expected = 0;
          for (int each : ints) expected += each > 0 ? each * each : 0;
          long sum = 0;
          for (int i = 0; i < ints.length; i += species.length()) {
            IntVector vector = IntVector.fromArray(species, ints, i, species.indexInRange(i, ints.length));
            IntVector reversed = vector.rearrange(VectorShuffle.fromOp(species, lane -> species.length() - 1 - lane));
            sum += reversed.mul(reversed).reduceLanes(VectorOperators.ADD, reversed.compare(VectorOperators.GT, 0));
            require(vector.reinterpretAsBytes().lane(0) == (byte) ints[i]);
            require(vector.convert(VectorOperators.I2F, 0).toDoubleArray()[0] == ints[i]);
          }
          require(sum == expected);
        }

        static void require(boolean holds) {
          if (!holds) throw new AssertionError();
        }
      }
      """;

  public static void main(String[] args) throws Exception {
    Files.writeString(Path.of("Vectors.java"), PROGRAM);
    Child.java("--add-modules=jdk.incubator.vector", "Vectors.java").expect(0, "all agree");
  }
}
