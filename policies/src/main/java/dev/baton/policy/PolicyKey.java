package dev.baton.policy;

import static dev.baton.policy.SchedulerPolicy.ALL;
import static dev.baton.policy.SchedulerPolicy.INHERIT_PRIORITY;
import static dev.baton.policy.SchedulerPolicy.UNLIMITED;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The keys of a policy that text can give, and how each one's value is written. */
enum PolicyKey {
  PRESET,
  KIND,
  MIN_CONCURRENCY,
  MAX_CONCURRENCY,
  WEIGHT,
  OVERSUBSCRIPTION_FACTOR,
  PROGRESS_FEEDBACK,
  NODES,
  CPUS,
  BINDING,
  PROTOCOL,
  LOCAL_CONTEXT_CACHE_SIZE,
  CHORE_QUEUE,
  CONTEXT_STACK_SIZE,
  CONTEXT_PRIORITY,
  MAX_CONTEXTS,
  KEEP_ALIVE,
  MAX_IN_FLIGHT,
  MAX_QUEUED,
  QUEUE_TIMEOUT,
  CLOSE_TIMEOUT;

  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,18}) *([a-z]*)");

  /** Five digits are enough for any machine, and keep a mistyped range from filling the heap. */
  private static final Pattern ID_RANGE = Pattern.compile(" *(\\d{1,5})(?:-(\\d{1,5}))? *");

  private static final Map<String, ChronoUnit> TIME_UNITS =
      Map.of(
          "ns", ChronoUnit.NANOS,
          "us", ChronoUnit.MICROS,
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS);

  private static final Map<String, Long> SIZE_UNITS =
      Map.of("", 1L, "b", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30);

  static PolicyKey named(String name) {
    for (PolicyKey key : values()) {
      if (plain(key.name()).equals(plain(name))) {
        return key;
      }
    }
    throw new IllegalArgumentException(
        "there is no key \"" + name + "\"; the keys are " + list(values()));
  }

  /** Takes away all that two spellings of one word may differ in. */
  static String plain(String word) {
    return word.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
  }

  SchedulerPolicy.Builder set(SchedulerPolicy.Builder builder, String text) {
    return switch (this) {
      case PRESET -> builder; // It has chosen the builder.
      case KIND -> builder.kind(constant(text, SchedulerKind.values()));
      case MIN_CONCURRENCY -> builder.minConcurrency(numberOr(text, "all", ALL));
      case MAX_CONCURRENCY -> builder.maxConcurrency(numberOr(text, "all", ALL));
      case WEIGHT -> builder.weight(number(text, ""));
      case OVERSUBSCRIPTION_FACTOR -> builder.oversubscriptionFactor(number(text, ""));
      case PROGRESS_FEEDBACK ->
          builder.progressFeedback(constant(text, new Boolean[] {true, false}));
      case NODES -> builder.nodes(ids(text));
      case CPUS -> builder.cpus(ids(text));
      case BINDING -> builder.binding(constant(text, Binding.values()));
      case PROTOCOL -> builder.protocol(constant(text, SchedulingProtocol.values()));
      case LOCAL_CONTEXT_CACHE_SIZE -> builder.localContextCacheSize(number(text, ""));
      case CHORE_QUEUE -> builder.choreQueue(constant(text, ChoreQueueKind.values()));
      case CONTEXT_STACK_SIZE -> builder.contextStackSize(bytes(text));
      case CONTEXT_PRIORITY -> builder.contextPriority(numberOr(text, "inherit", INHERIT_PRIORITY));
      case MAX_CONTEXTS -> builder.maxContexts(numberOr(text, "unlimited", UNLIMITED));
      case KEEP_ALIVE -> builder.keepAlive(duration(text));
      case MAX_IN_FLIGHT -> builder.maxInFlight(numberOr(text, "unlimited", UNLIMITED));
      case MAX_QUEUED -> builder.maxQueued(numberOr(text, "unlimited", UNLIMITED));
      case QUEUE_TIMEOUT -> builder.queueTimeout(duration(text));
      case CLOSE_TIMEOUT -> builder.closeTimeout(duration(text));
    };
  }

  private int numberOr(String text, String word, int meaning) {
    return text.equalsIgnoreCase(word) ? meaning : number(text, ", or " + word);
  }

  private int number(String text, String alternative) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException notANumber) {
      throw refusal(text, "a whole number up to " + Integer.MAX_VALUE + alternative);
    }
  }

  private <T> T constant(String text, T[] choices) {
    return Arrays.stream(choices)
        .filter(choice -> plain(choice.toString()).equals(plain(text)))
        .findAny()
        .orElseThrow(() -> refusal(text, list(choices)));
  }

  private int[] ids(String text) {
    return text.equalsIgnoreCase("all")
        ? new int[0]
        : Arrays.stream(text.split(",", -1)).flatMapToInt(part -> idRange(part, text)).toArray();
  }

  private IntStream idRange(String part, String text) {
    Matcher range = ID_RANGE.matcher(part);
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first <= last) {
        return IntStream.rangeClosed(first, last);
      }
    }
    throw refusal(text, "numbers and ranges such as 0-3,8, or all");
  }

  private long bytes(String text) {
    Matcher size = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = size.matches() ? SIZE_UNITS.get(size.group(2)) : null;
    if (unit == null || Long.parseLong(size.group(1)) > Long.MAX_VALUE / unit) {
      throw refusal(text, "a size such as 512KB or 8MB");
    }
    return Long.parseLong(size.group(1)) * unit;
  }

  private Duration duration(String text) {
    Matcher time = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    ChronoUnit unit = time.matches() ? TIME_UNITS.get(time.group(2)) : null;
    try {
      if (unit != null) {
        return Duration.of(Long.parseLong(time.group(1)), unit);
      }
      return text.equals("0") ? Duration.ZERO : Duration.parse(text);
    } catch (DateTimeParseException | ArithmeticException notATime) {
      throw refusal(text, "a time such as 500ms, 30s or PT1M30S");
    }
  }

  IllegalArgumentException refusal(String text, String allowed) {
    return new IllegalArgumentException(this + " is \"" + text + "\"; allowed: " + allowed);
  }

  private static String list(Object[] choices) {
    return Arrays.stream(choices).map(Object::toString).collect(joining(", "));
  }

  /** As the builder spells it, like the messages of {@link PolicyRules}. */
  @Override
  public String toString() {
    return Pattern.compile("_(.)")
        .matcher(name().toLowerCase(Locale.ROOT))
        .replaceAll(initial -> initial.group(1).toUpperCase(Locale.ROOT));
  }
}
