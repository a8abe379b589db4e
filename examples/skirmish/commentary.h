/* Who won and who lost a voice, and why, from the manager's event log. */
#ifndef COMMENTARY_H
#define COMMENTARY_H

/* Tells each kind of contest the first time that it happens to a sound. */
void comment_on_events(void);
/* A table of what became of each sound's requests. */
void print_totals(void);

#endif
