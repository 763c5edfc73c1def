#include "input/legend_sets.h"

#include <string.h>

/* In lower case, each between spaces. A text with any of these as a word is no node's name. */
static const char measures[] =
    " cpu mem memory ram swap disk net network load latency error errors request requests usage "
    "util utilization traffic temp temperature connections iops throughput bytes packets queue "
    "heap uptime response duration storage ";
static const char qualifiers[] =
    " avg average mean median min max sum total count rate p q std last current peak used free "
    "available cached idle busy user system sys iowait read reads write writes in out rx tx sent "
    "received receive transmit inbound outbound incoming outgoing up down upper lower high low "
    "physical virtual logical actual expected predicted forecast baseline target limit raw old "
    "new before after client server local remote core gpu eth ens enp lo bond sda sdb sdc vda vdb "
    "xvda nvme dm md xx http https tcp udp ipv get post put delete m s h metric value kpi series "
    "feature col column sensor fan port slot ";

static bool has_word_of(const char *list, const char *text)
{
    for (const char *at = text; *at;) {
        char word[16] = " ";
        size_t length = 0;
        for (; g_ascii_isalpha(at[length]); length++)
            if (length + 3 < sizeof word)
                word[length + 1] = g_ascii_tolower(at[length]);
        if (length > 0 && length + 3 <= sizeof word) {
            word[length + 1] = ' ';
            if (strstr(list, word))
                return true;
        }
        at += MAX(length, 1);
    }
    return false;
}

/* Within words too, as in CPUUtilization. */
static bool mentions_a_measure(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    for (const char *word = measures + 1; *word; word += strcspn(word, " ") + 1)
        if (memmem(lower, strlen(lower), word, strcspn(word, " ")))
            return true;
    return false;
}

typedef struct {
    const char *mark; /* between node and metric; NULL if the whole name is the node */
    bool node_first;
} Cut;

static bool cut_name(const FsLegends *legends, const char *name, Cut cut, FsSeriesName *parts)
{
    *parts = (FsSeriesName){name, "", "", legends->title};
    if (cut.mark) {
        const char *at = cut.node_first ? strstr(name, cut.mark) : g_strrstr(name, cut.mark);
        if (!at)
            return false;
        const char *left = fs_legends_keep(legends, name, (size_t)(at - name));
        at += strlen(cut.mark);
        const char *right = fs_legends_keep(legends, at, strlen(at));
        parts->node = cut.node_first ? left : right;
        parts->metric = cut.node_first ? right : left;
    }
    return g_ascii_isalnum(*parts->node) && *parts->metric && !strpbrk(parts->node, " ([{/%") &&
           (g_hostname_is_ip_address(parts->node) ||
            (!has_word_of(measures, parts->node) && !has_word_of(qualifiers, parts->node)));
}

/* Addresses are nodes. Other words are if there are several, beside words that name measures, and
 * either they have numbers or hyphens as machines do, or they have most of several metrics in
 * common. */
static bool try_cut(const FsLegends *legends, const FsSeriesName *names, size_t count, Cut cut,
                    FsSeriesName *parts)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) metrics = g_hash_table_new(g_str_hash, g_str_equal);
    bool all_addresses = true, all_numbered = true, has_measure = !cut.mark && legends->is_panel;
    for (size_t i = 0; i < count; i++) {
        if (!cut_name(legends, names[i].metric, cut, &parts[i]))
            return false;
        const char *node = parts[i].node;
        g_hash_table_add(nodes, (char *)node);
        if (g_hash_table_add(metrics, (char *)parts[i].metric) && cut.mark)
            has_measure = has_measure || mentions_a_measure(parts[i].metric);
        all_addresses &= g_hostname_is_ip_address(node);
        all_numbered &= g_ascii_isalpha(*node) && strpbrk(node, "0123456789-");
        if (!g_ascii_isalpha(*node) && !g_hostname_is_ip_address(node))
            return false;
    }
    size_t node_count = g_hash_table_size(nodes), metric_count = g_hash_table_size(metrics);
    bool is_grid = metric_count > 1 && 3 * node_count * metric_count <= 4 * count;
    return all_addresses ||
           (node_count > 1 && has_measure && (all_numbered || is_grid || legends->names_resources));
}

bool fs_legends_read_all(const FsLegends *legends, FsSeriesName *names, size_t count)
{
    static const Cut cuts[] = {{" - ", true}, {" - ", false}, {": ", true}, {": ", false},
                               {" ", true},   {" ", false},   {NULL, true}};
    bool has_nodes = false;
    for (size_t i = 0; i < count; i++) {
        names[i] = fs_legend_read(legends, names[i].metric);
        has_nodes |= *names[i].node != '\0';
    }
    if (has_nodes || count == 0 || legends->reading->overrides->legend)
        return has_nodes;
    g_autofree FsSeriesName *parts = g_new(FsSeriesName, count);
    for (const Cut *cut = cuts; cut < cuts + G_N_ELEMENTS(cuts); cut++) {
        if (!try_cut(legends, names, count, *cut, parts))
            continue;
        fs_tally_add(legends->reading->remarks, "legends", 1, legends->order,
                     "%s: read %s as the metric %s of the node %s. To keep such names whole, give "
                     "--legend '{metric}'.",
                     legends->file, fs_quoted(names->metric).text, fs_quoted(parts->metric).text,
                     fs_quoted(parts->node).text);
        memcpy(names, parts, count * sizeof *names);
        return true;
    }
    return false;
}
