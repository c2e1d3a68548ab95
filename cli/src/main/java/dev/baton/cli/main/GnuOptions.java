package dev.baton.cli.main;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of GNU parallel 20221122 that {@code baton run} does not have. */
final class GnuOptions {
  /** Without their hyphens, which GNU parallel lets one leave out. */
  private static final String UNSUPPORTED =
      """
      B D E H J M S T U V W Y e g i l o p s x argfilesep argsep basefile basenameextensionreplace
      basenamereplace bf bg bibtex bin blocktimeout bner bnr bt bug cat cf citation cleanup color colorfail
      colorfailed colour colourfail colourfailed compress compressprogram controlmaster ctag ctagstring
      ctrlc debug decompressprogram dirnamereplace dnr embed env eof er exit extensionreplace fg
      fifo files filter filterhost filterhosts groupby hashbang hgrp hostgroup hostgroups hostgrp id
      interactive latestline limit linkinputsource ll maxchars maxlinelengthallowed memsuspend minversion
      noctrlc nok nokeeporder nonall noswap numberofcores numberofcpus numberofsockets numberofthreads
      onall opentty outputasfiles parens plain plus processslotvar profile recordenv regex
      regexp removerecsep return round roundrobin rpl rrs rsyncopts semaphore semaphorename
      semaphoretimeout seqreplace session shard shebang shellcompletion shellquote showlimits shuf
      silent slf slotreplace sql sqlandworker sqlmaster sqlworker ssh sshdelay sshlogin sshloginfile
      st tee template termseq tf tmpl tmux tmuxpane tollef total totaljobs transfer transferfile
      transferfiles trc trim tty usecompressprogram usecoresinsteadofthreads usecpusinsteadofcores
      usedecompressprogram usesocketsinsteadofthreads version wait xapplyinputsource
      """;

  /** Other names for what Baton has. */
  private static final Map<String, String> SPELLINGS =
      Map.ofEntries(
          Map.entry("jl", "--joblog"),
          Map.entry("res", "--results"),
          Map.entry("result", "--results"),
          Map.entry("dr", "--dry-run"),
          Map.entry("linebuffered", "--line-buffer"),
          Map.entry("nn", "--will-cite"),
          Map.entry("tempdir", "--tmpdir"),
          Map.entry("spreadstdin", "--pipe"),
          Map.entry("maxlines", "-L"),
          Map.entry("replace", "-I"),
          Map.entry("xargs", "-m"));

  private GnuOptions() {}

  /**
   * What to say of an argument that the parser does not know; null if it is not GNU parallel's.
   *
   * @param known the command's own options
   */
  static @Nullable String explain(String argument, Set<String> known) {
    String option =
        argument.startsWith("--")
            ? argument.split("=", -1)[0]
            : firstUnknownLetter(argument, known);
    String key = key(option);
    String spelling =
        known.stream().filter(own -> key(own).equals(key)).findFirst().orElse(SPELLINGS.get(key));
    if (spelling != null) {
      return option + " is not supported; write " + spelling;
    }
    return List.of(UNSUPPORTED.strip().split("\\s+", -1)).contains(key)
        ? "GNU parallel's " + option + " is not supported"
        : null;
  }

  private static String firstUnknownLetter(String cluster, Set<String> known) {
    return cluster
        .chars()
        .skip(1)
        .mapToObj(letter -> "-" + (char) letter)
        .filter(option -> !known.contains(option))
        .findFirst()
        .orElse("");
  }

  private static String key(String option) {
    return option.replace("-", "").replace("_", "");
  }
}
