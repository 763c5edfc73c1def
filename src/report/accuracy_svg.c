#include "report/accuracy.h"

enum {
    SIDE = 320,
    LEFT = 64,
    TOP = 44,
    PANEL = LEFT + SIDE + 24,
    HEIGHT = TOP + SIDE + 96,
    TICKS = 5
};

/* Told apart without colour too. */
static const char *const strokes[FS_MOST_CONTENDERS] = {"stroke='#0072b2'",
                                                        "stroke='#d55e00' stroke-dasharray='7 3'"};

static void draw_axes(FILE *out, const char *title, const char *across, const char *up)
{
    for (int tick = 0; tick <= TICKS; tick++) {
        int at = tick * SIDE / TICKS;
        double value = (double)tick / TICKS;
        fprintf(out, "<path d='M%d 0V%dM0 %dH%d' stroke='#e2e2e2'/>\n", at, SIDE, at, SIDE);
        fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>%g</text>\n", at, SIDE + 18, value);
        fprintf(out, "<text x='-8' y='%d' text-anchor='end'>%g</text>\n", SIDE - at + 4, value);
    }
    fprintf(out, "<text y='-16' font-size='16' font-weight='bold'>%s</text>\n", title);
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n", SIDE / 2, SIDE + 38,
            across);
    fprintf(out, "<text transform='rotate(-90)' x='%d' y='-40' text-anchor='middle'>%s</text>\n",
            -SIDE / 2, up);
}

static void draw_curve(FILE *out, const FsContender *contender, size_t index, bool roc)
{
    const FsCurves *curves = &contender->curves;
    const double *heights = roc ? curves->true_positive_rate : curves->precision;
    double nodes = (double)curves->nodes;
    fprintf(out, "<polyline fill='none' stroke-width='2' %s points='", strokes[index]);
    if (roc)
        fprintf(out, "0,%d", SIDE);
    for (size_t i = 0; i < FS_CURVE_POINTS; i++)
        fprintf(out, " %.1f,%.1f", (double)i * SIDE / (FS_CURVE_POINTS - 1),
                SIDE * (1 - heights[i] / nodes));
    int y = SIDE + 60 + 18 * (int)index;
    fprintf(out, "'/>\n<path d='M0 %dh27' stroke-width='2' %s/>\n", y - 4, strokes[index]);
    fprintf(out, "<text x='34' y='%d'>%s: %s %.3f</text>\n", y, contender->detector->name,
            roc ? "area" : "average precision",
            (roc ? curves->roc_auc : curves->average_precision) / nodes);
}

void fs_accuracy_svg(const FsEvaluation *evaluation, FILE *out)
{
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' "
            "viewBox='0 0 %1$d %2$d' "
            "role='img' font-family='sans-serif' font-size='13' fill='#222'>\n"
            "<title>ROC and precision-recall curves</title>\n"
            "<rect width='%1$d' height='%2$d' fill='#fff'/>\n",
            2 * PANEL, HEIGHT);
    for (int panel = 0; panel < 2; panel++) {
        bool roc = panel == 0;
        fprintf(out, "<g transform='translate(%d %d)'>\n", panel * PANEL + LEFT, TOP);
        if (roc) {
            draw_axes(out, "ROC", "False positive rate", "True positive rate");
            fprintf(out, "<path d='M0 %dL%d 0' stroke='#bbb'/>\n", SIDE, SIDE);
        } else {
            draw_axes(out, "Precision and recall", "Recall", "Precision");
        }
        for (size_t i = 0; i < evaluation->contender_count; i++)
            draw_curve(out, &evaluation->contenders[i], i, roc);
        fputs("</g>\n", out);
    }
    fputs("</svg>\n", out);
}
