#include "hosts/libvirt_cpu.h"

#include <libvirt/virterror.h>
#include <math.h>

#include "hosts/libvirt_error.h"

enum { DEFAULT_PERIOD = 100000, LEAST_QUOTA = 1000 }; /* microseconds */
static const double ROUNDING = 0.001;                 /* cores */

/* QEMU has a quota for the whole domain and one for each vCPU. Xen has a cap, in percent. */
typedef enum { WHOLE, EACH, CAP, QUOTAS } Kind;

static const struct {
    const char *quota, *period;
} fields_of[QUOTAS] = {
    [WHOLE] = {VIR_DOMAIN_SCHEDULER_GLOBAL_QUOTA, VIR_DOMAIN_SCHEDULER_GLOBAL_PERIOD},
    [EACH] = {VIR_DOMAIN_SCHEDULER_VCPU_QUOTA, VIR_DOMAIN_SCHEDULER_VCPU_PERIOD},
    [CAP] = {VIR_DOMAIN_SCHEDULER_CAP, NULL},
};

typedef struct {
    bool exists;
    double period, cores; /* infinite if it is not set */
} Quota;

static Quota find_quota(virTypedParameter *fields, int count, Kind kind)
{
    long long amount = 0;
    unsigned long long period = 0;
    Quota quota;
    if (kind == CAP) {
        unsigned cap = 0;
        quota.exists = virTypedParamsGetUInt(fields, count, fields_of[kind].quota, &cap) == 1;
        amount = cap;
        period = 100;
    } else {
        quota.exists = virTypedParamsGetLLong(fields, count, fields_of[kind].quota, &amount) == 1;
        virTypedParamsGetULLong(fields, count, fields_of[kind].period, &period);
    }
    quota.period = period ? period : DEFAULT_PERIOD;
    quota.cores = amount > 0 ? amount / quota.period : INFINITY;
    return quota;
}

static bool read_quotas(const FsDomain *domain, Quota quotas[QUOTAS], GError **error)
{
    virTypedParameter fields[16] = {0};
    int count = G_N_ELEMENTS(fields);
    if (virDomainGetSchedulerParameters(domain->handle, fields, &count) < 0) {
        /* These three mean a host without a CPU controller, where nothing has a quota. */
        int code = virGetLastErrorCode();
        if (code != VIR_ERR_NO_SUPPORT && code != VIR_ERR_OPERATION_UNSUPPORTED &&
            code != VIR_ERR_OPERATION_INVALID) {
            fs_libvirt_fail(error, "read the CPU quota");
            return false;
        }
        count = 0;
    }
    for (Kind kind = 0; kind < QUOTAS; kind++)
        quotas[kind] = find_quota(fields, count, kind);
    virTypedParamsClear(fields, count);
    return true;
}

static bool write_quota(const FsDomain *domain, Kind kind, const Quota *quota, double cores,
                        GError **error)
{
    virTypedParameter field = {.type = kind == CAP ? VIR_TYPED_PARAM_UINT : VIR_TYPED_PARAM_LLONG};
    g_strlcpy(field.field, fields_of[kind].quota, sizeof field.field);
    if (kind == CAP)
        field.value.ui = isinf(cores) ? 0 : MAX(1, lround(cores * quota->period));
    else
        field.value.l = isinf(cores) ? -1 : MAX(LEAST_QUOTA, llround(cores * quota->period));
    return virDomainSetSchedulerParametersFlags(domain->handle, &field, 1,
                                                VIR_DOMAIN_AFFECT_LIVE) == 0 ||
           fs_libvirt_fail(error, "set the CPU quota");
}

static double limit_of(const Quota quotas[QUOTAS], int vcpus)
{
    return fmin(fmin(quotas[WHOLE].cores, quotas[CAP].cores), fmin(quotas[EACH].cores, 1) * vcpus);
}

bool fs_domain_cpu_limit(const FsDomain *domain, double *cores, GError **error)
{
    Quota quotas[QUOTAS];
    if (!read_quotas(domain, quotas, error))
        return false;
    *cores = limit_of(quotas, domain->info.nrVirtCpu);
    return true;
}

double fs_domain_most_cpu(const FsDomain *domain)
{
    int most =
        virDomainGetVcpusFlags(domain->handle, VIR_DOMAIN_AFFECT_LIVE | VIR_DOMAIN_VCPU_MAXIMUM);
    return MAX(most, domain->info.nrVirtCpu);
}

/* Writes those that differ. cgroup v1 refuses a vCPU's quota above the domain's at any moment. */
static bool change_quotas(const FsDomain *domain, Quota quotas[QUOTAS], const Quota wanted[QUOTAS],
                          GError **error)
{
    bool is_raised = wanted[WHOLE].cores > quotas[WHOLE].cores;
    for (int i = 0; i < QUOTAS; i++) {
        Kind kind = is_raised ? i : QUOTAS - 1 - i;
        if (wanted[kind].cores == quotas[kind].cores)
            continue;
        if (!write_quota(domain, kind, &quotas[kind], wanted[kind].cores, error))
            return false;
        quotas[kind] = wanted[kind];
    }
    return true;
}

/* Keeps to the kind of quota that the operator chose, and needs none for whole vCPUs. */
static bool plan_quotas(Quota quotas[QUOTAS], double cores, int vcpus, GError **error)
{
    double share = cores > vcpus - ROUNDING ? INFINITY : cores;
    bool has_each = quotas[EACH].cores <= 1;
    Kind whole = quotas[CAP].exists ? CAP : WHOLE;
    if (!quotas[whole].exists && !has_each && !isinf(share))
        return fs_fail(error, FS_ERROR_SYSTEM, "the host has no CPU quotas");
    if (quotas[EACH].cores <= G_MAXUINT16)
        quotas[EACH].cores = has_each ? share / vcpus : INFINITY;
    if (!has_each || quotas[whole].cores < cores)
        quotas[whole].cores = share;
    return true;
}

static bool plug_vcpus(const FsDomain *domain, int vcpus, GError **error)
{
    return vcpus == domain->info.nrVirtCpu ||
           virDomainSetVcpusFlags(domain->handle, vcpus, VIR_DOMAIN_AFFECT_LIVE) == 0 ||
           fs_libvirt_fail(error, "add a vCPU");
}

bool fs_domain_set_cpu_limit(const FsDomain *domain, double cores, GError **error)
{
    double most = fs_domain_most_cpu(domain);
    if (cores > most + ROUNDING)
        return fs_fail(error, FS_ERROR_INPUT, "the domain can have at most %g vCPUs", most);
    int vcpus = MAX(domain->info.nrVirtCpu, (int)ceil(cores - ROUNDING));

    Quota before[QUOTAS], now[QUOTAS], wanted[QUOTAS];
    if (!read_quotas(domain, before, error))
        return false;
    for (Kind kind = 0; kind < QUOTAS; kind++)
        now[kind] = wanted[kind] = before[kind];
    if (!plan_quotas(wanted, cores, vcpus, error) || !fs_domain_may_change(domain, error))
        return false;

    /* The quota goes first, because only that can be taken back. */
    if (change_quotas(domain, now, wanted, error) && plug_vcpus(domain, vcpus, error))
        return true;
    change_quotas(domain, now, before, NULL);
    return false;
}

bool fs_domain_exempt_copying(const FsDomain *domain)
{
    Quota quotas[QUOTAS];
    if (domain->info.nrVirtCpu != 1 || !read_quotas(domain, quotas, NULL) ||
        quotas[WHOLE].cores >= 1 || !isinf(quotas[EACH].cores) ||
        !write_quota(domain, EACH, &quotas[EACH], quotas[WHOLE].cores, NULL))
        return false;
    write_quota(domain, WHOLE, &quotas[WHOLE], INFINITY, NULL);
    return true;
}

void fs_domain_end_exemption(const FsDomain *domain)
{
    Quota quotas[QUOTAS];
    /* A quota that the operator has set meanwhile stays. */
    if (read_quotas(domain, quotas, NULL) &&
        (!isinf(quotas[WHOLE].cores) ||
         write_quota(domain, WHOLE, &quotas[WHOLE], quotas[EACH].cores, NULL)))
        write_quota(domain, EACH, &quotas[EACH], INFINITY, NULL);
}
