#include <math.h>
#include <string.h>

#include "agent/survey.h"
#include "agent/words.h"
#include "base/error.h"
#include "hosts/cgroup.h"
#include "hosts/libvirt_hosts.h"

#define SUGGESTED_GROWTH 2

typedef struct {
    GString *sections, *names;
    GHashTable *taken;
} Draft;

static bool is_uri(const char *place)
{
    return strstr(place, "://");
}

static const char *unique_name(Draft *draft, const char *wish)
{
    g_autofree char *plain =
        g_strcanon(g_strdup(wish), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.@", '_');
    char *name = g_strdup(plain);
    for (int number = 2; g_hash_table_contains(draft->taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", plain, number);
    }
    g_hash_table_add(draft->taken, name);
    return name;
}

static void suggest(GString *out, const FsReading *reading, FsResource resource)
{
    double limit = reading->limit[resource],
           most = MIN(SUGGESTED_GROWTH * limit, reading->most[resource]);
    g_autofree char *now = fs_limit_text(resource, limit);
    const char *name = fs_resource_name(resource);
    if (most <= 1.02 * limit)
        g_string_append_printf(
            out,
            "; It has all the %s that it can have, %s. To be scaled, it needs a lower limit.\n",
            resource == FS_CPU ? "CPU" : name, now);
    else if (resource == FS_CPU)
        g_string_append_printf(out, "%s_max = %.3g ; now %s\n", name, most, now);
    else
        g_string_append_printf(out, "%s_max = %.0fMiB ; now %s\n", name, floor(most / 0x1p20), now);
}

/* Whoever named a VM or a cgroup must not be able to write settings of their own. */
static bool fits_on_a_line(const char *text)
{
    for (const char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at) || (*at == ';' && (at == text || at[-1] == ' ')))
            return false;
    return g_utf8_validate(text, -1, NULL);
}

static void add_targets(Draft *draft, FsHosts *hosts, const GPtrArray *addresses, const char *key)
{
    for (size_t i = 0; i < addresses->len; i++) {
        const char *address = addresses->pdata[i];
        FsReading reading;
        if (!fits_on_a_line(address) || !hosts->to->measure(hosts, address, &reading, NULL)) {
            g_autofree char *escaped = g_strescape(address, NULL);
            g_string_append_printf(
                draft->sections, "\n; Left out, as it cannot be named or measured: %s\n", escaped);
            continue;
        }
        g_autofree char *base = g_path_get_basename(address);
        if (g_str_has_suffix(base, ".service") || g_str_has_suffix(base, ".scope"))
            *strrchr(base, '.') = '\0';
        const char *name = unique_name(draft, base);
        g_string_append_printf(draft->names, "%s%s", draft->names->len ? ", " : "", name);
        g_string_append_printf(draft->sections, "\n[target %s]\n%s = %s\n", name, key, address);
        for (int resource = 0; resource < FS_RESOURCES; resource++)
            suggest(draft->sections, &reading, resource);
    }
}

static bool add_vms(Draft *draft, char *const *places, GError **error)
{
    g_autoptr(GArray) pool = g_array_new(false, false, sizeof(FsLibvirtHost));
    for (; *places; places++) {
        g_autofree char *machine = NULL;
        if (!is_uri(*places))
            continue;
        g_uri_split(*places, G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, &machine, NULL, NULL, NULL,
                    NULL, NULL);
        FsLibvirtHost host = {unique_name(draft, machine && *machine ? machine : "here"), *places};
        g_array_append_val(pool, host);
        g_string_append_printf(draft->sections, "\n[host %s]\nuri = %s\n", host.name, host.uri);
    }
    if (pool->len == 0)
        return true;
    g_autoptr(FsHosts) hosts = fs_libvirt_hosts_open((FsLibvirtHost *)pool->data, pool->len, error);
    for (size_t i = 0; hosts && i < pool->len; i++)
        if (!fs_libvirt_hosts_check_host(hosts, g_array_index(pool, FsLibvirtHost, i).name, error))
            return false;
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_with_free_func(g_free);
    if (!hosts || !hosts->to->list(hosts, addresses, error))
        return false;
    add_targets(draft, hosts, addresses, "vm");
    return true;
}

static bool add_cgroups(Draft *draft, const char *place, GError **error)
{
    g_autoptr(FsHosts) hosts = fs_cgroup_hosts_open(FS_CGROUP_ROOT, error);
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_with_free_func(g_free);
    place += g_str_has_prefix(place, FS_CGROUP_ROOT) ? strlen(FS_CGROUP_ROOT) : 0;
    if (!hosts || !fs_cgroup_hosts_list(hosts, place + strspn(place, "/"), addresses, error))
        return false;
    add_targets(draft, hosts, addresses, "cgroup");
    return true;
}

bool fs_agent_discover(char *const *places, FILE *out, GError **error)
{
    g_autoptr(GString) sections = g_string_new(NULL), names = g_string_new(NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Draft draft = {sections, names, taken};
    unique_name(&draft, FS_LOCAL_HOST);
    if (!add_vms(&draft, places, error))
        return false;
    for (; *places; places++)
        if (!is_uri(*places) && !add_cgroups(&draft, *places, error))
            return false;
    if (names->len == 0)
        return fs_fail(error, FS_ERROR_INPUT, "no VM or cgroup is running there");
    fprintf(
        out,
        "; A start for \"forestall agent\". Describe your SLO, remove the targets that it does "
        "not\n"
        "; depend on, and try it with \"forestall agent --config FILE --check\".\n\n"
        "[agent]\nstate = %s\n\n"
        "[slo service]\n"
        "; Violated when this takes longer than \"above\", in milliseconds. In place of a probe:\n"
        ";   promql = EXPRESSION, with prometheus = URL\n"
        ";   program = PATH ARGUMENT..., which prints a number\n"
        "probe = http://localhost:8080/\nabove = 200\ntargets = %s\n%s",
        FS_DEFAULT_STATE, names->str, sections->str);
    return true;
}
