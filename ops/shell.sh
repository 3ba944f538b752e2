# shellcheck shell=bash
# What ops/run, ops/test, ops/package and .ci/run share: the packages they need, and the build. Source it.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# Debian 12's names. A new one also needs a line in `have`, unless it is named after its command.
# shellcheck disable=SC2034
{
    run_packages=(gcc libc6-dev make cmake pkgconf libuv1-dev libpq-dev libssl-dev libjansson-dev
        libcurl4-openssl-dev libutf8proc-dev libcsv-dev ca-certificates uthash-dev node-llhttp postgresql-15)
    test_packages=("${run_packages[@]}" libcmocka-dev nodejs npm haproxy openssl hledger
        chromium-headless-shell firefox-esr prometheus libfaketime pgbouncer)
    deb_packages=("${run_packages[@]}" dpkg-dev file)
    long_packages=("${test_packages[@]}" clang libclang-rt-14-dev git dpkg-dev file systemd
        debootstrap buildah)
    lint_packages=("${test_packages[@]}" git clang-format clang-tidy shellcheck)
}

fail() {
    printf '%s: %s\n' "$0" "$*" >&2
    exit 1
}

have_header() {
    "${CC:-cc}" -E -include "$1" -x c /dev/null
}

have_postgres() {
    local program
    for program in "${PGBIN-}/postgres" /usr/lib/postgresql/*/bin/postgres "$(pg_config --bindir)/postgres" postgres; do
        if [[ $("$program" --version) =~ [0-9]+ ]] && ((BASH_REMATCH[0] >= 15)); then
            return 0
        fi
    done
    return 1
}

have_node() {
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
        process.exit(major > 18 || (major === 18 && minor >= 18) ? 0 : 1)'
}

have_authorities() {
    [[ -s /etc/ssl/certs/ca-certificates.crt || -s $(curl-config --ca) ]]
}

have_faketime() {
    local library
    for library in /usr/{lib,lib64,local/lib,lib/*}/faketime/libfaketimeMT.so.1; do
        if [[ -f $library ]]; then
            return 0
        fi
    done
    return 1
}

have_fuzzer() {
    clang -fsanitize=fuzzer,address -x c -o /dev/null - <<<'int LLVMFuzzerTestOneInput;'
}

# Looks for the thing itself and not for its package, since it may have come from elsewhere.
have() {
    case $1 in
    gcc) command -v "${CC:-cc}" ;;
    libc6-dev) have_header stdio.h ;;
    pkgconf) command -v pkg-config ;;
    libuv1-dev) pkg-config 'libuv >= 1.44' ;;
    libpq-dev) pkg-config 'libpq >= 15' ;;
    libssl-dev) pkg-config 'libcrypto >= 3' ;;
    libjansson-dev) pkg-config 'jansson >= 2.14' ;;
    libcurl4-openssl-dev) pkg-config 'libcurl >= 7.87' ;;
    libutf8proc-dev) pkg-config libutf8proc ;;
    libcsv-dev) have_header csv.h ;;
    ca-certificates) have_authorities ;;
    libcmocka-dev) pkg-config cmocka ;;
    uthash-dev) have_header uthash.h ;;
    node-llhttp) [[ -f /usr/share/llhttp/llhttp.c ]] || pkg-config 'libllhttp >= 9' ;;
    postgresql-15) have_postgres ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    systemd) command -v systemd-analyze ;;
    nodejs) have_node ;;
    prometheus) command -v prometheus && command -v promtool ;;
    libfaketime) have_faketime ;;
    libclang-rt-14-dev) have_fuzzer ;;
    *) command -v "$1" ;;
    esac
}

list_missing() {
    local package
    for package; do
        have "$package" &>/dev/null || echo "$package"
    done
}

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# need PACKAGE...: installs those that are missing on Debian 12, and names them elsewhere.
need() {
    local missing
    PATH=$PATH:/usr/sbin # the folder of haproxy and pgbouncer, which an ordinary user's PATH lacks
    mapfile -t missing < <(list_missing "$@")
    if ((${#missing[@]} == 0)); then
        return
    fi
    is_debian_12 || fail "install your system's equivalents of these Debian packages: ${missing[*]}"

    echo "Installing ${missing[*]}" >&2
    if ((EUID == 0)); then
        bash "$root/ops/install-packages" "${missing[@]}" >&2
    elif command -v sudo >/dev/null; then
        sudo bash "$root/ops/install-packages" "${missing[@]}" >&2
    else
        false
    fi || fail "could not install them; as root, run: $root/ops/install-packages ${missing[*]}"

    mapfile -t missing < <(list_missing "$@")
    ((${#missing[@]} == 0)) || fail "installed, but too old or hidden on the PATH: ${missing[*]}"
}

need_node_modules() {
    local installed=$root/tests/node_modules/.installed-lock.json
    if ! cmp -s "$root/tests/package-lock.json" "$installed"; then
        (cd "$root/tests" && npm ci --include=dev --ignore-scripts --no-audit --no-fund)
        cp "$root/tests/package-lock.json" "$installed"
    fi
}

# build FOLDER TARGET [CMAKE_OPTION...], with FOLDER relative to the checkout.
build() {
    local folder=$root/$1 target=$2 fresh=()
    shift 2
    if ! mkdir -p "$folder" || [[ ! -w $folder ]]; then
        fail "cannot write to $folder; if another user built it, remove it"
    fi
    (
        exec 9<"$folder"
        flock 9 # two terminals may start at once
        # CMake refuses the cache of a checkout that has since been moved or copied.
        grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" || fresh=(--fresh)
        cmake "${fresh[@]}" -S "$root" -B "$folder" --log-level=WARNING \
            -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF "$@"
        echo "-- Building"
        cmake --build "$folder" --target "$target" --parallel "$(nproc)"
    ) >&2
}
