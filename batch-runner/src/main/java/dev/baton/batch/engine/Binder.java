package dev.baton.batch.engine;

import dev.baton.batch.BatchOptions.MemoryMode;
import dev.baton.batch.placement.Placement;
import dev.baton.resource.Affinity;
import dev.baton.resource.BindingException;
import dev.baton.resource.IdSet;
import dev.baton.resource.MemoryPolicy;
import java.util.BitSet;

/**
 * Binds one of the runner's threads to a job's place, for the job to inherit. The thread stays on
 * those CPUs, which is also the best place to read the job's output from.
 */
final class Binder {
  private final Run run;
  private final Site site;
  private BitSet cpus = new BitSet();

  Binder(Run run, Site site) {
    this.run = run;
    this.site = site;
  }

  void bind(Placement placement) {
    if (!site.pins()) {
      return;
    }
    BitSet wanted = site.cpusOf(placement);
    if (!cpus.equals(wanted)) {
      cpus = wanted;
      try {
        if (Affinity.setCpus(IdSet.copyOf(cpus.stream().boxed().toList())).size()
            < cpus.cardinality()) {
          run.warnOnce("the cpuset has shrunk, so some jobs get fewer CPUs than they ask");
        }
      } catch (BindingException e) {
        cpus = new BitSet();
        Affinity.unpin();
        run.warnOnce("jobs run without being pinned to CPUs", e);
      }
    }
    if (site.setsMemoryPolicy() && !cpus.isEmpty()) {
      try {
        if (placement.pinned() || site.staysOnNodes(placement)) {
          setMemoryPolicy(IdSet.copyOf(placement.memory().keySet()));
        } else {
          Affinity.setMemoryPolicy(MemoryPolicy.DEFAULT);
        }
      } catch (BindingException e) {
        run.warnOnce("jobs run without a memory policy", e);
      }
    }
  }

  /** Under a strict policy the JVM's own pages could get it killed when the job fills its node. */
  void relax() {
    if (run.options.memoryMode() == MemoryMode.BIND) {
      cpus = new BitSet();
      Affinity.unpin();
    }
  }

  private void setMemoryPolicy(IdSet nodes) {
    switch (run.options.memoryMode()) {
      case BIND -> Affinity.setMemoryPolicy(MemoryPolicy.bind(nodes));
      case INTERLEAVE -> Affinity.setMemoryPolicy(MemoryPolicy.interleave(nodes));
      case PREFERRED -> prefer(nodes);
    }
  }

  private static void prefer(IdSet nodes) {
    if (nodes.size() == 1) {
      Affinity.setMemoryPolicy(MemoryPolicy.preferred(nodes.iterator().next()));
      return;
    }
    try {
      Affinity.setMemoryPolicy(new MemoryPolicy(MemoryPolicy.Mode.PREFERRED_MANY, nodes));
    } catch (BindingException e) {
      // Before Linux 5.15 the nearest thing is the default: the node of whichever CPU asks.
      Affinity.setMemoryPolicy(MemoryPolicy.DEFAULT);
    }
  }
}
