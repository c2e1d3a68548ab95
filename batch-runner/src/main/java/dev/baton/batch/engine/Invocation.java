package dev.baton.batch.engine;

import dev.baton.batch.journal.Fields;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.sharing.Enclosure;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.LateValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A job's command and variables, once it has a place. */
record Invocation(String command, String tag, Map<String, String> variables) {
  /** How numeric libraries and language runtimes are told their number of threads. */
  static final List<String> THREAD_VARIABLES =
      List.of(
          "OMP_NUM_THREADS",
          "OPENBLAS_NUM_THREADS",
          "GOTO_NUM_THREADS",
          "MKL_NUM_THREADS",
          "BLIS_NUM_THREADS",
          "NUMEXPR_NUM_THREADS",
          "NUMBA_NUM_THREADS",
          "VECLIB_MAXIMUM_THREADS",
          "RAYON_NUM_THREADS",
          "JULIA_NUM_THREADS",
          "POLARS_MAX_THREADS",
          "GOMAXPROCS");

  /** These would override {@code OMP_NUM_THREADS} in libraries that read both. */
  private static final List<String> OPENMP_FAMILY = THREAD_VARIABLES.subList(0, 6);

  static Invocation of(Ticket ticket, Placement placement, Site site, Settings options) {
    Function<LateValue, String> late =
        value ->
            switch (value) {
              case SEQUENCE -> Long.toString(ticket.sequence());
              case SLOT -> Integer.toString(placement.slot());
              case CPUS -> Integer.toString(placement.cpus().size());
              case NODE -> Fields.join(placement.nodes());
            };
    Map<String, String> own = ticket.job().environment();
    Map<String, String> variables = new HashMap<>(32);
    String cpus = late.apply(LateValue.CPUS);
    if (options.threadVariables()) {
      boolean openMpChosen = own.containsKey("OMP_NUM_THREADS") || isUsers("OMP_NUM_THREADS");
      for (String name : THREAD_VARIABLES) {
        if (!isUsers(name) && !(openMpChosen && OPENMP_FAMILY.contains(name))) {
          variables.put(name, cpus);
        }
      }
    }
    variables.put("BATON_CPUS", cpus);
    variables.put(
        "BATON_CPU_LIST",
        Fields.join(
            placement.pinned() && options.pin()
                ? placement.cpus()
                : site.unpinnedCpusOf(placement).stream().boxed().toList()));
    variables.put("BATON_NODE", late.apply(LateValue.NODE));
    variables.put("PARALLEL_SEQ", late.apply(LateValue.SEQUENCE));
    variables.put("PARALLEL_JOBSLOT", late.apply(LateValue.SLOT));
    variables.put(Enclosure.VARIABLE, Enclosure.of(placement.slot()));
    if (options.temporaryFolder() != null) {
      variables.put("TMPDIR", FileNames.text(FileNames.canonical(options.temporaryFolder())));
    }
    own.forEach((name, value) -> variables.put(name, LateValue.fill(value, late)));
    return new Invocation(
        LateValue.fill(ticket.job().command(), late),
        LateValue.fill(ticket.job().label(), late),
        variables);
  }

  /** A value that an enclosing run gave to this whole runner is not the user's choice. */
  private static boolean isUsers(String variable) {
    String value = System.getenv(variable);
    return value != null && !value.equals(System.getenv("BATON_CPUS"));
  }
}
