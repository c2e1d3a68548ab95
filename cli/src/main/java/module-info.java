import org.jspecify.annotations.NullMarked;

/** The {@code baton} command. */
@NullMarked
module dev.baton.cli {
  requires dev.baton.batch;
  requires dev.baton.resource;
  requires info.picocli;
  requires static org.jspecify;

  opens dev.baton.cli to
      info.picocli;
  opens dev.baton.cli.run to
      info.picocli;
  opens dev.baton.cli.topology to
      info.picocli;
}
