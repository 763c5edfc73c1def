#!/bin/bash
# Two libvirt hosts and one small QEMU guest, all on this machine. Needs root, but not KVM.
# Usage: tools/two-hosts.sh up|down FOLDER
#
# Each host is a libvirtd in its own mount, UTS and cgroup namespaces. It loads only the QEMU
# driver, so it makes no networks or firewall rules, and it sees only a cgroup made for it.
# `up` starts the guest vm1 on host a, and exits with 77 if this machine cannot run the hosts.
#
#   FOLDER/a/uri, FOLDER/b/uri   how to reach each host
#   FOLDER/a/run/libvirtd.pid    its daemon
#
# PORTS          Four loopback ports: for the guest's 80 and 81 while on a, and then while on b.
# GUEST_OVERLAY  A folder to copy over the guest's root. Its /rc runs at boot; /www is on port 80.
# KERNEL_CACHE   Where Debian's cloud kernel is kept once downloaded (build/guest-kernel).
#
# Migrate with --p2p --tunnelled. Without them, QEMU listens on every address.
set -euo pipefail

die() {
    echo "two-hosts: $*" >&2
    exit 1
}

skip() {
    echo "two-hosts: $*" >&2
    exit 77
}

(($# >= 2)) || die "usage: $0 up|down FOLDER"
PATH=$PATH:/usr/sbin:/sbin
self=$(realpath "$0")
folder=$(realpath -m "$2")
kernel=${KERNEL_CACHE:-${self%/*/*}/build/guest-kernel}
read -r -a ports <<<"${PORTS:-22180 22181 22280 22281}"
tag=two-hosts-$(cksum <<<"$folder" | cut -d' ' -f1)
modules=(virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci virtio_balloon
    virtio_blk failover net_failover virtio_net)

on() {
    virsh -q -c "$(<"$folder/$1/uri")" "${@:2}"
}

# wait_for SECONDS COMMAND...
wait_for() {
    local end=$((SECONDS + $1))
    until "${@:2}" &>/dev/null; do
        ((SECONDS < end)) || return 1
        sleep 0.1
    done
}

# The cgroup v1 hierarchies with cpu or cpuacct, which may be one, each with our place in it.
v1_hierarchies() {
    awk -F: '$2 ~ /(^|,)cpu(acct)?(,|$)/ { print $2, $3 }' /proc/self/cgroup
}

own_v2_group() {
    local path
    path=$(sed -n 's/^0:://p' /proc/self/cgroup)
    echo "/sys/fs/cgroup${path%/}"
}

# On cgroup v2, a group with processes in it cannot pass a controller down, unless it is the root.
needs_scope() {
    [[ -z $(v1_hierarchies) ]] && ! grep -qsw cpu "$(own_v2_group)/cgroup.subtree_control"
}

check_machine() {
    ((EUID == 0)) || skip "the hosts need root"
    local program
    for program in libvirtd virsh qemu-system-x86_64 busybox curl; do
        command -v $program >/dev/null || skip "$program is missing: run tools/setup.sh test"
    done
    ! ldd "$(command -v busybox)" &>/dev/null || skip "the guest needs busybox-static"
    unshare --mount --uts --cgroup true 2>/dev/null || skip "namespaces may not be made here"
    if needs_scope && [[ ! -d /run/systemd/system ]]; then
        skip "$(own_v2_group) passes no cpu controller down, and there is no systemd to ask for one"
    fi
}

fetch_kernel() {
    [[ -e $kernel/vmlinuz ]] && return
    local download=$folder/download package module
    mkdir -p "$download" "$kernel"
    package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends:/ { print $2 }') || true
    (cd "$download" && apt-get -qq -o APT::Sandbox::User=root download "$package") ||
        skip "cannot download Debian's linux-image-cloud-amd64 for the guest: try apt-get update"
    dpkg-deb -x "$download/$package"_*.deb "$download"
    # A module that is missing is built in.
    for module in "${modules[@]}"; do
        find "$download" -name "$module.ko.xz" -exec busybox unxz {} \;
        find "$download" -name "$module.ko" -exec cp {} "$kernel/" \;
    done
    cp "$download"/boot/vmlinuz-* "$kernel/vmlinuz.$$"
    mv "$kernel/vmlinuz.$$" "$kernel/vmlinuz"
    rm -r "$download"
}

build_guest() {
    local root=$folder/root module
    rm -rf "$root"
    mkdir -p "$root"/{bin,dev,proc,sys,tmp,modules,www} "$folder/images"
    cp "$(command -v busybox)" "$root/bin/"
    for module in "${modules[@]}"; do
        [[ -e $kernel/$module.ko ]] || continue
        cp "$kernel/$module.ko" "$root/modules/"
        echo "$module" >>"$root/modules/order"
    done
    cat >"$root/init" <<'END'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t devtmpfs dev /dev
mount -t cgroup2 cgroup /sys/fs/cgroup
for module in $(cat /modules/order); do insmod /modules/$module.ko; done
ip link set lo up
for card in 0 1; do
    ip addr add 10.0.$card.15/24 dev eth$card
    ip link set eth$card up
done
[ -x /rc ] && /rc &
httpd -p 80 -h /www
# There is no udev to bring a new CPU online.
while sleep 1; do
    for switch in /sys/devices/system/cpu/cpu[1-9]/online; do
        [ -e $switch ] && read online <$switch && [ $online = 0 ] && echo 1 >$switch
    done
done
END
    chmod +x "$root/init"
    echo ok >"$root/www/index.html"
    [[ -z ${GUEST_OVERLAY:-} ]] || cp -a "$GUEST_OVERLAY/." "$root/"
    (cd "$root" && find . | busybox cpio -o -H newc 2>/dev/null) >"$folder/images/initrd"
    rm -r "$root"
    cp "$kernel/vmlinuz" "$folder/images/"
    truncate -s 64M "$folder/images/disk.raw"
}

# libvirt refuses to migrate a writable disk that it does not know to be shared. The forwarded
# ports are in a file of each host, so that one definition suits both.
describe_guest() {
    cat <<'END'
<domain type='qemu' xmlns:qemu='http://libvirt.org/schemas/domain/qemu/1.0'>
  <name>vm1</name>
  <memory unit='MiB'>512</memory>
  <currentMemory unit='MiB'>256</currentMemory>
  <vcpu current='1'>2</vcpu>
  <os>
    <type arch='x86_64' machine='pc'>hvm</type>
    <kernel>/var/lib/libvirt/images/vmlinuz</kernel>
    <initrd>/var/lib/libvirt/images/initrd</initrd>
    <cmdline>console=ttyS0 quiet panic=-1</cmdline>
  </os>
  <features><acpi/></features>
  <on_reboot>destroy</on_reboot>
  <devices>
    <controller type='usb' model='none'/>
    <disk type='file' device='disk'>
      <driver name='qemu' type='raw'/>
      <source file='/var/lib/libvirt/images/disk.raw'/>
      <target dev='vda' bus='virtio'/>
      <readonly/>
    </disk>
    <serial type='file'><source path='/var/log/console/vm1.log'/></serial>
    <memballoon model='virtio'/>
  </devices>
  <qemu:commandline>
    <qemu:arg value='-readconfig'/>
    <qemu:arg value='/etc/libvirt/vm1.net'/>
    <qemu:arg value='-device'/>
    <qemu:arg value='virtio-net-pci,netdev=n0,addr=0x10,romfile='/>
    <qemu:arg value='-device'/>
    <qemu:arg value='virtio-net-pci,netdev=n1,addr=0x11,romfile='/>
  </qemu:commandline>
</domain>
END
}

# configure_host NAME PORT PORT
configure_host() {
    local host=$folder/$1 forwarded=("${@:2}")
    rm -rf "$host"
    mkdir -p "$host"/{etc,run,lib/libvirt/images,log/console,cache,dev,drivers}
    chown 65534 "$host/log/console"
    echo "qemu+unix:///system?socket=$host/run/libvirt/libvirt-sock" >"$host/uri"
    ln -s /usr/lib/*/libvirt/connection-driver/libvirt_driver_qemu.so "$host/drivers/"
    printf '127.0.0.1 %s\n' localhost host-a host-b >"$host/hosts"
    # Debian's libvirtd insists on a user libvirt-qemu.
    printf '%s:x:%s::/nonexistent:/bin/false\n' root 0:0 libvirt-qemu 65534:65534 >"$host/passwd"
    printf '%s:x:%s:\n' root 0 libvirt-qemu 65534 >"$host/group"
    cat >"$host/etc/libvirtd.conf" <<END
host_uuid = "$(</proc/sys/kernel/random/uuid)"
listen_tls = 0
listen_tcp = 0
auth_unix_ro = "none"
auth_unix_rw = "none"
unix_sock_ro_perms = "0700"
unix_sock_rw_perms = "0700"
END
    cat >"$host/etc/qemu.conf" <<END
security_driver = "none"
dynamic_ownership = 0
remember_owner = 0
namespaces = []
stdio_handler = "file"
cgroup_controllers = [ "cpu", "cpuacct" ]
END
    # In a file, QEMU takes only one forwarded port for each network.
    local card
    for card in 0 1; do
        cat <<END
[netdev "n$card"]
  type = "user"
  restrict = "on"
  ipv6 = "off"
  net = "10.0.$card.0/24"
  hostfwd = "tcp:127.0.0.1:${forwarded[card]}-:8$card"
END
    done >"$host/etc/vm1.net"
}

make_group() {
    mkdir "$2" 2>/dev/null || skip "cannot make the cgroup $2"
    echo "$2" >>"$folder/$1/cgroups"
    # On a busy machine too, it should be the quota that limits the guest.
    [[ ! -e $2/cpu.shares ]] || echo 10240 >"$2/cpu.shares"
    [[ ! -e $2/cpu.weight ]] || echo 1000 >"$2/cpu.weight"
}

start_host() {
    local launcher=() controllers path mount
    if needs_scope; then
        launcher=(systemd-run --quiet --collect --scope --unit "$tag-$1" --property Delegate=yes
            --property CPUWeight=1000)
    elif [[ -z $(v1_hierarchies) ]]; then
        make_group "$1" "$(own_v2_group)/$tag-$1"
    else
        while read -r controllers path; do
            mount=$(findmnt -fn -t cgroup -O "$controllers" -o TARGET) ||
                skip "the cgroup controller $controllers is not mounted"
            make_group "$1" "$mount${path%/}/$tag-$1"
        done <<<"$(v1_hierarchies)"
    fi
    setsid "${launcher[@]}" "$self" _join "$folder" "$1" </dev/null &>"$folder/$1/libvirtd.log" &
}

# Enters the host's cgroups, or else the scope that systemd made, and makes them a namespace's root.
join_host() {
    local list=$folder/$1/cgroups group
    [[ -e $list ]] || own_v2_group >"$list"
    while read -r group; do
        [[ ${group%.scope} == */"$tag-$1" ]] || die "$group is not the cgroup of host $1"
        echo $$ >"$group/cgroup.procs"
    done <"$list"
    exec unshare --mount --propagation private --uts --cgroup "$self" _daemon "$folder" "$1"
}

mount_own_cgroups() {
    local hierarchies controllers
    hierarchies=$(v1_hierarchies)
    umount -R /sys/fs/cgroup
    if [[ -z $hierarchies ]]; then
        mount -t cgroup2 cgroup /sys/fs/cgroup
        mkdir /sys/fs/cgroup/daemon
        echo $$ >/sys/fs/cgroup/daemon/cgroup.procs
        echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
        return
    fi
    mount -t tmpfs cgroups /sys/fs/cgroup
    while read -r controllers _; do
        mkdir "/sys/fs/cgroup/$controllers"
        mount -t cgroup -o "$controllers" cgroup "/sys/fs/cgroup/$controllers"
        if [[ $controllers == *,* ]]; then
            ln -s "$controllers" /sys/fs/cgroup/cpu
            ln -s "$controllers" /sys/fs/cgroup/cpuacct
        fi
    done <<<"$hierarchies"
}

become_daemon() {
    local host=$folder/$1 name
    [[ $(readlink /proc/self/ns/mnt) != "$(readlink /proc/$PPID/ns/mnt)" ]] ||
        die "not in a private namespace"
    hostname "host-$1"
    mount_own_cgroups
    mount -t tmpfs -o mode=755 dev "$host/dev"
    cp -a /dev/{null,zero,random,urandom} "$host/dev/"
    ln -s /proc/self/fd "$host/dev/fd"
    mount -n --move "$host/dev" /dev
    for name in hosts passwd group; do mount --bind "$host/$name" /etc/$name; done
    mount --bind "$host/etc" /etc/libvirt
    mount --bind "$host/run" /run
    for name in lib log cache; do mount --bind "$host/$name" /var/$name; done
    mount --bind "$folder/images" /var/lib/libvirt/images
    exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LIBVIRT_DRIVER_DIR="$host/drivers" libvirtd
}

up() {
    check_machine
    [[ ! $folder =~ ^/(run|dev|var/(lib|log|cache))/ ]] || die "the hosts cannot see $folder"
    # The path goes into a URI, and into a socket's address.
    [[ $folder =~ ^[A-Za-z0-9/._-]{2,70}$ ]] || die "FOLDER must be a plain path of at most 70 bytes"
    [[ ! -e $folder/a/cgroups && ! -e $folder/b/cgroups ]] || die "already up: run down first"
    ((${#ports[@]} == 4)) || die "PORTS must be four numbers"
    umask 022
    mkdir -p "$folder"
    trap down EXIT
    fetch_kernel
    build_guest
    configure_host a "${ports[@]:0:2}"
    configure_host b "${ports[@]:2:2}"
    local name
    for name in a b; do start_host $name; done
    for name in a b; do
        wait_for 30 on $name version || die "host $name did not start: $(<"$folder/$name/libvirtd.log")"
    done
    describe_guest >"$folder/vm1.xml"
    on a define "$folder/vm1.xml"
    on a start vm1
    wait_for 120 curl -fs --noproxy '*' -m 1 "http://127.0.0.1:${ports[0]}/" ||
        die "the guest did not answer: $(tail "$folder/a/log/console/vm1.log")"
    trap - EXIT
    cat "$folder"/{a,b}/uri
}

remove_group() {
    [[ -d $1 ]] || return 0
    find "$1" -name cgroup.procs -exec cat {} + | sort -u | xargs -r kill -KILL || true
    find "$1" -depth -type d -exec rmdir {} +
}

# Ends exactly the processes in the cgroups that `up` made.
down() {
    local name group
    for name in a b; do
        [[ -e $folder/$name/cgroups ]] || continue
        while read -r group; do
            [[ ${group%.scope} == */"$tag-$name" ]] || continue
            wait_for 20 remove_group "$group" || die "cannot remove $group"
        done <"$folder/$name/cgroups"
        rm "$folder/$name/cgroups"
    done
}

case $1 in
up | down) "$1" ;;
_join) join_host "$3" ;;
_daemon) become_daemon "$3" ;;
*) die "usage: $0 up|down FOLDER" ;;
esac
