# shellcheck shell=bash
# For the build and test scripts to source: finds a program or a Rust target, and installs it if it is missing.
PEP9_TOOLS=${PEP9_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/pep9}

from_conda() {
  local prefix=$PEP9_TOOLS/$1
  shift
  command -v micromamba >/dev/null || { echo "Install $*, or micromamba, and try again." >&2; return 1; }
  local verb=create
  [ -d "$prefix/conda-meta" ] && verb=install
  micromamba "$verb" --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
}

from_debian() {
  command -v apt-get >/dev/null || { echo "Install $*, and try again." >&2; return 1; }
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# need PROGRAM: puts it on PATH.
need() {
  command -v "$1" >/dev/null && return
  case $1 in
    chromium) from_debian chromium fonts-dejavu-core; return ;;
    x86_64-w64-mingw32-gcc) from_debian gcc-mingw-w64-x86-64-posix; return ;;
    wine) from_debian wine wine64; return ;;
    WebKitWebDriver) from_debian webkit2gtk-driver; return ;;
    xvfb-run) from_debian xvfb xauth; return ;;
    pdftotext) from_debian poppler-utils; return ;;
    firefox-esr | zip) from_debian "$1"; return ;;
    node) set -- node nodejs=20 ;;
    code-server) set -- code-server code-server=4.114 ;;
    *) set -- "$1" "$1" ;;
  esac
  [ -x "$PEP9_TOOLS/$1/bin/$1" ] || from_conda "$1" "$2"
  PATH=$PATH:$PEP9_TOOLS/$1/bin
}

# need_target TRIPLE: leaves on PATH a Rust that can compile for it.
need_target() {
  [ -d "$(rustc --print sysroot)/lib/rustlib/$1" ] && return
  local prefix=$PEP9_TOOLS/rust
  if [ ! -d "$prefix/lib/rustlib/$1" ]; then
    RUSTUP_MAX_RETRIES=0 rustup target add "$1" 2>/dev/null && return
    from_conda rust rust=1.96.0 "rust-std-$1=1.96.0"
  fi
  PATH=$prefix/bin:$PATH
}

# need_packages FOLDER: installs its npm packages, unless they are as new as the lockfile.
need_packages() {
  need node
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] || npm ci --prefix "$1" --no-audit --no-fund >&2
}
