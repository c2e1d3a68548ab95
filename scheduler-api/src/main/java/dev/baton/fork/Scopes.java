package dev.baton.fork;

import dev.baton.Action;
import dev.baton.CancellationToken;
import dev.baton.Context.BlockingAction;
import dev.baton.Context.BlockingCall;
import dev.baton.Task;
import dev.baton.cancel.CancellationTree;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Scope;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a body on the calling stack under different cancellation, or on a scheduler. */
public final class Scopes {
  private Scopes() {}

  /** Adapts a body without a result to the methods that want one. */
  public static <X extends Exception> BlockingCall<Boolean, X> asCall(BlockingAction<X> body) {
    return () -> {
      body.run();
      return true;
    };
  }

  /** Runs a body that the cancellation of enclosing groups does not reach. */
  public static <T extends @Nullable Object, X extends Exception> T shielded(
      BlockingCall<T, X> body) throws X {
    ExecutionContext context = ExecutionContext.current();
    ForkGroup section = section(context);
    section.node().shielded = true;
    return runIn(context, section, body);
  }

  /** Runs a body that a token cancels, as well as the enclosing groups. */
  public static <T extends @Nullable Object, X extends Exception> T under(
      CancellationToken token, BlockingCall<T, X> body) throws X {
    ExecutionContext context = ExecutionContext.current();
    return runIn(context, CancellationTree.follow(section(context), token), body);
  }

  /** Returns a scope for {@link #callIn}, through which a submitted task can be cancelled. */
  public static ForkGroup newTaskScope(ExecutionContext context) {
    return newTaskScope(context, ForkGroup.runningOn(context));
  }

  static ForkGroup newTaskScope(ExecutionContext context, @Nullable ForkGroup parent) {
    return ForkGroup.scope(context.away ? null : (ForkContext) context, parent);
  }

  /** Returns a scope that lies in no other, for any number of a scheduler's tasks to run in. */
  public static ForkGroup newRootScope(Host host) {
    ForkGroup scope = ForkGroup.scope(null, null);
    scope.ledger = new GroupLedger(scope, host);
    return scope;
  }

  /** Calls a body as the only task of a new scope. */
  public static <T extends @Nullable Object> T callIn(
      ExecutionContext context, ForkGroup scope, Callable<T> body) throws Exception {
    Scope outer = context.cursor.scope;
    context.cursor.scope = scope;
    try {
      return body.call();
    } finally {
      context.cursor.scope = outer;
      if (scope.ledger != null) {
        CancellationTree.unlink(scope);
      }
      GroupWait.closeUnclosed(context);
    }
  }

  private static ForkGroup section(ExecutionContext context) {
    ForkGroup section = ForkGroup.scope(null, ForkGroup.runningOn(context));
    section.node().section = true;
    return section;
  }

  private static <T extends @Nullable Object, X extends Exception> T runIn(
      ExecutionContext context, ForkGroup scope, BlockingCall<T, X> body) throws X {
    Scope outer = context.cursor.scope;
    context.cursor.scope = scope;
    try {
      context.alert();
      return body.call();
    } finally {
      context.cursor.scope = outer;
      context.attention = ExecutionContext.ALERT;
      CancellationTree.unlink(scope);
    }
  }

  /** The group of the running task, which tells it from its parent on the same stack. */
  public static @Nullable ForkGroup taskOf(ExecutionContext context) {
    return taskOf(ForkGroup.runningOn(context));
  }

  public static @Nullable ForkGroup taskOf(@Nullable ForkGroup scope) {
    ForkGroup group = scope;
    while (group != null && CancellationTree.isSection(group)) {
      group = group.parent;
    }
    return group;
  }

  /** Runs a body on a scheduler, as a submitted task unless the caller works for it, and waits. */
  public static <T extends @Nullable Object> T invoke(Host host, Callable<T> body) {
    ExecutionContext context = ExecutionContext.current();
    return context.runsTasksOf(host) ? callHere(body) : callOn(host, context.home != host, body);
  }

  /** Runs a body on the current scheduler, free of the policy's limits, and waits. */
  public static <T extends @Nullable Object> T onWorker(
      ExecutionContext context, Callable<T> body) {
    return context.away ? callOn(context.currentHost(), false, body) : callHere(body);
  }

  /**
   * Like {@link #onWorker}, but an outside thread runs the body itself if a virtual processor is
   * free, which saves two thread switches. The body is given the context that it runs on.
   */
  public static void asGuest(Consumer<ExecutionContext> body) {
    ExecutionContext context = ExecutionContext.current();
    if (!context.away) {
      body.accept(context);
      return;
    }
    if (!tryAsGuest(context, (ForkHost) context.currentHost(), body)) {
      onWorker(context, StealableChore.callable(() -> body.accept(ExecutionContext.current())));
    }
  }

  /** Runs a body on an outside thread as a scheduler's guest; false if it cannot be one now. */
  static boolean tryAsGuest(
      ExecutionContext context, ForkHost host, Consumer<ExecutionContext> body) {
    StackHeadroom.require();
    ForkContext guest = context.home == null ? host.admitGuest() : null;
    if (guest == null) {
      return false;
    }
    try {
      CancellationTree.noteCrossing(ForkGroup.runningOn(context));
      guest.cursor.scope = context.cursor.scope;
      guest.away = false;
      ExecutionContext.setCurrent(guest);
      body.accept(guest);
    } finally {
      ExecutionContext.setCurrent(context);
      guest.tidyAfterChore();
      guest.cursor.scope = null;
      guest.away = true; // A group opened during the stay may outlive it.
      guest.alert();
      guest.leave();
    }
    return true;
  }

  /**
   * Runs a body here and now as a task of a group that the caller has just opened, and awaits next.
   */
  public static void runAsTask(ExecutionContext context, ForkGroup group, Action body) {
    Scope outer = context.cursor.scope;
    context.cursor.scope = group;
    try {
      body.run();
    } catch (Throwable failure) {
      group.unreported = failure;
    } finally {
      context.cursor.scope = outer;
    }
  }

  private static <T extends @Nullable Object> T callOn(
      Host host, boolean limited, Callable<T> body) {
    try (ForkGroup group =
        ForkGroup.openAway(ForkGroup.runningOn(ExecutionContext.current()), host)) {
      Task<T> task = group.ledger().post(body, limited ? host : group.ledger().host()::post);
      group.await();
      return task.result();
    }
  }

  private static <T extends @Nullable Object> T callHere(Callable<T> body) {
    try {
      return body.call();
    } catch (Exception failure) {
      throw Failures.ofDirectCall(failure);
    }
  }
}
