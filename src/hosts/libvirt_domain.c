#include "hosts/libvirt_domain.h"

#include <math.h>
#include <stdlib.h>

#include "hosts/libvirt_error.h"

static const double NANOSECOND = 1e-9;

void fs_domain_clear(FsDomain *domain)
{
    g_clear_pointer(&domain->handle, virDomainFree);
    g_clear_pointer(&domain->disks, g_ptr_array_unref);
    g_clear_pointer(&domain->interfaces, g_ptr_array_unref);
}

const char *fs_markup_attribute(const char **names, const char **values, const char *name)
{
    for (; *names; names++, values++)
        if (g_str_equal(*names, name))
            return *values;
    return "";
}

bool fs_markup_parse(const char *xml, const GMarkupParser *parser, void *data, GError **error)
{
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(parser, 0, data, NULL);
    g_autoptr(GError) flaw = NULL;
    return g_markup_parse_context_parse(context, xml, -1, &flaw) ||
           fs_fail(error, FS_ERROR_INPUT, "cannot read the domain's XML: %s", flaw->message);
}

static void note_device(GMarkupParseContext *context, const char *element, const char **names,
                        const char **values, void *data, G_GNUC_UNUSED GError **error)
{
    FsDomain *domain = data;
    const GSList *above = g_markup_parse_context_get_element_stack(context)->next;
    const char *parent = above ? above->data : "";
    const char *device = fs_markup_attribute(names, values, "dev");
    if (g_str_equal(element, "target") && *device) {
        if (g_str_equal(parent, "disk"))
            g_ptr_array_add(domain->disks, g_strdup(device));
        else if (g_str_equal(parent, "interface"))
            g_ptr_array_add(domain->interfaces, g_strdup(device));
    } else if (g_str_equal(element, "memballoon")) {
        domain->has_balloon = !g_str_equal(fs_markup_attribute(names, values, "model"), "none");
        domain->balloon_deflates_itself =
            g_str_equal(fs_markup_attribute(names, values, "autodeflate"), "on");
    } else if (g_str_equal(element, "stats") && g_str_equal(parent, "memballoon")) {
        domain->statistics_period = strtol(fs_markup_attribute(names, values, "period"), NULL, 10);
    }
}

bool fs_domain_read_devices(FsDomain *domain, GError **error)
{
    g_autofree char *xml = virDomainGetXMLDesc(domain->handle, 0);
    if (!xml)
        return fs_libvirt_fail(error, "read the domain's XML");
    domain->disks = g_ptr_array_new_with_free_func(g_free);
    domain->interfaces = g_ptr_array_new_with_free_func(g_free);
    domain->has_balloon = true; /* Xen's is built in, and need not be listed */
    return fs_markup_parse(xml, &(GMarkupParser){.start_element = note_device}, domain, error);
}

bool fs_domain_has_job(const FsDomain *domain)
{
    virDomainJobInfo job;
    return virDomainGetJobInfo(domain->handle, &job) == 0 &&
           (job.type == VIR_DOMAIN_JOB_BOUNDED || job.type == VIR_DOMAIN_JOB_UNBOUNDED);
}

bool fs_domain_may_change(const FsDomain *domain, GError **error)
{
    if (fs_domain_has_job(domain))
        return fs_fail(error, FS_ERROR_SYSTEM, "the domain is being moved or saved");
    return fs_errand_is_awaited(domain->errand, error);
}

/* libvirt gives -1 for what a device does not count. */
static void add(double *total, double amount)
{
    if (amount >= 0)
        *total = isnan(*total) ? amount : *total + amount;
}

static void read_system_time(const FsDomain *domain, double *seconds)
{
    virTypedParameter fields[8] = {0};
    int count = virDomainGetCPUStats(domain->handle, fields, G_N_ELEMENTS(fields), -1, 1, 0);
    if (count <= 0)
        return;
    unsigned long long time;
    if (virTypedParamsGetULLong(fields, count, VIR_DOMAIN_CPU_STATS_SYSTEMTIME, &time) == 1)
        *seconds = time * NANOSECOND;
    virTypedParamsClear(fields, count);
}

/* What the guest calls steal time. Only QEMU tells, and it does not single out the quota's part. */
static void read_waiting_time(const FsDomain *domain, double *seconds)
{
    virDomainStatsRecordPtr *records = NULL;
    if (virDomainListGetStats((virDomainPtr[]){domain->handle, NULL}, VIR_DOMAIN_STATS_VCPU,
                              &records, VIR_CONNECT_GET_ALL_DOMAINS_STATS_NOWAIT) == 1) {
        for (int i = 0; i < records[0]->nparams; i++) {
            const virTypedParameter *field = &records[0]->params[i];
            if (field->type == VIR_TYPED_PARAM_ULLONG && g_str_has_suffix(field->field, ".delay"))
                add(seconds, field->value.ul * NANOSECOND);
        }
    }
    virDomainStatsRecordListFree(records);
}

void fs_domain_read_totals(const FsDomain *domain, double values[FS_MEASURES])
{
    values[FS_CPU_USED] = domain->info.cpuTime * NANOSECOND;
    read_system_time(domain, &values[FS_CPU_SYSTEM]);
    read_waiting_time(domain, &values[FS_CPU_PRESSURE]);
    for (guint i = 0; i < domain->disks->len; i++) {
        virDomainBlockStatsStruct disk;
        if (virDomainBlockStats(domain->handle, domain->disks->pdata[i], &disk, sizeof disk) < 0)
            continue;
        add(&values[FS_DISK_READ], disk.rd_bytes);
        add(&values[FS_DISK_WRITTEN], disk.wr_bytes);
    }
    for (guint i = 0; i < domain->interfaces->len; i++) {
        virDomainInterfaceStatsStruct traffic;
        const char *name = domain->interfaces->pdata[i];
        if (virDomainInterfaceStats(domain->handle, name, &traffic, sizeof traffic) < 0)
            continue;
        add(&values[FS_NETWORK_IN], traffic.rx_bytes);
        add(&values[FS_NETWORK_OUT], traffic.tx_bytes);
    }
}
