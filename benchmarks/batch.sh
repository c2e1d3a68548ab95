#!/usr/bin/env bash
# Times baton run, as a whole process, beside xargs and GNU parallel. Needs hyperfine.
#
#   benchmarks/batch.sh [one] [many] [gnu] [million]     (default: all four)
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
  hyperfine -N --runs 3 \
    './baton run -a values true' \
    './baton run -a values --joblog log --overwrite true' \
    "xargs -a values -P $cpus -I{} bash --norc -o pipefail -c 'true {}'"
}

gnu() {
  PARALLEL_SHELL=bash hyperfine -N --runs 2 "parallel --will-cite -j $cpus -a values true"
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

(($#)) || set -- one many gnu million
for benchmark; do "$benchmark"; done
