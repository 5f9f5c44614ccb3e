# Finds the JDK and Maven. The scripts beside this one source it.

fail() {
  echo "$*" >&2
  exit 2
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail "No java in ${JAVA_HOME:-PATH}. Install a JDK, version 17 or later, and put it on PATH or set JAVA_HOME."

# Under the C locale Java 17 garbles arguments and file names that are not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) export LC_ALL=C.UTF-8 ;;
esac

as_root() {
  if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

install_maven() {
  if command -v apt-get >/dev/null; then
    as_root apt-get update -q && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy maven
  elif command -v dnf >/dev/null; then
    as_root dnf install -qy maven
  elif command -v brew >/dev/null; then
    brew install maven
  else
    return 1
  fi
}

require_maven() {
  command -v mvn >/dev/null && return
  echo "Installing Maven, which builds Silt" >&2
  install_maven >&2 </dev/null ||
    fail "Maven is missing and could not be installed. Run 'sudo apt-get install maven' or your system's equivalent, or see https://maven.apache.org/install.html."
}
