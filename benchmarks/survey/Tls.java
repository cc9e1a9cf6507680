import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING;

import java.io.File;
import java.nio.ByteBuffer;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** TLS between two engines in memory, with the key that survey.py makes. */
public class Tls {
  private static final char[] PASSWORD = "survey".toCharArray();

  private final SSLContext context = SSLContext.getInstance("TLSv1.3");
  private final ByteBuffer message = ByteBuffer.wrap(Data.bytes(16_000));
  private final ByteBuffer toServer = ByteBuffer.allocate(40_000);
  private final ByteBuffer toClient = ByteBuffer.allocate(40_000);
  private final ByteBuffer received = ByteBuffer.allocate(40_000);
  private SSLEngine client;
  private SSLEngine server;

  public Tls() throws Exception {
    KeyStore store = KeyStore.getInstance(new File("key.p12"), PASSWORD);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, PASSWORD);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
    trust.init(store);
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    handshake();
  }

  /** Puts a record on the wire, if the sender has one, and lets the receiver take one off it. */
  private void send(SSLEngine from, ByteBuffer data, ByteBuffer wire, SSLEngine to)
      throws SSLException {
    from.wrap(data, wire);
    to.unwrap(wire.flip(), received.clear());
    wire.compact();
    for (Runnable task; (task = to.getDelegatedTask()) != null; ) task.run();
  }

  public long handshake() throws SSLException {
    client = context.createSSLEngine();
    server = context.createSSLEngine();
    client.setUseClientMode(true);
    server.setUseClientMode(false);
    toServer.clear();
    toClient.clear();
    ByteBuffer nothing = ByteBuffer.allocate(0);
    do {
      send(client, nothing, toServer, server);
      send(server, nothing, toClient, client);
    } while (client.getHandshakeStatus() != NOT_HANDSHAKING
        || server.getHandshakeStatus() != NOT_HANDSHAKING);
    return client.getSession().getCipherSuite().hashCode();
  }

  public long records() throws SSLException {
    send(client, message.clear(), toServer, server);
    return received.position() + received.getLong(0);
  }
}
