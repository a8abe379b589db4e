/* The skirmish's samples, made from noise, oscillators and filters. */
#ifndef SYNTH_H
#define SYNTH_H

/* Writes each sample as a WAV file in `folder`, and a THEME.INI for the music. Returns 0 on failure, having said why. */
int synthesise_samples(const char *folder);

#endif
