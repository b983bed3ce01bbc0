# Sourced by scripts/run, test and test_lowest, which set $root and $venv. All goes into $venv.
# A finished step leaves a mark there, so a second call skips it and a broken one is taken up again.

python="$venv/bin/python"
case "${OSTYPE:-}" in msys* | cygwin*) python="$venv/Scripts/python.exe" ;; esac

say() { printf '%s\n' "$*" >&2; }
fail() { say "Error: $*"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
imports() { "$python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$1'))"; }
pip_install() { "$python" -m pip install --quiet --disable-pip-version-check "$@" >&2; }

# A mark holds for one pyproject.toml in one folder.
state() { printf '%s %s' "$(cksum <"$root/pyproject.toml")" "$root"; }
marked() { [ -x "$python" ] && [ "$(cat "$venv/.done-$1" 2>/dev/null)" = "$(state)" ]; }
mark() { state >"$venv/.done-$1"; }

apt_install() {
    [ "$(id -u)" = 0 ] && has apt-get || return 1
    say "Installing $* with apt-get..."
    apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

make_venv_with() {
    "$1" -m venv "$venv" >/dev/null 2>&1 && "$python" -m pip --version >/dev/null 2>&1 && return
    # Debian's Python comes without ensurepip, but its pip can fill a bare environment.
    "$1" -m venv --without-pip "$venv" >/dev/null 2>&1 &&
        "$1" -m pip --python "$python" install --quiet pip >/dev/null 2>&1
}

make_venv() {
    "$python" -m pip --version >/dev/null 2>&1 && return
    [ -w "$root" ] || fail "$root is not writable, and .venv has to go there."
    rm -f "$venv"/.done-*
    local candidate recent=""
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.{11,12,13,14} python /usr/bin/python3; do
        "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
        recent=$candidate
        make_venv_with "$candidate" && return
        rm -f "$venv"/bin/python*
    done
    if apt_install python3-venv && /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        make_venv_with /usr/bin/python3 && return
    fi
    [ -z "$recent" ] || fail "$recent cannot make a virtual environment with pip in it." \
        "On Debian and Ubuntu, run: sudo apt install python3-venv"
    fail "Python 3.11 or later is missing. Install it, or name yours: PYTHON=/path/to/python $0"
}

# The first argument names extras, as in '[dev]'. The others go to pip.
install_project() {
    (cd "$root" && pip_install --editable ".${1:-}" "${@:2}") ||
        fail "pip could not install corefscope. Its message above gives the cause."
}

spacy_model_from_conda_forge() {
    has micromamba || return 1
    local scratch site
    scratch=$(mktemp -d)
    site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    if micromamba create --yes --quiet --no-deps --root-prefix "$scratch/root" --prefix "$scratch/model" \
        --override-channels --channel conda-forge spacy-model-en_core_web_sm >/dev/null 2>&1; then
        find "$scratch/model" -type d -name 'en_core_web_sm*' -prune -exec cp -R {} "$site" \;
    fi
    rm -rf "$scratch"
    imports en_core_web_sm
}

# The model is not on PyPI.
install_spacy_model() {
    imports en_core_web_sm && return
    say "Installing spaCy's English model..."
    "$python" -m spacy download en_core_web_sm >/dev/null 2>&1 || spacy_model_from_conda_forge
}

require_spacy_model() {
    install_spacy_model || fail "the tests need spaCy's English model, and it could not be" \
        "downloaded. Run '$python -m spacy download en_core_web_sm' to see why."
}

has_chromium() {
    has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome || marked chromium
}

install_chromium() {
    # The headless shell is quicker. Ubuntu's chromium only points to a snap, hence the second look.
    { apt_install chromium-headless-shell || apt_install chromium; } && has_chromium && return
    say "Downloading Playwright's Chromium..."
    "$python" -m playwright install chromium >&2 && mark chromium
}

# The arguments go to pytest. Without any, the whole suite runs in two processes.
run_tests() {
    has_chromium || install_chromium || fail "the browser tests need Chromium, and it could not be" \
        "installed. Put chromium or google-chrome on PATH. On Debian, run: sudo apt install chromium"
    if [ $# = 0 ]; then
        set -- --numprocesses 2 --dist loadfile
        export OMP_NUM_THREADS=1
    fi
    cd "$root"
    exec "$python" -m pytest "$@"
}
