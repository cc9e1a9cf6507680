import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Files, loopback sockets, serialisation and compression. */
public class InputOutput {
  private static class Order implements Serializable {
    private static final long serialVersionUID = 1;
    final String item;
    final int quantity;

    Order(String item) {
      this.item = item;
      this.quantity = item.length();
    }
  }

  private final String[] words = Data.words(500);
  private final byte[] bytes = Data.bytes(16_000);
  private final Path lines = Files.write(Path.of("lines.txt"), List.of(Data.words(4000)));
  private final SocketChannel client;
  private final SocketChannel server;

  public InputOutput() throws IOException {
    try (var listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      client = SocketChannel.open(listener.getLocalAddress());
      server = listener.accept();
    }
  }

  public long fileStreams() throws IOException {
    try (var in = new FileInputStream(lines.toFile());
        var out = new FileOutputStream("/dev/null")) {
      return in.transferTo(out);
    }
  }

  public long readLines() throws IOException {
    long sum = 0;
    try (BufferedReader reader = Files.newBufferedReader(lines)) {
      for (String line; (line = reader.readLine()) != null; ) sum += line.length();
    }
    return sum;
  }

  public long fileAttributes() throws IOException {
    return Files.size(lines) + new File("lines.txt").length();
  }

  public long printLines() {
    var out = new ByteArrayOutputStream();
    var printer = new PrintStream(out);
    for (String word : words) printer.println(word);
    return out.size();
  }

  public long sockets() throws IOException {
    client.write(ByteBuffer.wrap(bytes, 0, 200));
    ByteBuffer received = ByteBuffer.allocate(200);
    while (received.hasRemaining()) server.read(received);
    return received.getLong(0);
  }

  public long dataStreams() throws IOException {
    var buffer = new ByteArrayOutputStream();
    var out = new DataOutputStream(buffer);
    for (String word : words) {
      out.writeInt(word.length());
      out.writeUTF(word);
    }
    var in = new DataInputStream(new ByteArrayInputStream(buffer.toByteArray()));
    long sum = 0;
    while (in.available() > 0) sum += in.readInt() + in.readUTF().length();
    return sum;
  }

  public long serialisation() throws Exception {
    var orders = new ArrayList<Order>();
    for (int i = 0; i < 100; i++) orders.add(new Order(words[i]));
    var buffer = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(buffer)) {
      out.writeObject(orders);
    }
    var in = new ObjectInputStream(new ByteArrayInputStream(buffer.toByteArray()));
    Order last = (Order) ((List<?>) in.readObject()).get(99);
    return last.item.hashCode() + last.quantity;
  }

  public long gzip() throws IOException {
    var buffer = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(buffer)) {
      out.write(bytes);
    }
    try (var in = new GZIPInputStream(new ByteArrayInputStream(buffer.toByteArray()))) {
      return Data.sample(in.readAllBytes());
    }
  }
}
