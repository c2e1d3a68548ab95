#!/usr/bin/env bash
# Times baton run, as a whole process, beside xargs and GNU parallel. Needs hyperfine.
#
#   benchmarks/batch.sh [one] [many] [shell] [pipe] [two] [million]     (default: all)
#
# Targets: "many" no slower than xargs, and five times as fast as GNU parallel; "pipe" three times
# as fast as GNU parallel; "two" within 10% of one runner.
set -euo pipefail
baton=$(realpath "$(dirname "$0")/../baton")
cpus=$(nproc)
"$baton" classpath >/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$baton" baton
seq 5000 >values

one() {
  hyperfine -N --warmup 2 --runs 10 './baton run true ::: 1' 'parallel --will-cite true ::: 1'
}

many() {
  PARALLEL_SHELL=bash hyperfine -N --runs 3 \
    './baton run -a values true' \
    './baton run -a values --joblog log --overwrite true' \
    "xargs -a values -P $cpus -I{} bash --norc -o pipefail -c 'true {}'" \
    "parallel --will-cite -j $cpus -a values true"
}

# Baton starts a lone program without bash. These jobs need it.
shell() {
  hyperfine -N --runs 5 \
    "./baton run -a values 'true {}; true'" \
    "xargs -a values -P $cpus -I{} bash --norc -o pipefail -c 'true {}; true'"
}

pipe() {
  head -c 1G <(yes 'a line of about the length that a log file has: 0123456789') >lines
  sync lines
  PARALLEL_SHELL=bash hyperfine --runs 3 \
    'cat lines | ./baton run --pipe wc -l' \
    'cat lines | parallel --will-cite --pipe wc -l' \
    './baton run --pipepart -a lines wc -l' \
    'parallel --will-cite --pipepart -a lines wc -l'
}

# Lists that fill the machine many times over, and then lists that fill half of it once.
two() {
  local jobs rounds job
  for jobs in $((8 * cpus)) $(((cpus + 1) / 2)); do
    rounds=$((100000000 * cpus / jobs))
    job="awk 'BEGIN { for (i = 0; i < $rounds; i++); }' #"
    seq "$jobs" | sed "s/^/$job/" >list
    cat list list >both
    hyperfine --runs 3 './baton run -a both' './baton run -a list & ./baton run -a list; wait'
  done
}

# Runs every job, so it takes over ten minutes on two CPUs. COUNT makes it shorter.
million() {
  local start=$EPOCHREALTIME
  seq "${COUNT:-1000000}" | BATON_OPTS=-Xmx128m ./baton run -k --joblog log --overwrite echo | {
    read -r _
    awk -v a="$start" -v b="$EPOCHREALTIME" 'BEGIN { printf "first output after %.2f s\n", b - a }'
    awk '$1 != NR + 1 { exit 1 } END { print NR + 1, "lines in order" }'
  }
  echo "all done after $((${EPOCHREALTIME%[.,]*} - ${start%[.,]*})) s"
}

(($#)) || set -- one many shell pipe two million
for benchmark; do "$benchmark"; done
