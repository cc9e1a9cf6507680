import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

/** Files, archives and serialisation. */
class Storage {
  static long use(Path scratch, int seed) throws Exception {
    Path folder = Files.createDirectories(scratch.resolve("files"));
    Path file = folder.resolve("notes.txt");
    try (var out = new PrintStream(new BufferedOutputStream(new FileOutputStream(file.toFile())))) {
      for (int i = 0; i < 40; i++) out.println("line " + i * seed);
    }
    return read(file) + archive(file, folder.resolve("notes.jar")) + serialise(seed);
  }

  static long read(Path file) throws Exception {
    long total = Files.readAllLines(file).size() + file.toFile().getCanonicalFile().length();
    try (var in = new BufferedReader(new InputStreamReader(new FileInputStream(file.toFile())))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) total += line.length();
    }
    try (var channel = FileChannel.open(file); var paths = Files.walk(file.getParent())) {
      ByteBuffer buffer = ByteBuffer.allocate(256);
      channel.read(buffer);
      for (buffer.flip(); buffer.remaining() > 8; ) total += buffer.getInt() + buffer.get();
      total += paths.filter(Files::isRegularFile).map(file::relativize).count();
    }
    return total + MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file))[0];
  }

  static long archive(Path file, Path jar) throws Exception {
    try (var out = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) {
      out.putNextEntry(new ZipEntry("notes.txt"));
      Files.copy(file, out);
    }
    long total = 0;
    try (var archive = new JarFile(jar.toFile()); var system = FileSystems.newFileSystem(jar)) {
      for (JarEntry entry : Collections.list(archive.entries())) {
        total += archive.getInputStream(entry).readAllBytes().length;
      }
      return total + Files.size(system.getPath("notes.txt"));
    }
  }

  static int serialise(int seed) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(new HashMap<>(Map.of("seed", seed)));
      out.writeUTF("end");
    }
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return in.readObject().hashCode() + in.readUTF().length();
    }
  }
}
