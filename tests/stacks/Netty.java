// needs: io.netty:netty-codec-http:4.1.115.Final
// needs: io.netty:netty-transport-native-epoll:4.1.115.Final:linux-x86_64
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Random;
import java.util.zip.CRC32;

/** An HTTP echo server on each of Netty's transports, under the JDK's client. */
public class Netty {
  public static void main(String[] args) throws Exception {
    System.out.println("nio " + serve(new NioEventLoopGroup(2), NioServerSocketChannel.class));
    System.out.println("epoll " + serve(new EpollEventLoopGroup(2), EpollServerSocketChannel.class));
  }

  static long serve(EventLoopGroup group, Class<? extends ServerChannel> type) throws Exception {
    Channel server = new ServerBootstrap().group(group).channel(type)
        .childHandler(new ChannelInitializer<>() {
          protected void initChannel(Channel channel) {
            channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 20), new Echo());
          }
        }).bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
    long checksum = ask(((InetSocketAddress) server.localAddress()).getPort());
    group.shutdownGracefully(0, 1, java.util.concurrent.TimeUnit.SECONDS).sync();
    return checksum;
  }

  static long ask(int port) throws Exception {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    Random random = new Random(1);
    CRC32 checksum = new CRC32();
    for (int i = 0; i < 3000; i++) {
      byte[] body = new byte[random.nextInt(40_000)];
      random.nextBytes(body);
      HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port))
          .POST(HttpRequest.BodyPublishers.ofByteArray(body)).build();
      checksum.update(client.send(request, BodyHandlers.ofByteArray()).body());
    }
    return checksum.getValue();
  }

  static class Echo extends SimpleChannelInboundHandler<FullHttpRequest> {
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
      var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK,
          request.content().copy());
      HttpUtil.setContentLength(response, response.content().readableBytes());
      context.writeAndFlush(response);
    }
  }
}
