import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Base64;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests, checksums, ciphers and signatures. */
public class Cryptography {
  private final byte[] message = Data.bytes(16_384);
  private final SecretKeySpec key = new SecretKeySpec(Data.bytes(32), "AES");
  private final IvParameterSpec iv = new IvParameterSpec(Data.bytes(16));
  private KeyPair rsaKeys;
  private KeyPair ellipticKeys;

  private long digest(String algorithm) throws GeneralSecurityException {
    return Data.sample(MessageDigest.getInstance(algorithm).digest(message));
  }

  public long md5() throws Exception {
    return digest("MD5");
  }

  public long sha1() throws Exception {
    return digest("SHA-1");
  }

  public long sha256() throws Exception {
    return digest("SHA-256");
  }

  public long sha512() throws Exception {
    return digest("SHA-512");
  }

  public long sha3() throws Exception {
    return digest("SHA3-256");
  }

  public long hmacChain() throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(key);
    byte[] link = new byte[32];
    for (int i = 0; i < 100; i++) link = mac.doFinal(link);
    return Data.sample(link);
  }

  public long checksums() {
    long sum = 0;
    for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
      checksum.update(message);
      sum += checksum.getValue();
    }
    return sum;
  }

  public long base64() {
    return Data.sample(Base64.getDecoder().decode(Base64.getEncoder().encode(message)));
  }

  private long thereAndBack(String transformation, AlgorithmParameterSpec parameters)
      throws GeneralSecurityException {
    byte[] text = message;
    for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
      Cipher cipher = Cipher.getInstance(transformation);
      cipher.init(mode, key, parameters);
      text = cipher.doFinal(text);
    }
    return Data.sample(text);
  }

  public long aesEcb() throws Exception {
    return thereAndBack("AES/ECB/NoPadding", null);
  }

  public long aesCbc() throws Exception {
    return thereAndBack("AES/CBC/PKCS5Padding", iv);
  }

  public long aesCtr() throws Exception {
    return thereAndBack("AES/CTR/NoPadding", iv);
  }

  public long aesGcm() throws Exception {
    return thereAndBack("AES/GCM/NoPadding", new GCMParameterSpec(128, message, 0, 12));
  }

  public long chaChaPoly() throws Exception {
    return thereAndBack("ChaCha20-Poly1305", new IvParameterSpec(message, 0, 12));
  }

  private static KeyPair newKeys(String algorithm, int bits) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(bits);
    return generator.generateKeyPair();
  }

  private long signAndVerify(String algorithm, KeyPair keys) throws GeneralSecurityException {
    Signature signer = Signature.getInstance(algorithm);
    signer.initSign(keys.getPrivate());
    signer.update(message, 0, 100);
    byte[] signature = signer.sign();
    signer.initVerify(keys.getPublic());
    signer.update(message, 0, 100);
    return signer.verify(signature) ? 1 : 0;
  }

  public long rsa() throws Exception {
    if (rsaKeys == null) rsaKeys = newKeys("RSA", 2048);
    return signAndVerify("SHA256withRSA", rsaKeys);
  }

  public long ecdsa() throws Exception {
    if (ellipticKeys == null) ellipticKeys = newKeys("EC", 256);
    return signAndVerify("SHA256withECDSA", ellipticKeys);
  }
}
