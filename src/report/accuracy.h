/* What `evaluate` prints. Write errors are left on the stream, for the caller to find. */
#pragma once

#include "evaluate/evaluation.h"

void fs_accuracy_table(const FsEvaluation *evaluation, FILE *out);
void fs_accuracy_json(const FsEvaluation *evaluation, FILE *out);

/* The ROC and precision-recall curves, side by side. */
void fs_accuracy_svg(const FsEvaluation *evaluation, FILE *out);
