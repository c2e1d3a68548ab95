package dev.baton.soak;

/** What a play does. Its task groups and loops use the current scheduler, which is its venue's. */
enum Scenario {
  FORK_TREE(Needs.NOTHING, ForkTrees::local),
  SPREAD_FORK_TREE(Needs.ROOM, ForkTrees::acrossSchedulers),
  SHARED_GROUP(Needs.ROOM, SharedGroups::perform),
  LIMITED_GROUP(Needs.ROOM, FanOuts::underLimit),
  TASK_SET(Needs.ROOM, FanOuts::inSet),
  CHANNEL(Needs.ROOM, Flows::throughChannel),
  PIPELINE(Needs.ROOM, Flows::throughPipeline),
  LOOP(Needs.NOTHING, Loops::visitEachOnce),
  ALGORITHM(Needs.NOTHING, Loops::compareWithSequential),
  WAITING_LOOP(Needs.ROOM, Loops::waitForEachOther),
  CONTENDED_LOOP(Needs.FREE_CALLER, Contention::ofLoop),
  CONTENDED_TASKS(Needs.FREE_CALLER, Contention::ofTasks),
  LATCH(Needs.FREE_CALLER, Contention::atLatch),
  FLOOD(Needs.FREE_CALLER, Submissions::flood),
  FUTURES(Needs.FREE_CALLER, Submissions::futures),
  BULK(Needs.FREE_CALLER, Submissions::bulk),
  SERIAL_ORDER(Needs.SERIAL, Submissions::inOrder),
  FULL_QUEUE(Needs.FREE_CALLER, Backpressure::perform),
  TENANT(Needs.FREE_CALLER, Tenants::perform),
  ISOLATED_FUTURES(Needs.NOT_SERIAL, Isolation::acrossFutures),
  INTERRUPTED_FORK(Needs.NOTHING, Isolation::acrossGroup),
  STARVATION(Needs.ROOM, Submissions::starve),
  MEETINGS(Needs.ROOM, Meetings::perform),
  EXCLUSION(Needs.ROOM, Locking::exclude),
  CONDITIONS(Needs.ROOM, Locking::takeTurns),
  ONE_SHOT_TIMERS(Needs.FREE_CALLER, Timing::oneShots),
  PERIODIC_TIMER(Needs.FREE_CALLER, Timing::periodic),
  TIMEOUT(Needs.FREE_CALLER, Timing::besideComputation),
  CLOSE_WITH_TIMERS(Needs.FREE_CALLER, Endings::closeWithTimers),
  HANDED_BACK(Needs.FREE_CALLER, Endings::runWhatIsHandedBack),
  MESSAGES(Needs.FREE_CALLER, Messages::perform),
  OVERFLOWING_CALLS(Needs.SMALL_STACKS, Overflows::repeatCall),
  OVERFLOWING_WAKER(Needs.SMALL_STACKS, Overflows::wakeWaiter),
  DEEP_WAIT(Needs.LARGE_STACKS, Overflows::waitDeepDown),
  PROGRAM_THREADS(Needs.USER_MODE, ProgramThreads::perform),
  SHORT_LIVED_SCHEDULER(Needs.FREE_CALLER, Round::playOnShortLivedVenue);

  interface Script {
    void perform(Play play, Dice dice) throws Exception;
  }

  /** What keeps a scenario from deadlocking by its own fault. */
  enum Needs {
    NOTHING,
    /** The caller waits for submitted tasks, so it must not use up a limit of their scheduler. */
    FREE_CALLER,
    /** Its tasks wait for each other. */
    ROOM,
    SERIAL,
    NOT_SERIAL,
    SMALL_STACKS,
    LARGE_STACKS,
    USER_MODE
  }

  final Needs needs;

  @SuppressWarnings("ImmutableEnumChecker") // They are static methods.
  final Script script;

  Scenario(Needs needs, Script script) {
    this.needs = needs;
    this.script = script;
  }

  boolean suits(Venue venue) {
    return switch (needs) {
      case NOTHING, FREE_CALLER -> true;
      case ROOM -> venue.isRoomy();
      case SERIAL -> venue.policy.isSerial();
      case NOT_SERIAL -> !venue.policy.isSerial();
      case SMALL_STACKS ->
          venue.isRoomy() && venue.policy.contextStackSize() == Policies.SMALL_STACK_BYTES;
      case LARGE_STACKS ->
          venue.isRoomy() && venue.policy.contextStackSize() > Policies.SMALL_STACK_BYTES;
      case USER_MODE -> venue.isRoomy() && venue.isUserMode();
    };
  }
}
