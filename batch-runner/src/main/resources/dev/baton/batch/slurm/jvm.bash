# Readies a shell to start the runner's JVM. The baton command and Slurm's shards both use it, and
# it must work in bash 3.2. The JVM gets the environment that it needs; UserEnvironment and
# Descriptors give the jobs back the user's.

# Sets a variable, or without a value unsets it, for the JVM alone.
__baton_replace() {
  if [[ ${!1+set} ]]; then export "BATON_SAVED_$1=${!1}"; fi
  export BATON_SAVED="$BATON_SAVED $1"
  if (($# > 1)); then export "$1=$2"; else unset "$1"; fi
} 2>/dev/null

__baton_try_locale() {
  local +x name accent=$'\303\251'
  for name; do
    LC_ALL=$name
    if ((${#accent} == 1)); then return 0; fi
    LC_ALL=C
  done
  return 1
} 2>/dev/null

# Adds to the caller's array "options".
__baton_prepare_jvm() {
  local +x name limit descriptors= locale=${LC_ALL:-${LC_CTYPE:-${LANG:-C}}}
  BATON_SAVED=
  options+=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m -XX:+DisplayVMOutputToStderr
    -XX:CompressedClassSpaceSize=64m --enable-native-access=ALL-UNNAMED)

  # These are meant for the user's own Java programs.
  for name in JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS _JAVA_LAUNCHER_DEBUG; do
    __baton_replace $name
  done
  # The java command adds to this one if it leads to another JVM.
  __baton_replace LD_LIBRARY_PATH ${LD_LIBRARY_PATH:+"$LD_LIBRARY_PATH"}

  if [[ $OSTYPE == linux* ]]; then
    # The JVM finds its own files by the locale's encoding.
    __baton_replace LC_ALL C
    [[ $locale == *[Uu][Tt][Ff]* ]] || locale=en_US.UTF-8
    __baton_try_locale C.UTF-8 "$locale" || :
    # In a folder whose name it cannot decode, it would find no relative path.
    name=$(pwd -P 2>/dev/null)
    [[ $name =~ ^[[:print:]]*$ ]] || options+=("-Duser.dir=/proc/$$/cwd")
  fi

  limit=$(ulimit -Sv -Sn)
  if [[ $limit =~ -v\)\ +([0-9]+) ]]; then
    # Address space counts though it is never used, and malloc takes 64 MiB for each thread.
    options+=("-Xmx$((BASH_REMATCH[1] / 4))k" -Xss512k)
    __baton_replace MALLOC_ARENA_MAX 1
  fi
  if [[ $limit =~ -n\)\ +([0-9]+) ]]; then options+=("-Dbaton.descriptorLimit=${BASH_REMATCH[1]}"); fi

  # The JVM cannot tell the descriptors that it inherits from those that it opens.
  for name in /dev/fd/*; do
    [[ ! -e $name || $name -ef $0 ]] || descriptors+=,${name##*/}
  done
  options+=("-Dbaton.descriptors=${descriptors#,}")
}
