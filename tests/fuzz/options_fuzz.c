/* The values of options: durations, counts, SLOs, limits and legend patterns. */
#include <math.h>

#include "base/option.h"
#include "fuzz.h"
#include "input/legend.h"
#include "replay/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_of(data, size);
    if (!g_utf8_validate(text, -1, NULL))
        return 0; /* GLib refuses such an option */
    int64_t amount = 1;
    char sentence[FS_DURATION_TEXT_SIZE];
    if (fs_duration_parse(text, &amount)) {
        g_assert_cmpint(amount, >, 0);
        fs_duration_describe(amount, sentence);
    }
    if (fs_option_count("--top", text, 1, 100, &amount, NULL))
        g_assert_true(amount >= 1 && amount <= 100);
    double number;
    if (fs_text_to_number(text, &number))
        g_assert_true(isfinite(number));
    g_auto(FsRules) slos = {0}, limits = {0};
    if (fs_rules_parse(&slos, (char *[]){text, NULL}, NULL, NULL))
        g_assert_true(isfinite(g_array_index(slos.slos, FsSloRule, 0).bound));
    fs_rules_parse(&limits, (char *[]){"a>1", NULL}, (char *[]){text, NULL}, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) pattern = fs_legend_pattern(text, &error);
    g_assert_true(!pattern != !error);
    return 0;
}
