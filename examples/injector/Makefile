# Builds injector.dll and inject.exe with MinGW. TS_SOUND is the unpacked 32-bit Windows archive.
TS_SOUND ?= ../..
OUT ?= .
FLAGS = -O2 -s -static -Wall -Wextra -Werror

.PHONY: all
all: $(OUT)/injector.dll $(OUT)/inject.exe

$(OUT)/injector.dll: injector.cpp game.h
	i686-w64-mingw32-g++ -std=c++11 $(FLAGS) -shared -I"$(TS_SOUND)/include" $< "$(TS_SOUND)/lib/libts_sound.dll.a" -ldsound -o $@

$(OUT)/inject.exe: inject.c
	i686-w64-mingw32-gcc -std=c99 $(FLAGS) -municode $< -o $@
