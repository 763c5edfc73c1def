/* Gauges are averaged over the window, since Prometheus would repeat an old sample across a gap. */
#include "prometheus/usual.h"

#define SUMMED "sum by ($BY) (rate($S[$W]))"
#define PERCENT(kind) "100 * " kind " by ($BY) (rate($S[$W]))"
#define LEVEL(selector) "avg_over_time(" selector "[$W])"

/* Layers above a disk, and interfaces within the machine, would count its traffic twice. */
#define DISKS "{device!~\"(loop|ram|zram|dm-|md|sr|fd)[0-9]+\"}"
#define INTERFACES "{device!~\"lo|(veth|docker|br-|virbr|vnet|tap|cali|cni|flannel|lxc|bond).*\"}"
#define FILESYSTEMS "{fstype!~\"tmpfs|ramfs|overlay|squashfs|iso9660|nfs.*|fuse.*\"}"

#define MACHINE "instance"
#define POD "namespace,pod"
#define OF_PODS "{pod!=\"\",container!=\"\",container!=\"POD\"}"
#define VM "domain"

/* A container outside Kubernetes is named like a pod, after its machine. */
#define CONTAINER "namespace,pod"
#define OF_CONTAINERS "{pod=\"\",name!=\"\"}"
#define AS_POD(expression)                                                                         \
    "label_replace(label_replace(" expression                                                      \
    ", \"pod\", \"$1\", \"name\", \"(.*)\"), \"namespace\", \"$1\", \"instance\", \"(.*)\")"
#define SUMMED_AS_POD "sum by ($BY) (" AS_POD("rate($S[$W])") ")"

const FsUsualQuery fs_usual_queries[] = {
    {"cpu_percent", "node_cpu_seconds_total{mode=\"idle\"}",
     "clamp_min(100 - " PERCENT("avg") ", 0)", MACHINE},
    {"cpu_iowait_percent", "node_cpu_seconds_total{mode=\"iowait\"}", PERCENT("avg"), MACHINE},
    {"cpu_steal_percent", "node_cpu_seconds_total{mode=\"steal\"}", PERCENT("avg"), MACHINE},
    {"memory_percent", "node_memory_MemAvailable_bytes",
     "100 - 100 * avg by ($BY) (" LEVEL("$S") " / " LEVEL("node_memory_MemTotal_bytes") ")",
     MACHINE},
    {"disk_read_bytes_per_s", "node_disk_read_bytes_total" DISKS, SUMMED, MACHINE},
    {"disk_written_bytes_per_s", "node_disk_written_bytes_total" DISKS, SUMMED, MACHINE},
    {"disk_busy_percent", "node_disk_io_time_seconds_total" DISKS, PERCENT("max"), MACHINE},
    {"filesystem_percent", "node_filesystem_avail_bytes" FILESYSTEMS,
     "100 - 100 * min by ($BY) (" LEVEL("$S") " / (" LEVEL("node_filesystem_size_bytes") " > 0))",
     MACHINE},
    {"network_in_bytes_per_s", "node_network_receive_bytes_total" INTERFACES, SUMMED, MACHINE},
    {"network_out_bytes_per_s", "node_network_transmit_bytes_total" INTERFACES, SUMMED, MACHINE},
    {"cpu_pressure_percent", "node_pressure_cpu_waiting_seconds_total", PERCENT("max"), MACHINE},
    {"memory_pressure_percent", "node_pressure_memory_waiting_seconds_total", PERCENT("max"),
     MACHINE},
    {"io_pressure_percent", "node_pressure_io_waiting_seconds_total", PERCENT("max"), MACHINE},

    {"cpu_cores", "container_cpu_usage_seconds_total" OF_PODS, SUMMED, POD},
    {"cpu_throttled_percent", "container_cpu_cfs_throttled_seconds_total" OF_PODS, PERCENT("sum"),
     POD},
    {"memory_bytes", "container_memory_working_set_bytes" OF_PODS, "sum by ($BY) (" LEVEL("$S") ")",
     POD},
    {"disk_read_bytes_per_s", "container_fs_reads_bytes_total" OF_PODS, SUMMED, POD},
    {"disk_written_bytes_per_s", "container_fs_writes_bytes_total" OF_PODS, SUMMED, POD},
    {"network_in_bytes_per_s", "container_network_receive_bytes_total{pod!=\"\"}", SUMMED, POD},
    {"network_out_bytes_per_s", "container_network_transmit_bytes_total{pod!=\"\"}", SUMMED, POD},

    {"cpu_cores", "container_cpu_usage_seconds_total" OF_CONTAINERS, SUMMED_AS_POD, CONTAINER},
    {"memory_bytes", "container_memory_working_set_bytes" OF_CONTAINERS,
     "sum by ($BY) (" AS_POD(LEVEL("$S")) ")", CONTAINER},
    {"disk_read_bytes_per_s", "container_fs_reads_bytes_total" OF_CONTAINERS, SUMMED_AS_POD,
     CONTAINER},
    {"disk_written_bytes_per_s", "container_fs_writes_bytes_total" OF_CONTAINERS, SUMMED_AS_POD,
     CONTAINER},
    {"network_in_bytes_per_s", "container_network_receive_bytes_total" OF_CONTAINERS, SUMMED_AS_POD,
     CONTAINER},
    {"network_out_bytes_per_s", "container_network_transmit_bytes_total" OF_CONTAINERS,
     SUMMED_AS_POD, CONTAINER},

    {"cpu_cores", "libvirt_domain_info_cpu_time_seconds_total", SUMMED, VM},
    {"memory_bytes", "libvirt_domain_info_memory_usage_bytes", "max by ($BY) (" LEVEL("$S") ")",
     VM},
    {"memory_percent", "libvirt_domain_memory_stats_used_percent", "max by ($BY) (" LEVEL("$S") ")",
     VM},
    {"disk_read_bytes_per_s", "libvirt_domain_block_stats_read_bytes_total", SUMMED, VM},
    {"disk_written_bytes_per_s", "libvirt_domain_block_stats_write_bytes_total", SUMMED, VM},
    {"network_in_bytes_per_s", "libvirt_domain_interface_stats_receive_bytes_total", SUMMED, VM},
    {"network_out_bytes_per_s", "libvirt_domain_interface_stats_transmit_bytes_total", SUMMED, VM},
    {0},
};
