/* The numbers that bench/tune.py fits to labelled data. Each is explained where it is used. */
#pragma once

/* X(name, value) */
#define FS_TUNING(X)                                                                               \
    X(over_habit, 2.0F)                                                                            \
    X(over_unit, 8.0F)                                                                             \
    X(over_precedent, 1.25F)                                                                       \
    X(run_weight, 0.6F)                                                                            \
    X(lasting_weight, 0.8F)                                                                        \
    X(away_weight, 0.9F)                                                                           \
    X(echo_weight, 0.6F)                                                                           \
    X(echo_cells, 3.5F)                                                                            \
    X(linger_weight, 3.5F)                                                                         \
    X(linger_cells, 280.0F)                                                                        \
    X(linger_cap, 8.4F)                                                                            \
    X(company, 1.3F)                                                                               \
    X(crowd, 0.33F)                                                                                \
    X(node_over_habit, 1.8F)                                                                       \
    X(node_habit_gain, 0.75F)                                                                      \
    X(node_habit_cells, 175.0F)                                                                    \
    X(node_young_cells, 210.0F)                                                                    \
    X(node_echo_cells, 16.0F)                                                                      \
    X(node_dwell_weight, 3.7F)                                                                     \
    X(node_dwell_cells, 90.0F)

typedef struct {
#define FS_TUNING_FIELD(name, value) float name;
    FS_TUNING(FS_TUNING_FIELD)
#undef FS_TUNING_FIELD
} FsTuning;

extern const FsTuning fs_default_tuning;
