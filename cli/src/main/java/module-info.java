import org.jspecify.annotations.NullMarked;

/** The {@code baton} command. */
@NullMarked
module dev.baton.cli {
  requires com.fasterxml.jackson.core;
  requires dev.baton.batch;
  requires dev.baton.resource;
  requires info.picocli;
  requires java.instrument;
  requires jdk.attach;
  requires jdk.jfr;
  requires static org.jspecify;

  opens dev.baton.cli to
      info.picocli;
  opens dev.baton.cli.attach to
      info.picocli;
  opens dev.baton.cli.main to
      info.picocli;
  opens dev.baton.cli.run to
      info.picocli;
  opens dev.baton.cli.topology to
      info.picocli;
  opens dev.baton.cli.trace to
      info.picocli;
}
