#!/bin/bash
# Installs the missing Debian packages of the named groups.
# Usage: tools/setup.sh build|test|lint|fuzz|bench|cluster...
set -euo pipefail

declare -A groups=(
    [build]="gcc libc6-dev make cmake pkgconf tzdata libglib2.0-dev libcsv-dev libarchive-dev
             libuchardet-dev libyajl-dev zlib1g-dev libsqlite3-dev libzstd-dev libmicrohttpd-dev
             libvirt-dev libcurl4-gnutls-dev libinih-dev libsnappy-dev libxxhash-dev
             libnats-dev nodejs npm"
    [test]="python3-pytest python3-pytest-xdist python3-numpy python3-pandas python3-yaml
            python3-jsonschema openssl chromium libvirt-daemon libvirt-clients qemu-system-x86
            busybox-static curl prometheus prometheus-node-exporter prometheus-alertmanager
            victoria-metrics nats-server"
    [lint]="clang-format clang-tidy jq shellcheck flake8 mypy python3-numpy"
    [fuzz]="clang libclang-rt-dev"
    [bench]="time python3-numpy python3-pandas python3-statsmodels python3-sklearn
             python3-matplotlib chromium postgresql libvirt-daemon libvirt-clients qemu-system-x86
             busybox-static curl prometheus victoria-metrics nats-server"
    [cluster]="nats-server"
)

policy=/usr/sbin/policy-rc.d
saved_policy=$policy.before-forestall

say() {
    echo "setup: $*" >&2
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

boot_links() {
    find /etc/systemd/system /etc/rc[2-5].d -type l 2>/dev/null || true
}

# A package may start its service, and enable it for the next boot. The project needs neither.
hold_services() {
    links_before=$(boot_links)
    if [[ -e $policy && ! -e $saved_policy ]]; then
        mv "$policy" "$saved_policy"
    fi
    trap release_services EXIT
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod 755 "$policy"
}

release_services() {
    rm -f "$policy"
    if [[ -e $saved_policy ]]; then
        mv "$saved_policy" "$policy"
    fi
    local link
    boot_links | while read -r link; do
        grep -qxF "$link" <<<"$links_before" && continue
        case $link in
        *.wants/*) rm -f "$link" ;;
        /etc/rc?.d/S*) update-rc.d "${link#/etc/rc?.d/S??}" disable ;;
        esac
    done
}

install_packages() {
    export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 PATH=$PATH:/usr/sbin:/sbin
    say "installing $*"
    hold_services
    # One broken third-party source must not stop an install from the others.
    apt-get -q update </dev/null >&2 || say "some package lists could not be updated"
    apt-get -q -y -o DPkg::Lock::Timeout=300 --no-install-recommends install "$@" </dev/null >&2
}

wanted=()
for group in "${@:-build}"; do
    if [[ ! -v groups[$group] ]]; then
        say "the groups are build, test, lint, fuzz, bench and cluster, not \"$group\""
        exit 2
    fi
    read -r -d '' -a packages <<<"${groups[$group]}" || true
    wanted+=("${packages[@]}")
done
mapfile -t wanted <<<"$(printf '%s\n' "${wanted[@]}" | sort -u)"

if ! command -v apt-get >/dev/null; then
    say "this system has no apt, so nothing is checked or installed."
    say "If the next step fails, install its equivalents of: ${wanted[*]}"
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    # Node often comes from elsewhere, and Debian's npm would then refuse to install beside it.
    [[ $package =~ ^(nodejs|npm)$ ]] && command -v npm >/dev/null && continue
    is_installed "$package" || missing+=("$package")
done

if ((${#missing[@]} == 0)); then
    exit 0
elif ((EUID == 0)); then
    install_packages "${missing[@]}"
elif command -v sudo >/dev/null; then
    say "using sudo to install ${missing[*]}"
    exec sudo -- bash "$0" "$@"
else
    say "there is no sudo. As root, run: apt-get install ${missing[*]}"
    exit 1
fi
