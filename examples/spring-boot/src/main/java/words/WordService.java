package words;

import dev.baton.Parallel;
import java.io.BufferedReader;
import java.io.Reader;
import java.util.List;
import java.util.StringTokenizer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Answers a text that is posted to {@code /words} with the number of its words. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableAsync
@EnableScheduling
@RestController
public class WordService {
  private static final Logger log = LoggerFactory.getLogger(WordService.class);

  private final Ledger ledger;

  WordService(Ledger ledger) {
    this.ledger = ledger;
  }

  public static void main(String[] arguments) {
    SpringApplication.run(WordService.class, arguments);
  }

  @PostMapping("/words")
  long count(@RequestHeader(defaultValue = "unknown") String customer, Reader body) {
    try (MDC.MDCCloseable unused = MDC.putCloseable("customer", customer)) {
      log.info("Receiving a text");
      List<String> lines = new BufferedReader(body).lines().toList();
      long words = Parallel.reduceLong(0, lines.size(), 0, i -> wordsIn(lines.get(i)), Long::sum);
      ledger.add(words);
      return words;
    }
  }

  private static long wordsIn(String line) {
    return new StringTokenizer(line).countTokens();
  }
}
