# Shared by scripts/run, scripts/test and the start-* files, which set $root. Messages of the set-up
# go to standard error, so that standard output is quizgen's alone.

venv="$root/.venv"
bin="$venv/bin"
case "$(uname -s)" in MINGW* | MSYS* | CYGWIN*) bin="$venv/Scripts" ;; esac

note() { echo "quizgen set-up: $*" >&2; }

# system_install WHAT DEBIAN FEDORA ARCH HOMEBREW: install system packages, or say how to.
system_install() {
    if command -v apt-get >/dev/null; then
        how="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2"
        advice="sudo apt-get update && sudo apt-get install $2"
    elif command -v dnf >/dev/null; then
        how="dnf install -y -q $3" advice="sudo dnf install $3"
    elif command -v pacman >/dev/null; then
        how="pacman -S --needed --noconfirm $4" advice="sudo pacman -S $4"
    elif command -v brew >/dev/null && [ -n "$5" ]; then
        note "installing $1 with Homebrew"
        brew install $5 >&2 && return 0
        how="" advice="brew install $5"
    else
        note "$1 is missing. Install it, and run this again."
        return 1
    fi
    if [ -n "$how" ] && [ "$(id -u)" = 0 ]; then
        note "installing $1"
        sh -c "$how" >&2 </dev/null && return 0
    elif [ -n "$how" ] && sudo -n true 2>/dev/null; then
        note "installing $1"
        sudo -n sh -c "$how" >&2 </dev/null && return 0
    fi
    note "$1 is missing, and this script could not install it. Run: $advice"
    return 1
}

# find_python: set $python to one that is new enough. Failing that, set it to an older Python 3 or
# to nothing, and fail. The very newest comes late, since some packages may not be built for it yet.
find_python() {
    python=""
    for name in ${PYTHON:+"$PYTHON"} python3.13 python3.14 python3.12 python3.11 python3 python \
        "$bin/python"; do
        # A Mac's own python3 is too old, and asks to install Xcode when it is run.
        [ "$(uname -s) $(command -v "$name")" = "Darwin /usr/bin/python3" ] && continue
        version=$("$name" -c 'import sys; print("%d%02d" % sys.version_info[:2])' 2>/dev/null) ||
            continue
        [ "$version" -ge 306 ] && python=$name
        [ "$version" -ge 311 ] && return 0
    done
    return 1
}

# python_packages [EXTRAS]: make the virtual environment, unless it matches pyproject.toml already.
python_packages() {
    if ! find_python; then
        note "Python 3.11 or newer is needed. Get it from https://www.python.org/downloads/"
        exit 2
    fi
    [ -x "$bin/pip" ] || "$python" -c 'import ensurepip' 2>/dev/null ||
        system_install "Python's venv module" python3-venv python3 python "" || exit 2
    "$python" "$root/scripts/launch.py" --set-up "${1:-}" || exit
}

# launch HOW_TO_GET_PYTHON [OPTION...]: open the teacher's page. After an error, keep the window open.
launch() {
    how=$1 status=3
    shift
    [ -t 1 ] && printf '\033]0;quizgen\007' # the window's title
    trap : INT # Ctrl-C is for quizgen, which tidies up
    find_python
    if [ -n "$python" ]; then
        "$python" "$root/scripts/launch.py" "$@"
        status=$?
    fi
    trap - INT
    [ $status = 3 ] && printf '\nquizgen needs Python 3.11 or newer.\n%s\n' "$how"
    [ $status = 0 ] || { printf '\nPress Enter to close this window. ' && read -r _; }
    exit $status
}

# WeasyPrint needs Pango. Without it, Typst makes the PDFs.
pango() {
    if [ "$(uname -s)" = Darwin ] && command -v brew >/dev/null; then
        DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib:${DYLD_FALLBACK_LIBRARY_PATH:-/usr/lib}"
        export DYLD_FALLBACK_LIBRARY_PATH
    fi
    [ -e "$venv/has-pango" ] && return 0
    "$bin/python" -c 'import weasyprint.text.ffi as f; assert f.harfbuzz_subset' >/dev/null 2>&1 ||
        system_install Pango "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0" pango pango pango ||
        return 1
    touch "$venv/has-pango"
}
