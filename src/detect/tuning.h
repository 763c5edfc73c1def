/* The numbers that were fitted to labelled data, by bench/tune.py. */
#pragma once

/* X(name, value) */
#define FS_TUNING(X)                                                                               \
    X(over_habit, 2.28F)                                                                           \
    X(over_unit, 6.5F)                                                                             \
    X(over_precedent, 1.25F)                                                                       \
    X(habit_gain, 0.38F)                                                                           \
    X(habit_fade, 0.265F)                                                                          \
    X(gradual_fade, 0.1F)                                                                          \
    X(gradual_bar, 1.35F)                                                                          \
    X(far_bar, 1.35F)                                                                              \
    X(rough_bar, 1.6F)                                                                             \
    X(young_fade, 15.F)                                                                            \
    X(young_bar, 1.F)                                                                              \
    X(day_kept, 0.9F)                                                                              \
    X(week_kept, 0.8F)                                                                             \
    X(unit_floor, 0.005F)                                                                          \
    X(w_jump, 1.7F)                                                                                \
    X(w_run, 0.7F)                                                                                 \
    X(w_long, 1.F)                                                                                 \
    X(w_far, 0.65F)                                                                                \
    X(w_far_run, 0.9F)                                                                             \
    X(w_rough, 0.23F)                                                                              \
    X(w_drift, 0.06F)                                                                              \
    X(echo, 1.2F)                                                                                  \
    X(echo_cells, 2.5F)                                                                            \
    X(linger, 1.2F)                                                                                \
    X(linger_cells, 337.F)                                                                         \
    X(linger_cap, 24.F)                                                                            \
    X(novel, 2.F)                                                                                  \
    X(novel_cells, 134.F)                                                                          \
    X(novel_cap, 16.F)                                                                             \
    X(novel_rec, 0.5F)                                                                             \
    X(rank_young, 13.F)                                                                            \
    X(gap_cells, 12.F)                                                                             \
    X(hold_share, 0.35F)                                                                           \
    X(company, 0.5F)                                                                               \
    X(company_floor, 0.3F)                                                                         \
    X(company_cap, 1.F)                                                                            \
    X(crowd, 0.5F)                                                                                 \
    X(score_company, 0.5F)                                                                         \
    X(node_lift, 1.F)

typedef struct {
#define FS_TUNING_FIELD(name, value) float name;
    FS_TUNING(FS_TUNING_FIELD)
#undef FS_TUNING_FIELD
} FsTuning;

extern const FsTuning fs_default_tuning;
