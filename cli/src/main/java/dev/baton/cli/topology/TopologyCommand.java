package dev.baton.cli.topology;

import dev.baton.resource.Budget;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Shows the machine as the resource manager sees it. */
@Command(
    name = "topology",
    description = "Show the machine's packages, nodes and cores, and how many Baton may use.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  baton topology",
      "  taskset -c 0 baton topology --json",
      "  baton topology --root dumps/big-server"
    })
public final class TopologyCommand implements Callable<Integer> {
  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "Read another machine from DIR, which holds a copy of its sys folder.")
  @Nullable Path root;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Spec CommandSpec spec;

  @Override
  public Integer call() {
    Topology topology = root == null ? ResourceManager.shared().topology() : read(root);
    Budget budget = root == null ? ResourceManager.shared().budget() : Budget.whole(topology);
    Budget.Throttling throttling =
        root == null ? ResourceManager.shared().throttling() : new Budget.Throttling(0, 0);
    PrintWriter out = spec.commandLine().getOut();
    out.print(
        json
            ? TopologyJson.write(topology, budget, throttling)
            : new TopologyTree(topology, budget).draw(throttling));
    out.flush();
    return 0;
  }

  private Topology read(Path dump) {
    try {
      return Topology.read(dump);
    } catch (IOException e) {
      throw new ParameterException(spec.commandLine(), "--root: " + e.getMessage(), e);
    }
  }
}
