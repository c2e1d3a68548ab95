import org.jspecify.annotations.NullMarked;

/** The {@code baton} command. */
@NullMarked
module dev.baton.cli {
  requires info.picocli;
  requires static org.jspecify;

  opens dev.baton.cli to
      info.picocli;
}
