// needs: org.apache.kafka:kafka_2.13:3.9.0
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import support.Launch;

/** A broker on loopback stores messages under each compression, and gives them back. */
public class Kafka {
  static final List<String> COMPRESSIONS = List.of("none", "gzip", "snappy", "lz4", "zstd");
  static final int MESSAGES = 40_000;

  public static void main(String[] args) throws Exception {
    String address = "127.0.0.1:" + Launch.freePort();
    Process broker = startBroker(address, "127.0.0.1:" + Launch.freePort());
    for (String compression : COMPRESSIONS) produce(address, compression);
    System.out.println("read back " + consume(address));
    broker.destroy();
    broker.waitFor();
  }

  static Process startBroker(String address, String controller) throws Exception {
    Files.writeString(Path.of("broker.properties"), """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%s,CONTROLLER://%s
        controller.quorum.voters=1@%2$s
        controller.listener.names=CONTROLLER
        log.dirs=log
        """.formatted(address, controller));
    Launch.java("kafka.tools.StorageTool", "format", "-c", "broker.properties",
        "-t", "AAAAAAAAAAAAAAAAAAAAAg").waitFor();
    return Launch.java("kafka.Kafka", "broker.properties");
  }

  static void produce(String address, String compression) {
    Map<String, Object> settings = Map.of("bootstrap.servers", address, "compression.type", compression);
    try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (int i = 0; i < MESSAGES; i++) producer.send(new ProducerRecord<>("events", compression + i));
    }
  }

  static int consume(String address) {
    Map<String, Object> settings = Map.of("bootstrap.servers", address, "auto.offset.reset", "earliest");
    int hash = 0;
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition("events", 0)));
      for (int left = MESSAGES * COMPRESSIONS.size(); left > 0; ) {
        var messages = consumer.poll(Duration.ofMinutes(1));
        if (messages.isEmpty()) throw new IllegalStateException(left + " messages are lost");
        for (var message : messages) hash = 31 * hash + message.value().hashCode();
        left -= messages.count();
      }
    }
    return hash;
  }
}
