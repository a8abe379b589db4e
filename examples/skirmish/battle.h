#ifndef BATTLE_H
#define BATTLE_H

/* Twenty seconds in which a column crosses a river and attacks a base. */
void fight_battle(void);

#endif
