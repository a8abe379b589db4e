/* The skirmish's samples, made from noise, oscillators and filters. */
#ifndef SYNTH_H
#define SYNTH_H

/* Writes each sample as a WAV file in `folder`. On failure it prints the cause and returns 0. */
int synthesise_samples(const char *folder);

#endif
