#include "predict/experience.h"

#include <string.h>

#include "base/random.h"

enum { MOST_MODELLED = 16, MOST_FALSE_ALARMS = 16, RAREST_SAMPLING = 512 };

FsStretch fs_stretch_new(size_t rows, size_t width)
{
    return (FsStretch){
        .rows = rows, .values = g_new0(float, rows *width + 1), .labels = g_malloc0(rows + 1)};
}

static void stretch_clear(void *data)
{
    g_free(((FsStretch *)data)->values);
    g_free(((FsStretch *)data)->labels);
}

static GArray *stretches_new(void)
{
    GArray *stretches = g_array_new(false, false, sizeof(FsStretch));
    g_array_set_clear_func(stretches, stretch_clear);
    return stretches;
}

void fs_experience_init(FsExperience *experience, size_t width)
{
    *experience = (FsExperience){.width = width,
                                 .recent = fs_stretch_new(FS_RECENT_ROWS, width),
                                 .older = stretches_new(),
                                 .false_alarms = stretches_new(),
                                 .faults = stretches_new()};
}

void fs_experience_clear(FsExperience *experience)
{
    stretch_clear(&experience->recent);
    g_array_unref(experience->older);
    g_array_unref(experience->false_alarms);
    g_array_unref(experience->faults);
}

static size_t place_of(const FsExperience *experience, size_t age)
{
    return (size_t)(experience->rows - 1 - (int64_t)age) % FS_RECENT_ROWS;
}

const float *fs_experience_row(const FsExperience *experience, size_t age)
{
    return experience->recent.values + place_of(experience, age) * experience->width;
}

uint8_t *fs_experience_label(const FsExperience *experience, size_t age)
{
    return experience->recent.labels + place_of(experience, age);
}

static FsStretch copy_recent(const FsExperience *experience, size_t oldest, size_t rows)
{
    FsStretch stretch = fs_stretch_new(rows, experience->width);
    for (size_t row = 0; row < rows; row++) {
        memcpy(stretch.values + row * experience->width,
               fs_experience_row(experience, oldest - row), experience->width * sizeof(float));
        stretch.labels[row] = *fs_experience_label(experience, oldest - row);
    }
    return stretch;
}

static void keep_latest(GArray *stretches, FsStretch stretch, size_t most)
{
    if (stretches->len == most)
        g_array_remove_index(stretches, 0);
    g_array_append_val(stretches, stretch);
}

/* Reservoir sampling, with a floor on the chance so that it follows a system that changes. */
static void sample_oldest(FsExperience *experience)
{
    for (size_t row = 0; row < FS_STRETCH_ROWS; row++)
        if (*fs_experience_label(experience, FS_RECENT_ROWS - 1 - row) != FS_NORMAL)
            return;
    uint64_t number = (uint64_t)(experience->rows - FS_RECENT_ROWS) / FS_STRETCH_ROWS + 1;
    FsRandom random = fs_random_new(number);
    if (experience->older->len == FS_MOST_STRETCHES) {
        uint64_t place = fs_random_below(&random, MIN(number, RAREST_SAMPLING));
        if (place >= FS_MOST_STRETCHES)
            return;
        g_array_remove_index(experience->older, (guint)place);
    }
    FsStretch stretch = copy_recent(experience, FS_RECENT_ROWS - 1, FS_STRETCH_ROWS);
    g_array_append_val(experience->older, stretch);
}

float *fs_experience_add(FsExperience *experience, FsLabel label)
{
    if (experience->rows >= FS_RECENT_ROWS && experience->rows % FS_STRETCH_ROWS == 0)
        sample_oldest(experience);
    experience->rows++;
    *fs_experience_label(experience, 0) = label;
    return (float *)fs_experience_row(experience, 0);
}

void fs_experience_keep_fault(FsExperience *experience, size_t rows, const uint32_t *suspects,
                              size_t count)
{
    rows = MIN(rows, fs_experience_recent(experience));
    size_t kept = MIN(rows, FS_MOST_FAULT_ROWS);
    FsStretch fault = copy_recent(experience, kept - 1, kept);
    fault.suspect_count = count;
    memcpy(fault.suspects, suspects, count * sizeof *suspects);
    for (size_t age = 0; age < rows; age++)
        *fs_experience_label(experience, age) = FS_UNLABELLED;
    if (memchr(fault.labels, FS_ABNORMAL, kept))
        keep_latest(experience->faults, fault, FS_MOST_FAULTS);
    else
        stretch_clear(&fault);
}

void fs_experience_keep_false_alarm(FsExperience *experience, size_t age)
{
    size_t oldest = MIN(age + FS_STRETCH_ROWS / 4, fs_experience_recent(experience) - 1);
    keep_latest(experience->false_alarms,
                copy_recent(experience, oldest, MIN(oldest + 1, FS_STRETCH_ROWS)),
                MOST_FALSE_ALARMS);
}

/* From the row `first` on, and round to it again. */
static void add_examples(GArray *examples, const FsStretch *stretch, size_t first, size_t width)
{
    bool follows = false;
    for (size_t i = 0; i < stretch->rows; i++) {
        size_t row = (first + i) % stretch->rows;
        FsExample example = {stretch->values + row * width, stretch->labels[row] == FS_ABNORMAL,
                             follows};
        follows = stretch->labels[row] != FS_UNLABELLED;
        if (follows)
            g_array_append_val(examples, example);
    }
}

/* Each fault's first suspect, the latest fault first, then each one's second, and so on. */
static size_t choose_attributes(const GArray *faults, uint32_t chosen[MOST_MODELLED])
{
    size_t count = 0;
    for (size_t rank = 0; rank < FS_MOST_SUSPECTS; rank++) {
        for (size_t i = faults->len; i-- > 0 && count < MOST_MODELLED;) {
            const FsStretch *fault = &g_array_index(faults, FsStretch, i);
            bool is_new = rank < fault->suspect_count;
            for (size_t j = 0; j < count && is_new; j++)
                is_new = chosen[j] != fault->suspects[rank];
            if (is_new)
                chosen[count++] = fault->suspects[rank];
        }
    }
    return count;
}

FsModel *fs_experience_train(const FsExperience *experience)
{
    uint32_t attributes[MOST_MODELLED];
    size_t count = choose_attributes(experience->faults, attributes);
    if (count == 0)
        return NULL;
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(FsExample));
    const GArray *kept[] = {experience->older, experience->false_alarms, experience->faults};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        for (size_t j = 0; j < kept[i]->len; j++)
            add_examples(examples, &g_array_index(kept[i], FsStretch, j), 0, experience->width);
    add_examples(examples, &experience->recent, (size_t)(experience->rows % FS_RECENT_ROWS),
                 experience->width);
    return fs_model_train((FsExample *)examples->data, examples->len, attributes, count, 2);
}
