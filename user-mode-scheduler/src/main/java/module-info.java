import org.jspecify.annotations.NullMarked;

/** The scheduler whose contexts are virtual threads. */
@NullMarked
module dev.baton.usermode {
  requires transitive dev.baton;
  requires dev.baton.groups;
  requires dev.baton.thread;

  exports dev.baton.usermode;

  provides dev.baton.internal.KindProvider with
      dev.baton.usermode.internal.UserModeProvider;
}
