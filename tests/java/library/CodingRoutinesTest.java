// releases: 17 21 25
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import support.Check;

/**
 * Runs each checksum, digest, cipher and encoding over inputs of many lengths. The expected hashes
 * of the outputs are those that the host's VM gives.
 */
public class CodingRoutinesTest {
  public static void main(String[] args) throws Exception {
    check(0xd8576583, input -> checksum(new CRC32(), input));
    check(0xf93551d7, input -> checksum(new CRC32C(), input));
    check(0x5a739181, input -> checksum(new Adler32(), input));
    check(0xd8ecc6f4, input -> digest("MD5", input));
    check(0xc5f203da, input -> digest("SHA-1", input));
    check(0x2c848625, input -> digest("SHA-224", input));
    check(0x99decdf3, input -> digest("SHA-256", input));
    check(0x7406d878, input -> digest("SHA-512", input));
    check(0xefdac4e5, input -> digest("SHA3-256", input));
    check(0xee95b8b2, input -> base64(Base64.getEncoder(), Base64.getDecoder(), input));
    check(0x76712906, input -> base64(Base64.getUrlEncoder(), Base64.getUrlDecoder(), input));
    check(0x18cc8c0d, input -> base64(Base64.getMimeEncoder(), Base64.getMimeDecoder(), input));

    byte[] nearOverflow = new byte[16];
    Arrays.fill(nearOverflow, 5, 16, (byte) -1);
    nearOverflow[15] = -5;
    IvParameterSpec start = new IvParameterSpec(nearOverflow);
    IvParameterSpec zeros = new IvParameterSpec(new byte[8]);
    GCMParameterSpec nonce = new GCMParameterSpec(128, new byte[12]);
    check(0x72a65dba, input -> cipher("AES/ECB/PKCS5Padding", 24, null, input));
    check(0xf922a916, input -> cipher("AES/CBC/PKCS5Padding", 16, start, input));
    check(0x30683904, input -> cipher("AES/CTR/NoPadding", 32, start, input));
    check(0x078d24e5, input -> cipher("AES/GCM/NoPadding", 16, nonce, input));
    check(0xf98a1d23, input -> chaChaPoly(input));
    check(0x7fa670c3, input -> chaChaPoly(encryptingToOnes(input.length)));
    check(0x91bd2b2b, input -> cipher("DES/CBC/PKCS5Padding", 8, zeros, input));
  }

  static void check(int expected, UnaryOperator<byte[]> function) {
    Random random = new Random(1);
    int hash = 0;
    for (int length = 1; length < 6000; length += 1 + length / 2) {
      byte[] input = new byte[length];
      random.nextBytes(input);
      hash = 31 * hash + Arrays.hashCode(function.apply(input));
    }
    Check.equal(expected, hash);
  }

  static byte[] checksum(Checksum sum, byte[] input) {
    sum.update(input[0]);
    sum.update(input, 1, input.length - 1);
    sum.update(ByteBuffer.allocateDirect(input.length).put(input).position(1));
    return ByteBuffer.allocate(8).putLong(sum.getValue()).array();
  }

  static byte[] digest(String algorithm, byte[] input) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      digest.update(input[0]);
      return digest.digest(input);
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
  }

  static byte[] base64(Base64.Encoder encoder, Base64.Decoder decoder, byte[] input) {
    byte[] encoded = encoder.encode(input);
    Check.that(Arrays.equals(input, decoder.decode(encoded)), "decoding undoes encoding");
    return encoded;
  }

  /** The text goes in three pieces, so that both algorithms carry part of a block over. */
  static byte[] chaChaPoly(byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
      SecretKeySpec key = new SecretKeySpec(Arrays.copyOf(input, 32), "ChaCha20");
      cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[12]));
      cipher.updateAAD(input, 0, input.length % 23);
      byte[] output = new byte[cipher.getOutputSize(input.length)];
      int first = input.length / 7;
      int second = input.length / 2;
      cipher.update(input, 0, first, output);
      cipher.update(input, first, second - first, output, first);
      cipher.doFinal(input, second, input.length - second, output, second);
      return output;
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
  }

  /** Poly1305 reads the cipher text, and all ones there make the most carries. */
  static byte[] encryptingToOnes(int length) {
    byte[] text = Arrays.copyOf(chaChaPoly(new byte[length]), length);
    for (int i = 0; i < length; i++) text[i] = i < 32 ? 0 : (byte) ~text[i]; // The key stays.
    return text;
  }

  static byte[] cipher(String name, int keySize, AlgorithmParameterSpec spec, byte[] input) {
    try {
      SecretKeySpec key = new SecretKeySpec(Arrays.copyOf(input, keySize), name.substring(0, 3));
      Cipher cipher = Cipher.getInstance(name);
      cipher.init(Cipher.ENCRYPT_MODE, key, spec);
      byte[] output = new byte[cipher.getOutputSize(input.length)];
      int split = input.length / 3;
      int written = cipher.update(input, 0, split, output);
      cipher.doFinal(input, split, input.length - split, output, written);
      cipher.init(Cipher.DECRYPT_MODE, key, spec);
      Check.that(Arrays.equals(input, cipher.doFinal(output)), "decryption undoes encryption");
      return output;
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
  }
}
