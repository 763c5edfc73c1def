#include "report/scores.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "report/text.h"

enum { NUMBERS = 7, SCORE_DECIMALS = 6 };

/* The relative precision of a centred float, with room for the detector's arithmetic. */
#define FLOAT_NOISE 2e-6

static char *write_score(char *out, float score)
{
    *out++ = ',';
    return fs_number_write_fixed(out, score, SCORE_DECIMALS);
}

static char *write_numbers(char *out, const FsBlock *block, size_t at, double origin,
                           float node_score)
{
    float value = block->value[at], expected = block->expected[at];
    out = fs_number_write(out, block->reading[at], 15);
    *out++ = ',';
    out = value == expected
              ? fs_number_write(out, block->reading[at], 15)
              : fs_number_write_within(out, origin + expected,
                                       FLOAT_NOISE * MAX(fabsf(expected), block->spread[at]));
    out = write_score(out, block->score[at]);
    out = write_score(out, block->periodic[at]);
    out = write_score(out, block->trend[at]);
    out = write_score(out, block->spike[at]);
    out = write_score(out, node_score);
    *out++ = '\n';
    return out;
}

void fs_scores_append(GString *text, const FsNode *node, const FsGridCursor *cursors,
                      const FsNodeBlock *block, int64_t from)
{
    /* Each series' ",node,metric," and its next row. */
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree size_t *name_starts = g_new0(size_t, block->series + 1),
                      *rows = g_new0(size_t, block->series);
    for (size_t i = 0; i < block->series; i++) {
        fs_text_append_cell(g_string_append_c(names, ','), node->name);
        fs_text_append_cell(g_string_append_c(names, ','), cursors[i].series->metric);
        name_starts[i + 1] = g_string_append_c(names, ',')->len;
    }
    size_t longest_rows =
        names->len + block->series * (FS_TIME_TEXT_SIZE + NUMBERS * (FS_NUMBER_TEXT_SIZE + 1));

    char stamp[FS_TIME_TEXT_SIZE] = "";
    int64_t stamped = INT64_MIN;
    for (size_t node_row = 0; node_row < block->rows; node_row++) {
        size_t length = text->len;
        char *out = g_string_set_size(text, length + longest_rows)->str + length;
        for (size_t i = 0; i < block->series; i++) {
            const FsBlock *own = block->columns[i].block;
            if (rows[i] == own->rows || fs_node_row(block, own, rows[i]) != node_row)
                continue;
            int64_t time = fs_block_time(own, rows[i]);
            size_t at = fs_column_place(block->columns[i], rows[i]++);
            if (isnan(own->value[at]) || time + own->step <= from)
                continue;
            if (time != stamped)
                fs_time_format(stamped = time, stamp);
            out = mempcpy(out, stamp, FS_TIME_TEXT_SIZE - 1);
            out = mempcpy(out, names->str + name_starts[i], name_starts[i + 1] - name_starts[i]);
            out = write_numbers(out, own, at, cursors[i].origin, block->score[node_row]);
        }
        g_string_truncate(text, (size_t)(out - text->str));
    }
}
