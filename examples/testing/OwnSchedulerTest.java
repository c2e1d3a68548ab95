import dev.baton.spi.SchedulerProvider;
import dev.baton.testkit.ProviderContract;

/** Runs Baton's contract on the example scheduler. */
class OwnSchedulerTest extends ProviderContract {
  @Override
  protected SchedulerProvider provider() {
    return SchedulerProvider.of(OwnScheduler.NewestFirst::new);
  }
}
