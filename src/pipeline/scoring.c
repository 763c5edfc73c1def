#include "pipeline/scoring.h"

#include "detect/node_score.h"

/* A block of this many cells stays in the second-level cache. */
enum { BLOCK_CELLS = 2048, FEWEST_ROWS = 32, MOST_ROWS = 512 };

/* A node with more series is scored in parts of this many, and a part costs little while it has no
 * samples. That matters where series come and go, as containers do. */
enum { PART_SERIES = 128 };

/* Series of one step. */
typedef struct {
    int64_t step;
    int64_t next; /* the earliest fs_grid_next of the cursors */
    GPtrArray *cursors;
    FsBlock *block;
    void *scorer;
} Group;

typedef struct {
    const FsScoringTask *task;
    FsColumn *columns;
    size_t *groups; /* the place of each series' group */
    FsNodeScorer *scorer;
} Member;

/* The nodes whose finest step is the same. */
typedef struct {
    const FsScoringOptions *options;
    int64_t step;
    size_t rows;
    GArray *groups, *members;
    size_t closed; /* groups before this one take no more series */
} Run;

static int64_t finest_step(const FsScoringTask *task)
{
    int64_t step = INT64_MAX;
    for (size_t i = 0; i < task->node->series->len; i++)
        step = MIN(step, task->cursors[i].step);
    return step;
}

static Group *group_at(const Run *run, size_t place)
{
    return &g_array_index(run->groups, Group, place);
}

static int64_t next_of(const Group *group)
{
    int64_t time = INT64_MAX;
    for (size_t column = 0; column < group->cursors->len; column++) {
        int64_t next = fs_grid_next(group->cursors->pdata[column]);
        time = MIN(time, next);
    }
    return time;
}

static size_t open_group_for(Run *run, int64_t step)
{
    for (size_t i = run->closed; i < run->groups->len; i++)
        if (group_at(run, i)->step == step)
            return i;
    g_array_append_val(run->groups, ((Group){.step = step, .cursors = g_ptr_array_new()}));
    return run->groups->len - 1;
}

static void add_member(Run *run, const FsScoringTask *task)
{
    size_t series = task->node->series->len;
    Member member = {
        task, g_new(FsColumn, series), g_new(size_t, series),
        fs_node_scorer_new(run->options->detector, run->options->detector_options.tuning, series)};
    for (size_t i = 0; i < series; i++) {
        if (series > PART_SERIES && i % PART_SERIES == 0)
            run->closed = run->groups->len;
        member.groups[i] = open_group_for(run, task->cursors[i].step);
        GPtrArray *cursors = group_at(run, member.groups[i])->cursors;
        member.columns[i].index = cursors->len;
        g_ptr_array_add(cursors, &task->cursors[i]);
    }
    g_array_append_val(run->members, member);
}

static void open_groups(Run *run)
{
    size_t finest = 0;
    for (size_t i = 0; i < run->groups->len; i++)
        finest += group_at(run, i)->step == run->step ? group_at(run, i)->cursors->len : 0;
    run->rows = CLAMP(BLOCK_CELLS / MAX(finest, 1), FEWEST_ROWS, MOST_ROWS);
    for (size_t i = 0; i < run->groups->len; i++) {
        Group *group = group_at(run, i);
        size_t series = group->cursors->len;
        group->block = fs_block_new(series, group->step, run->rows * run->step / group->step + 1);
        group->scorer =
            run->options->detector->open(&run->options->detector_options, series, group->step);
        group->next = next_of(group);
    }
    for (size_t i = 0; i < run->members->len; i++) {
        Member *member = &g_array_index(run->members, Member, i);
        for (size_t j = 0; j < member->task->node->series->len; j++)
            member->columns[j].block = group_at(run, member->groups[j])->block;
    }
}

static size_t series_state_size(const FsScoringOptions *options)
{
    return options->detector->state_size(&options->detector_options);
}

/* A node's state is each series' detector's, and then the node scorer's. */
static size_t node_state_size(const FsScoringOptions *options, size_t series)
{
    return series * series_state_size(options) + fs_node_scorer_size(series);
}

static void exchange_state(const Run *run, const Member *member, bool saving)
{
    GByteArray *state = member->task->state;
    if (!state || (!saving && state->len == 0))
        return;
    const FsDetector *detector = run->options->detector;
    size_t series = member->task->node->series->len, size = series_state_size(run->options);
    if (saving)
        g_byte_array_set_size(state, (guint)node_state_size(run->options, series));
    for (size_t i = 0; i < series; i++) {
        void *scorer = group_at(run, member->groups[i])->scorer;
        if (saving)
            detector->save(scorer, member->columns[i].index, state->data + i * size);
        else
            detector->load(scorer, member->columns[i].index, state->data + i * size);
    }
    if (saving)
        fs_node_scorer_save(member->scorer, series, state->data + series * size);
    else if (state->len > series * size)
        fs_node_scorer_load(member->scorer, series, state->data + series * size);
}

bool fs_scoring_can_resume(const GByteArray *state, const FsScoringOptions *options, size_t series,
                           int64_t first_step)
{
    void *scorer = options->detector->open(&options->detector_options, 1, first_step);
    bool fits = state->len == node_state_size(options, series) &&
                options->detector->load(scorer, 0, state->data);
    options->detector->close(scorer);
    return fits;
}

void fs_scoring_narrow(GByteArray *state, const FsScoringOptions *options, const uint32_t *wanted,
                       size_t count)
{
    size_t size = series_state_size(options);
    g_autofree uint8_t *all = g_byte_array_steal(state, NULL);
    for (size_t i = 0; i < count; i++)
        g_byte_array_append(state, all + wanted[i] * size, (guint)size);
}

static void close_run(Run *run)
{
    for (size_t i = 0; i < run->groups->len; i++) {
        Group *group = group_at(run, i);
        g_ptr_array_unref(group->cursors);
        fs_block_free(group->block);
        run->options->detector->close(group->scorer);
    }
    for (size_t i = 0; i < run->members->len; i++) {
        g_free(g_array_index(run->members, Member, i).columns);
        g_free(g_array_index(run->members, Member, i).groups);
        fs_node_scorer_free(g_array_index(run->members, Member, i).scorer);
    }
    g_array_unref(run->groups);
    g_array_unref(run->members);
}

static int64_t next_time(const Run *run)
{
    int64_t time = INT64_MAX;
    for (size_t i = 0; i < run->groups->len; i++)
        time = MIN(time, group_at(run, i)->next);
    return time;
}

/* Scores the cells that start from `from` and before `to`. */
static void score_group(Group *group, const FsScoringOptions *options, int64_t from, int64_t to)
{
    FsBlock *block = group->block;
    fs_block_clear(block, fs_floor_div(from - 1, group->step) + 1);
    if (group->next >= to)
        return;
    for (size_t column = 0; column < block->series; column++)
        fs_grid_fill(group->cursors->pdata[column], block, column,
                     fs_floor_div(to - 1, group->step) + 1);
    group->next = next_of(group);
    for (size_t row = 0; row < block->rows; row++)
        block->clock[row] = fs_time_local(options->zone, fs_block_time(block, row));
    if (block->rows > 0)
        options->detector->score(group->scorer, block);
}

static void play(Run *run, FsBlockVisitor visit)
{
    float alarm[MOST_ROWS], score[MOST_ROWS];
    for (int64_t time; (time = next_time(run)) != INT64_MAX;) {
        FsNodeBlock node = {.step = run->step,
                            .first_cell = fs_floor_div(time, run->step),
                            .alarm = alarm,
                            .score = score};
        int64_t from = node.first_cell * run->step;
        for (size_t i = 0; i < run->groups->len; i++) {
            Group *group = group_at(run, i);
            score_group(group, run->options, from, from + (int64_t)run->rows * run->step);
            if (group->block->rows > 0)
                node.rows =
                    MAX(node.rows, fs_node_row(&node, group->block, group->block->rows - 1) + 1);
        }
        for (size_t i = 0; i < run->members->len && visit; i++) {
            Member *member = &g_array_index(run->members, Member, i);
            node.series = member->task->node->series->len;
            node.columns = member->columns;
            fs_node_score(member->scorer, &node);
            visit(&node, member->task->context);
        }
    }
}

void fs_score_nodes(const FsScoringTask *tasks, size_t count, const FsScoringOptions *options,
                    FsBlockVisitor visit)
{
    g_autofree bool *done = g_new0(bool, count);
    for (size_t first = 0; first < count; first++) {
        if (done[first])
            continue;
        Run run = {.options = options,
                   .step = finest_step(&tasks[first]),
                   .groups = g_array_new(false, false, sizeof(Group)),
                   .members = g_array_new(false, false, sizeof(Member))};
        for (size_t i = first; i < count; i++) {
            if (finest_step(&tasks[i]) != run.step)
                continue;
            add_member(&run, &tasks[i]);
            done[i] = true;
        }
        open_groups(&run);
        for (size_t i = 0; i < run.members->len; i++)
            exchange_state(&run, &g_array_index(run.members, Member, i), false);
        play(&run, visit);
        for (size_t i = 0; i < run.members->len; i++)
            exchange_state(&run, &g_array_index(run.members, Member, i), true);
        close_run(&run);
    }
}
