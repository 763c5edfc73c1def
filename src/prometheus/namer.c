#include "prometheus/namer.h"

#include <string.h>

#include "input/placing.h"

struct FsNamer {
    const FsLabelRules *rules;
    FsPlaceFinder find;
    void *context;
    GHashTable
        *places[2]; /* from a node to its data centre and cluster: of late, and before that */
    GString *node, *cluster, *metric;
};

static GHashTable *places_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
}

FsNamer *fs_namer_new(const FsLabelRules *rules, FsPlaceFinder find, void *context)
{
    FsNamer namer = {rules,
                     find,
                     context,
                     {places_new(), places_new()},
                     g_string_new(NULL),
                     g_string_new(NULL),
                     g_string_new(NULL)};
    return g_memdup2(&namer, sizeof namer);
}

void fs_namer_free(FsNamer *namer)
{
    if (!namer)
        return;
    g_hash_table_unref(namer->places[0]);
    g_hash_table_unref(namer->places[1]);
    g_string_free(namer->node, true);
    g_string_free(namer->cluster, true);
    g_string_free(namer->metric, true);
    g_free(namer);
}

void fs_namer_age(FsNamer *namer)
{
    g_hash_table_unref(namer->places[1]);
    namer->places[1] = namer->places[0];
    namer->places[0] = places_new();
}

void fs_namer_forget_all(FsNamer *namer)
{
    g_hash_table_remove_all(namer->places[0]);
    g_hash_table_remove_all(namer->places[1]);
}

char *fs_label_rules_placing(const FsLabelRules *rules)
{
    GString *all = g_string_new(rules->node);
    const char *const *const lists[] = {
        rules->cluster ? (const char *[]){rules->cluster, NULL} : fs_cluster_labels,
        rules->datacenter ? (const char *[]){rules->datacenter, NULL} : fs_datacenter_labels};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *label = lists[i]; *label; label++)
            g_string_append_printf(all, "%s%s", all->len ? "," : "", *label);
    return g_string_free(all, false);
}

typedef struct {
    FsLabel *all;
    size_t count;
} Labels;

/* Takes the chosen label, or else the first usual one, by emptying its value. */
static FsLabel take(Labels labels, const char *chosen, const char *const *usual)
{
    for (const char *const *name = chosen ? (const char *[]){chosen, NULL} : usual; *name; name++) {
        for (FsLabel *label = labels.all; label < labels.all + labels.count; label++) {
            FsLabel found = *label;
            if (*found.value && g_str_equal(found.name, *name)) {
                label->value = "";
                return found;
            }
        }
    }
    return (FsLabel){"", ""};
}

static void name_pod(FsNamer *namer, Labels labels, const char *pod)
{
    const char *space = take(labels, "namespace", NULL).value;
    g_string_printf(namer->node, "%s%s%s", space, *space ? "/" : "", pod);
    if (namer->rules->cluster)
        return;
    g_autofree char *workload = fs_pod_workload(namer->node->str);
    g_string_assign(namer->cluster, workload);
}

/* Whether the name is free, or is that of a node in this place. A series with no place joins any.
 */
static bool claim(FsNamer *namer, const char *datacenter)
{
    const char *node = namer->node->str, *cluster = namer->cluster->str;
    if (!*datacenter && !*cluster)
        return true;
    char **place = g_hash_table_lookup(namer->places[0], node);
    if (!place) {
        place = g_strdupv(g_hash_table_lookup(namer->places[1], node));
        place = place ? place : g_new0(char *, 3);
        if (!place[0] && namer->find)
            namer->find((FsSeriesName){node, datacenter, cluster, NULL}, &place[0], &place[1],
                        namer->context);
        if (!place[0] || (!*place[0] && !*place[1])) {
            g_strfreev(place);
            place = g_strdupv((char *[]){(char *)datacenter, (char *)cluster, NULL});
        }
        g_hash_table_insert(namer->places[0], g_strdup(node), place);
    }
    return g_str_equal(place[0], datacenter) && g_str_equal(place[1], cluster);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const FsLabel *)a)->name, ((const FsLabel *)b)->name);
}

static void spell_labels(GString *out, Labels labels)
{
    qsort(labels.all, labels.count, sizeof(FsLabel), by_name);
    char before = '{';
    for (const FsLabel *label = labels.all; label < labels.all + labels.count; label++) {
        if (!*label->value)
            continue;
        g_string_append(g_string_append(g_string_append_c(out, before), label->name), "=\"");
        for (const char *at = label->value; *at; at++) {
            if (*at == '"' || *at == '\\')
                g_string_append_c(out, '\\');
            g_string_append_c(out, *at);
        }
        g_string_append_c(out, '"');
        before = ',';
    }
    if (before == ',')
        g_string_append_c(out, '}');
}

FsSeriesName fs_namer_name(FsNamer *namer, const char *metric, FsLabel *all, size_t count)
{
    Labels labels = {all, count};
    const FsLabelRules *rules = namer->rules;
    const char *own = take(labels, "__name__", NULL).value;
    FsLabel node = take(labels, rules->node, fs_node_labels);
    const char *datacenter = take(labels, rules->datacenter, fs_datacenter_labels).value;
    bool is_pod = g_str_equal(node.name, "pod");
    /* Two Kubernetes clusters may each have a pod of this name. */
    if (is_pod && !*datacenter && !rules->cluster && !rules->datacenter)
        datacenter = take(labels, "cluster", NULL).value;
    g_string_assign(namer->node, node.value);
    if (is_pod)
        name_pod(namer, labels, node.value);
    if (!is_pod || rules->cluster)
        g_string_assign(namer->cluster, take(labels, rules->cluster, fs_cluster_labels).value);
    if (namer->node->len == 0)
        g_string_assign(namer->node, namer->cluster->len ? namer->cluster->str : "all");
    /* Every site has a localhost:9100. */
    if (!claim(namer, datacenter)) {
        g_autofree char *prefix =
            g_strconcat(datacenter, *datacenter ? "/" : "", namer->cluster->str, "/", NULL);
        g_string_prepend(namer->node, prefix);
    }
    spell_labels(g_string_assign(namer->metric, metric ? metric : own), labels);
    return (FsSeriesName){namer->node->str, datacenter, namer->cluster->str, namer->metric->str};
}
