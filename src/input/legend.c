#include "input/legend.h"

#include <string.h>

#include "base/error.h"
#include "input/column_names.h"
#include "input/placing.h"

FsLegends fs_legends_new(FsReading *reading, const char *file, const char *stem, uint64_t order,
                         GStringChunk *texts)
{
    const char *suffix = g_strrstr(stem, "-data-");
    bool is_panel = suffix && suffix > stem &&
                    (g_ascii_isdigit(suffix[6]) || g_str_has_prefix(suffix, "-data-as-"));
    return (FsLegends){
        reading,  file,
        order,    g_string_chunk_insert_len(texts, stem, is_panel ? suffix - stem : -1),
        is_panel, texts,
        false};
}

const char *fs_legends_keep(const FsLegends *legends, const char *text, size_t length)
{
    g_autofree char *plain = g_utf8_make_valid(text, (gssize)length);
    for (char *at = plain; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return g_string_chunk_insert_const(legends->texts, g_strstrip(plain));
}

static const char *keep(const FsLegends *legends, const char *text)
{
    return fs_legends_keep(legends, text, strlen(text));
}

GRegex *fs_legend_pattern(const char *text, GError **error)
{
    g_autofree char *literal = g_regex_escape_string(text, -1);
    g_autoptr(GString) expression = g_string_new(literal);
    g_string_replace(expression, "\\*", ".*?", 0);
    guint named = 0;
    for (const char *const *part =
             (const char *[]){"node", "metric", "cluster", "datacenter", NULL};
         *part; part++) {
        g_autofree char *place = g_strdup_printf("\\{%s\\}", *part);
        g_autofree char *group = g_strdup_printf("(?<%s>.+?)", *part);
        named += g_string_replace(expression, place, group, 0);
    }
    g_string_append_c(expression, '$');
    GRegex *pattern = named ? g_regex_new(expression->str, G_REGEX_ANCHORED, 0, NULL) : NULL;
    if (!pattern)
        fs_fail(error, FS_ERROR_USAGE,
                "--legend takes text with {node}, {metric}, {cluster} or {datacenter}, each at "
                "most once, such as '{node} - {metric}', not \"%s\"",
                text);
    return pattern;
}

static const char *fetch(const FsLegends *legends, const GMatchInfo *match, const char *part)
{
    g_autofree char *text = g_match_info_fetch_named(match, part);
    return text ? keep(legends, text) : "";
}

static bool read_pattern(const FsLegends *legends, const char *name, FsSeriesName *found)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(legends->reading->overrides->legend, name, 0, &match))
        return false;
    fs_tally_add(legends->reading->applied, "--legend", 1, 0, "%s", legends->file);
    *found = (FsSeriesName){fetch(legends, match, "node"), fetch(legends, match, "datacenter"),
                            fetch(legends, match, "cluster"), fetch(legends, match, "metric")};
    return true;
}

/* \\HOST\Object(instance)\Counter */
static bool read_counter_path(const FsLegends *legends, const char *name, FsSeriesName *found)
{
    const char *end = g_str_has_prefix(name, "\\\\") ? strchr(name + 2, '\\') : NULL;
    if (end) {
        found->node = fs_legends_keep(legends, name + 2, (size_t)(end - name - 2));
        found->metric = keep(legends, end + 1);
    }
    return end;
}

/* Takes the chosen label, or else the first usual one, by emptying its value. */
static FsLegendLabel take(GArray *labels, const char *chosen, const char *const *usual)
{
    for (const char *const *name = chosen ? (const char *[]){chosen, NULL} : usual; *name; name++)
        for (guint i = 0; i < labels->len; i++) {
            FsLegendLabel *label = &g_array_index(labels, FsLegendLabel, i), found = *label;
            if (*found.value && g_ascii_strcasecmp(found.name, *name) == 0) {
                label->value = "";
                return (FsLegendLabel){*name, found.value};
            }
        }
    return (FsLegendLabel){"", ""};
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const FsLegendLabel *)a)->name, ((const FsLegendLabel *)b)->name);
}

static const char *spell(const FsLegends *legends, const char *metric, GArray *labels)
{
    g_autoptr(GString) text = g_string_new(metric);
    g_array_sort(labels, by_name);
    char before = '{';
    for (guint i = 0; i < labels->len; i++) {
        FsLegendLabel label = g_array_index(labels, FsLegendLabel, i);
        if (*label.value) {
            fs_label_append(g_string_append_c(text, before), label.name, label.value);
            before = ',';
        }
    }
    return keep(legends, before == ',' ? g_string_append_c(text, '}')->str : text->str);
}

static const char *workload_of(const FsLegends *legends, const char *pod)
{
    g_autofree char *workload = fs_pod_workload(pod);
    return keep(legends, workload);
}

FsSeriesName fs_legend_of_labels(const FsLegends *legends, const char *metric, GArray *labels)
{
    const FsOverrides *chosen = legends->reading->overrides;
    const char *own = take(labels, "__name__", NULL).value;
    FsLegendLabel node = take(labels, chosen->node_label, fs_node_labels);
    FsSeriesName name = {keep(legends, node.value), "", "", NULL};
    bool is_pod = g_str_equal(node.name, "pod");
    if (*name.node)
        name.datacenter =
            keep(legends, take(labels, chosen->datacenter_label, fs_datacenter_labels).value);
    if (is_pod) {
        if (!*name.datacenter && !chosen->cluster_label && !chosen->datacenter_label)
            name.datacenter = keep(legends, take(labels, "cluster", NULL).value);
        g_autofree char *path =
            g_build_path("/", take(labels, "namespace", NULL).value, name.node, NULL);
        name.node = keep(legends, path);
        name.cluster = workload_of(legends, name.node);
    }
    if (*name.node && (!is_pod || chosen->cluster_label))
        name.cluster = keep(legends, take(labels, chosen->cluster_label, fs_cluster_labels).value);
    name.metric = spell(legends, *own ? own : *metric ? metric : legends->title, labels);
    return name;
}

/* Ends the value in place, and returns what follows it and its comma, or NULL. */
static char *cut_value(char *at)
{
    char *out = at;
    if (*at != '"') {
        out = at += strcspn(at, ",");
    } else {
        for (at++; *at && *at != '"'; at++)
            *out++ = *(at += *at == '\\' && at[1]);
        if (!*at++)
            return NULL;
        at += strspn(at, " ");
    }
    char *rest = *at == ',' ? at + 1 : *at ? NULL : at;
    *out = '\0';
    return rest;
}

/* cpu{instance="a", job="b"} or, as Grafana writes InfluxDB's tags, cpu.mean {host: a} */
static bool read_labels(const FsLegends *legends, const char *name, FsSeriesName *found)
{
    const char *open = strchr(name, '{');
    if (!open || !g_str_has_suffix(open, "}"))
        return false;
    g_autofree char *inside = g_strndup(open + 1, strlen(open) - 2);
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(FsLegendLabel));
    for (char *at = inside, *value; *at;) {
        char *mark = at + strcspn(at, "=:");
        if (!*mark)
            return false;
        *mark = '\0';
        const char *label = g_strstrip(at);
        value = mark + 1 + strspn(mark + 1, " ");
        if (!(at = cut_value(value)))
            return false;
        at += strspn(at, " ");
        g_array_append_val(labels, ((FsLegendLabel){label, g_strchomp(value)}));
    }
    *found =
        fs_legend_of_labels(legends, fs_legends_keep(legends, name, (size_t)(open - name)), labels);
    return true;
}

bool fs_names_machine(const char *word)
{
    size_t length = strcspn(word, " ");
    const char *port = memrchr(word, ':', length);
    if (!port)
        return length >= 8 && g_str_has_prefix(word, "i-") &&
               strspn(word + 2, "0123456789abcdef") == length - 2;
    size_t digits = strspn(port + 1, "0123456789");
    size_t host = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_[]:");
    return port > word && host == length && digits >= 4 && digits <= 5 &&
           port + 1 + digits == word + length;
}

static bool read_machine(const FsLegends *legends, const char *name, FsSeriesName *found)
{
    const char *id = name;
    while (id && !fs_names_machine(id))
        id = (id = strchr(id, ' ')) ? id + 1 : NULL;
    if (!id)
        return false;
    size_t length = strcspn(id, " ");
    g_autofree char *rest =
        g_strdup_printf("%.*s%s", (int)(id - name), name, id + length + (id[length] == ' '));
    found->node = fs_legends_keep(legends, id, length);
    for (size_t end = strlen(rest); end > 0 && strchr("-: ", rest[end - 1]);)
        rest[--end] = '\0';
    found->metric = keep(legends, rest + strspn(rest, "-: "));
    return true;
}

FsSeriesName fs_legend_read(const FsLegends *legends, const char *name)
{
    const FsSeriesName whole = {"", "", "", name};
    FsSeriesName found = whole;
    if (legends->reading->overrides->legend) {
        if (!read_pattern(legends, name, &found))
            return whole;
    } else if (!(read_counter_path(legends, name, &found) || read_labels(legends, name, &found) ||
                 read_machine(legends, name, &found)) ||
               !*found.node) {
        return whole;
    }
    if (!*found.metric)
        found.metric = legends->title;
    return found;
}
