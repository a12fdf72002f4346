#ifndef PLA_DATA_PLANE_H
#define PLA_DATA_PLANE_H

/* The weights and the bias of one classifier. */
typedef struct plane {
    double *w;
    double bias;
} plane;

#endif
