/* stand_in.exe CASE, in an empty folder that has the plug-in. A level is a sample's times (volume ^ 5/3). */
#include "game.h"

#include <direct.h>
#include <float.h>
#include <math.h>

const Coord CENTRE = {1300, 1200, 0}, LEFT_EDGE = {1000, 1200, 0};

const char LIST[] = "[SoundList]\n0=BEEP\n1=HUM\n2=GUN\n3=SIDEONLY\n"
                    "4=A_NAME_THAT_IS_LONGER_THAN_THE_GAME_KEEPS\n"
                    "[A_NAME_THAT_IS_LONGER_THAN_THE_GAME_KEEPS]\nSounds=BEEP\n";

static int at_volume(int level, double volume) {
    return lround(level * pow(volume, 5.0 / 3));
}

bool hears_both(int level) {
    return hears(level, level);
}

void write_text(const char *path, const char *text, const char *more) {
    FILE *file = fopen(path, "w");
    REQUIRE(file && fputs(text, file) >= 0 && fputs(more, file) >= 0 && fclose(file) == 0);
}

/* A WAV file or an AUD, by the path. */
void write_sample(const char *path, int16_t level, int ms) {
    uint32_t bytes = RATE * ms / 1000 * 2;
    uint32_t wav[] = {0x46464952, 36 + bytes, 0x45564157, 0x20746D66, 16,
                      0x10001, RATE, RATE * 2, 0x100002, 0x61746164, bytes};
    uint16_t aud[] = {RATE, bytes, bytes >> 16, bytes, bytes >> 16, 2};
    FILE *file = fopen(path, "wb");
    REQUIRE(file && (strstr(path, ".WAV") ? fwrite(wav, sizeof wav, 1, file) : fwrite(aud, sizeof aud, 1, file)));
    for (uint32_t i = 0; i < bytes; i += 2) fwrite(&level, 2, 1, file);
    REQUIRE(fclose(file) == 0);
}

static void write_files(void) {
    REQUIRE(_mkdir("archive") == 0 && _mkdir("side") == 0);
    write_text("SOUND01.INI", LIST, "");
    write_sample("archive/GUN.AUD", GUN_LEVEL, LONG_MS);
    write_sample("archive/HUM.AUD", HUM_LEVEL, 1000);
    write_sample("archive/BEEP.AUD", BEEP_LEVEL, LONG_MS);
    write_sample("archive/62-N012.AUD", SPEECH_LEVEL, LONG_MS);
    write_sample("side/SIDEONLY.AUD", SIDE_LEVEL, LONG_MS);
    write_sample("THEME.AUD", MUSIC_LEVEL, LONG_MS);
}

void start(void) {
    REQUIRE(SUCCEEDED(create_device()));
    read_sound_list();
    service_for(30);
}

static bool primary_is_stereo(void) {
    WAVEFORMATEX format[3];
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_GetFormat(PRIMARY, format, sizeof format, NULL)));
    return format->nChannels == 2;
}

/* Asks for one of each, and requires that each is played once: by ts-sound if it is named, or else by the game. */
enum { NOTHING, EFFECTS = 1, SPEECH = 2, MUSIC = 4, ALL = 7 };
static void require_taken_over(int parts) {
    static_sound(GUN, CENTRE);
    speak(LINE, 255);
    play_song("THEME.AUD", 255);
    REQUIRE(own.effects == !(parts & EFFECTS) && own.speech == !(parts & SPEECH) && own.music == !(parts & MUSIC));
    if (parts) REQUIRE(hears_both(!own.effects * GUN_LEVEL + !own.speech * SPEECH_LEVEL + !own.music * MUSIC_LEVEL));
}

static void plain_game(void) {
    _controlfp(_RC_CHOP | _PC_53, _MCW_RC | _MCW_PC);
    unsigned rounding = _controlfp(0, 0);
    start();
    require_taken_over(ALL);
    REQUIRE(own.services > 0);
    REQUIRE(_controlfp(0, 0) == rounding); /* which the simulation depends on */
    end_driver();
    end_driver();
    LONG writes = device.writes;
    Sleep(100);
    REQUIRE(own.ends == 2 && files.objects == 0 && device.writes == writes);
}

/* Of the decoders, Vorbis is the one that the game's rounding can upset. */
static void ogg_under_the_games_rounding(void) {
    REQUIRE(CopyFileA("../level.ogg", "GUN.OGG", FALSE) && CopyFileA("../level.ogg", "THEME.OGG", FALSE));
    _controlfp(_RC_CHOP | _PC_53, _MCW_RC | _MCW_PC);
    start();
    sound_effect(GUN, 1), play_song("THEME.AUD", 255);
    REQUIRE(MUSIC_HANDLE != -1 && hears_both(2 * 100));
}

static void as_asi(void) {
    FARPROC initialize = GetProcAddress(LoadLibraryA("ts-sound.asi"), "InitializeASI");
    REQUIRE(initialize);
    initialize();
    plain_game();
}

static void stereo(void) {
    start();
    REQUIRE(eventually(primary_is_stereo));
    set_primary_to_mono();
    REQUIRE(eventually(primary_is_stereo));
    static_sound(GUN, LEFT_EDGE);
    REQUIRE(hears(GUN_LEVEL, GUN_LEVEL * (1 - 0.74)));
    VIEW_LEFT -= 450;
    REQUIRE(hears(GUN_LEVEL * (1 - 0.74 / 2), GUN_LEVEL));
    VIEW_LEFT += 5000;
    REQUIRE(hears_both(0));
}

/* As with the game's driver, a sound has lost half its volume 680 pixels from the view. */
static void mono_and_far(void) {
    write_text("ts-sound.ini", "PanWidth=0%\n", "");
    start();
    static_sound(GUN, (Coord){LEFT_EDGE.x - 680, LEFT_EDGE.y, 0});
    REQUIRE(hears_both(at_volume(GUN_LEVEL, 0.5)));
}

static void shroud(void) {
    write_text("SOUND01.INI", LIST, "[Defaults]\nType=SHROUD\n");
    start();
    reveal(5, 4, false);
    reveal(4, 3, true);
    static_sound(GUN, CENTRE);
    static_sound(GUN, (Coord){1300, 1400, 0}); /* where there is no cell */
    static_sound(BEEP, (Coord){1300, 1200, 2 * 104});
    REQUIRE(hears_both(BEEP_LEVEL));
    reveal(4, 3, false);
    REQUIRE(hears_both(0));
}

static void sliders(void) {
    start();
    require_taken_over(ALL);
    EFFECTS_SLIDER = 0.5;
    REQUIRE(hears_both(at_volume(GUN_LEVEL, 0.5) + SPEECH_LEVEL + MUSIC_LEVEL));
    EFFECTS_SLIDER = 0;
    set_speech_volume(51);
    REQUIRE(hears_both(at_volume(SPEECH_LEVEL, 0.2) + MUSIC_LEVEL));
    stop_speaking();
    set_music_volume(204);
    REQUIRE(hears_both(at_volume(MUSIC_LEVEL, 0.8)));
    stop_song();
    voice_sound_effect(BEEP, 0.5);
    REQUIRE(hears_both(at_volume(BEEP_LEVEL, 0.5)));
    MASTER_VOLUME = 153;
    REQUIRE(hears_both(at_volume(BEEP_LEVEL, 0.5 * 0.6)));
}

static void odd_ids(void) {
    const int ids[] = {-1, -2, SOUNDS, 65536, INT_MAX, INT_MIN};
    start();
    for (size_t i = 0; i < COUNT(ids); i++) {
        sound_effect(ids[i], 1), voice_sound_effect(ids[i], 1), static_sound(ids[i], CENTRE);
        speak(ids[i] == SOUNDS ? LINE + 1 : ids[i], 255);
    }
    static_sound(GUN, (Coord){INT_MAX, INT_MIN, INT_MAX});
    sound_effect(GUN, NAN);
    QUIET = true;
    sound_effect(GUN, 1);
    QUIET = false;
    sound_effect(LONG_NAME, 1);
    REQUIRE(hears_both(BEEP_LEVEL) && own.effects == 0);
}

static void no_tactical_map(void) {
    TACTICAL_MAP = NULL;
    AT(void *, 0x7484B0) = NULL;
    start();
    static_sound(GUN, LEFT_EDGE);
    REQUIRE(hears_both(GUN_LEVEL));
}

static void renamed_list(void) {
    REQUIRE(rename("SOUND01.INI", "SOUNDS.INI") == 0);
    AT(const char *, 0x4E0913) = "SOUNDS.INI";
    start();
    require_taken_over(ALL);
}

static void code_page(void) {
    write_text("SOUND01.INI", "[SoundList]\n0=T\xD6R\n1=T\xDCR\n", "[T\xD6R]\nSounds=GUN\n[T\xDCR]\nSounds=BEEP\n");
    sound_names[GUN] = "T\xDCR";
    start();
    sound_effect(GUN, 1);
    REQUIRE(hears_both(BEEP_LEVEL));
}

static void no_firestorm(void) {
    has_firestorm = false;
    write_text("SOUND.INI", LIST, "[GUN]\nSounds=BEEP\n");
    start();
    sound_effect(GUN, 1);
    REQUIRE(hears_both(BEEP_LEVEL));
}

static void no_list(void) {
    REQUIRE(remove("SOUND01.INI") == 0);
    start();
    require_taken_over(SPEECH | MUSIC);
}

static void endless_loop(void) {
    write_text("SOUND01.INI", LIST, "[HUM]\nControl=LOOP PREDELAY\nDelay=50\n");
    start();
    sound_effect(HUM, 1);
    REQUIRE(hears_both(HUM_LEVEL) && hears_both(0));
}

static void loose_files(void) {
    write_sample("GUN.WAV", 700, LONG_MS);
    write_sample("62-N012.WAV", 60, LONG_MS);
    write_sample("NEW.WAV", 5000, LONG_MS);
    start();
    REQUIRE(track_is_offered("THEME.AUD") && track_is_offered("NEW.AUD") && !track_is_offered("ABSENT.AUD"));
    play_song("ABSENT.AUD", 255);
    REQUIRE(MUSIC_HANDLE == -1);
    sound_effect(GUN, 1), speak(LINE, 255), play_song("NEW.AUD", 255);
    REQUIRE(hears_both(5760));
}

static void focus(void) {
    start();
    require_taken_over(ALL);
    REQUIRE(is_speaking());
    FOCUS = false;
    REQUIRE(hears_both(0));
    stop_song();
    REQUIRE(!is_speaking());
    sound_effect(BEEP, 1);
    FOCUS = true;
    REQUIRE(hears_both(GUN_LEVEL + SPEECH_LEVEL) && is_speaking());
}

static bool is_over(void) {
    return !still_playing() && !is_speaking();
}

static void ends_of_streams(void) {
    write_sample("62-N012.WAV", SPEECH_LEVEL, 300);
    write_sample("SHORT.AUD", MUSIC_LEVEL, 300);
    start();
    speak(LINE, 255), play_song("SHORT.AUD", 255);
    REQUIRE(is_speaking() && still_playing() && eventually(is_over));

    play_song("THEME.AUD", 255);
    REQUIRE(hears_both(MUSIC_LEVEL));
    DWORD faded_at = GetTickCount();
    fade_song();
    REQUIRE(eventually(is_over) && GetTickCount() - faded_at > 1000);
}

static void stop_during_fade(void) {
    start();
    play_song("THEME.AUD", 255);
    REQUIRE(hears_both(MUSIC_LEVEL));
    fade_song();
    REQUIRE(still_playing());
    int handle = MUSIC_HANDLE;
    stop_song();
    MUSIC_HANDLE = handle;
    REQUIRE(!still_playing() && hears_both(0));
}

static void require_side_heard_in_next_scenario(void) {
    SCENARIO_IS_RUNNING = false;
    REQUIRE(hears_both(0));
    files.side_mounted = true;
    SCENARIO_IS_RUNNING = true;
    sound_effect(SIDE_ONLY, 1);
    REQUIRE(hears_both(SIDE_LEVEL));
}

static void next_scenario(void) {
    start();
    sound_effect(SIDE_ONLY, 1), static_sound(GUN, CENTRE);
    REQUIRE(hears_both(GUN_LEVEL));
    require_side_heard_in_next_scenario();
}

static void one_sample_in_a_sides_archive(void) {
    write_text("SOUND01.INI", LIST, "[SIDEONLY]\nSounds=SIDEONLY GUN\n");
    start();
    require_side_heard_in_next_scenario();
}

static void settings_saved_as_text(void) {
    write_text("ts-sound.ini.txt", "Music=no\n", "");
    start();
    require_taken_over(EFFECTS | SPEECH | MUSIC);
}

static bool reloaded;
static void note_reload(void) { reloaded = true; }
static bool has_reloaded(void) { return reloaded; }

static void settings_and_reload(void) {
    write_text("ts-sound.ini", "Music=no\nChannels=5\nReload=yes\nTrace=yes\n", "Speach=no\n");
    write_text("SOUND01.INI", LIST, "[BEEP]\nVolume50\n");
    start();
    require_taken_over(EFFECTS | SPEECH);
    files.on_open = note_reload;
    write_text("SOUND01.INI", LIST, "[BEEP]\nVolume50\n[SoundList]\n0=OTHER\n9=BEEP\n[GUN]\nSounds=BEEP\n");
    REQUIRE(eventually(has_reloaded));
    sound_effect(GUN, 1);
    REQUIRE(hears_both(GUN_LEVEL + SPEECH_LEVEL + BEEP_LEVEL));
    end_driver();
}

static void sample_saved_again(void) {
    write_text("ts-sound.ini", "Reload=yes\n", "");
    write_sample("GUN.WAV", 700, LONG_MS);
    start();
    files.on_open = note_reload;
    write_sample("GUN.WAV", 900, LONG_MS / 2);
    REQUIRE(eventually(has_reloaded));
    sound_effect(GUN, 1);
    REQUIRE(hears_both(900));
}

static void dialog_while_reading(void) {
    start();
    files.on_open = service;
    require_taken_over(ALL);
}

static void early_end(void) {
    start();
    require_taken_over(ALL);
    ((void(__thiscall *)(void *))0x488380)(DRIVER);
    REQUIRE(hears_both(0));
    end_driver();
}

static void foreign_jump(uintptr_t site, int parts_left) {
    uint8_t theirs[5];
    put_jump(site, abort);
    memcpy(theirs, (void *)site, sizeof theirs);
    REQUIRE(SUCCEEDED(create_device()));
    read_sound_list();
    require_taken_over(parts_left);
    REQUIRE(memcmp(theirs, (void *)site, sizeof theirs) == 0);
}

static void jump_in_core(void) { foreign_jump(0x602485, NOTHING); }
static void jump_in_effects(void) { foreign_jump(0x664C60, SPEECH | MUSIC); }
static void jump_in_speech(void) { foreign_jump(0x665AF0, EFFECTS | MUSIC); }
static void jump_in_objects(void) { foreign_jump(0x64961C, ALL); }
static void jump_in_music(void) { foreign_jump(0x644431, EFFECTS | SPEECH); }

static void vinifera(void) {
    put_code(0x487990, "C3");
    start();
    require_taken_over(NOTHING);
}

static void other_program(void) {
    char *base = (char *)GetModuleHandleW(NULL);
    ((IMAGE_NT_HEADERS32 *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew))->OptionalHeader.AddressOfEntryPoint++;
    start();
    require_taken_over(NOTHING);
}

static BOOL CALLBACK count_device(GUID *guid, const char *description, const char *module, void *count) {
    (void)guid, (void)description, (void)module;
    return ++*(int *)count;
}

/* Another part of the program opens a device, and the game's driver never does. */
static void stranger(void) {
    int count = 0;
    IDirectSound *other;
    HRESULT(WINAPI * enumerate)(LPDSENUMCALLBACKA, void *) =
        (void *)GetProcAddress(GetModuleHandleA("dsound.dll"), MAKEINTRESOURCEA(2));
    REQUIRE(SUCCEEDED(enumerate(count_device, &count)) && count > 0);
    REQUIRE(SUCCEEDED(DirectSoundCreate(NULL, &other, NULL)));
    IDirectSound_Release(other);
    read_sound_list();
    require_taken_over(NOTHING);
}

/* Like an overlay, it lies outside the executable, so the return address is not the game's. */
static void wrapped_create(void) {
    /* Pushes the three arguments again, calls through EAX, and returns. */
    uint8_t code[] = "\xFF\x74\x24\x0C\xFF\x74\x24\x0C\xFF\x74\x24\x0C\xB8....\xFF\xD0\xC2\x0C";
    void *wrapper = VirtualAlloc(NULL, sizeof code, MEM_COMMIT, PAGE_EXECUTE_READWRITE);
    memcpy(code + 13, &(void *){DirectSoundCreate}, 4);
    put_jump(0x6B4D9C, memcpy(wrapper, code, sizeof code));
    start();
    require_taken_over(ALL);
}

static HRESULT WINAPI create_as_version_8(const GUID *guid, IDirectSound **out, IUnknown *outer) {
    HRESULT(WINAPI * create)(const GUID *, IDirectSound **, IUnknown *) =
        (void *)GetProcAddress(GetModuleHandleA("dsound.dll"), "DirectSoundCreate8");
    IDirectSound *own_copy;
    HRESULT result = create(guid, &own_copy, outer);
    *out = own_copy;
    return result;
}

/* This wrapper changes the function and the output pointer too. */
static void rewritten_create(void) {
    put_jump(0x6B4D9C, create_as_version_8);
    start();
    require_taken_over(ALL);
}

/* The stand-in is recognised only once it is laid out, so a copy of the DLL is loaded after that. */
static void never_called(void) {
    REQUIRE(CopyFileA("dsound.dll", "late.dll", FALSE) && LoadLibraryA("late.dll"));
}

static void never_called_under_vinifera(void) {
    never_called();
    put_code(0x487990, "C3");
}

static void list_never_read(void) {
    REQUIRE(SUCCEEDED(create_device()));
    end_driver();
}

/* The log is moved back afterwards, for the script to read. */
static void unwritable_log(void) {
    char folder[MAX_PATH];
    REQUIRE(_mkdir("ts-sound.log") == 0 && _fullpath(folder, "side", sizeof folder));
    REQUIRE(SetEnvironmentVariableA("TMP", folder));
    start();
    REQUIRE(_rmdir("ts-sound.log") == 0 && rename("side/ts-sound.log", "ts-sound.log") == 0);
}

/* It is run without a sound server. */
static void no_device(void) {
    REQUIRE(FAILED(create_device()));
    read_sound_list();
    require_taken_over(NOTHING);
}

static void no_buffer(void) {
    device.create_result = DSERR_OUTOFMEMORY;
    start();
    require_taken_over(NOTHING);
}

static bool is_handed_back(void) {
    return MUSIC_HANDLE == -1;
}

static void lost_buffer(void) {
    start();
    require_taken_over(ALL);
    device.lost = true;
    sound_effect(BEEP, 1);
    REQUIRE(hears_both(GUN_LEVEL + SPEECH_LEVEL + MUSIC_LEVEL + BEEP_LEVEL));
    REQUIRE(device.buffers == 1 && device.priority == THREAD_PRIORITY_TIME_CRITICAL);
}

/* Windows reports an unplugged device in either of these ways. */
static void unplugged(void) {
    const HRESULT results[] = {DSERR_BUFFERLOST, 0x88890004};
    start();
    require_taken_over(ALL);
    for (size_t i = 0; i < COUNT(results); i++) {
        DWORD unplugged_at = GetTickCount();
        unplug(results[i]);
        REQUIRE(hears_both(GUN_LEVEL + SPEECH_LEVEL + MUSIC_LEVEL) && device.buffers == (LONG)i + 2);
        printf("note: sound was back after %lu ms\n", GetTickCount() - unplugged_at);
        service_for(300);
    }
    end_driver();
}

static void no_device_for_a_while(void) {
    write_sample("62-N012.WAV", SPEECH_LEVEL, 1500);
    start();
    speak(LINE, 255), play_song("THEME.AUD", 255);
    device.create_result = DSERR_NODRIVER;
    unplug(DSERR_NODRIVER);
    service_for(5000);
    REQUIRE(!is_speaking() && still_playing());
    device.create_result = DS_OK;
    REQUIRE(hears_both(MUSIC_LEVEL));
    service_for(300);
}

static void coarse_cursor(void) {
    device.step_ms = 200;
    start();
    require_taken_over(ALL);
    service_for(3000);
    REQUIRE(device.buffers == 1);
    end_driver();
}

/* Reports how long a new sound would wait. That depends on the machine, so the limit is tested in simulation. */
static void delay(void) {
    enum { SAMPLES = 200 };
    LONG total = 0, most = 0;
    start();
    require_taken_over(ALL);
    service_for(8000);
    for (int i = 0; i < SAMPLES; i++) {
        service_for(10);
        LONG queued = device.queued_frames;
        total += queued;
        most = max(most, queued);
    }
    printf("note: %.1f ms were queued on average, and %.1f ms at most\n", total / 44.1 / SAMPLES, most / 44.1);
    end_driver();
}

static void panic(void) {
    start();
    play_song("THEME.AUD", 255);
    files.overstate = true;
    speak(LINE, 255);
    REQUIRE(own.speech == 1 && is_handed_back() && files.objects == 0);
    own.speech = 0;
    require_taken_over(NOTHING);
}

int main(int count, char **arguments) {
#define CASE(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        CASE(plain_game), CASE(ogg_under_the_games_rounding),
        CASE(as_asi), CASE(stereo), CASE(shroud), CASE(sliders), CASE(odd_ids), CASE(no_tactical_map),
        CASE(renamed_list), CASE(no_firestorm), CASE(no_list), CASE(endless_loop), CASE(loose_files), CASE(focus),
        CASE(ends_of_streams), CASE(stop_during_fade), CASE(next_scenario), CASE(settings_and_reload),
        CASE(one_sample_in_a_sides_archive), CASE(settings_saved_as_text),
        CASE(dialog_while_reading), CASE(early_end), CASE(jump_in_core), CASE(jump_in_effects), CASE(jump_in_speech),
        CASE(jump_in_music), CASE(vinifera), CASE(other_program), CASE(stranger), CASE(no_device), CASE(no_buffer),
        CASE(panic), CASE(code_page),
        CASE(wrapped_create), CASE(rewritten_create), CASE(never_called), CASE(never_called_under_vinifera),
        CASE(list_never_read), CASE(unwritable_log), CASE(lost_buffer), CASE(unplugged), CASE(no_device_for_a_while),
        CASE(coarse_cursor), CASE(delay),
        CASE(mono_and_far), CASE(sample_saved_again), CASE(jump_in_objects), CASE(object_keys), CASE(animation),
        CASE(triggers_and_saved_games), CASE(menu_and_briefing), CASE(movie), CASE(speech_queue), CASE(eva_ini),
    };
    size_t i = 0;
    while (count == 2 && i < COUNT(cases) && strcmp(arguments[1], cases[i].name) != 0) i++;
    REQUIRE(count == 2 && i < COUNT(cases));
    lay_out_game();
    write_files();
    cases[i].run();
    puts("passed");
    fflush(stdout); /* Wine now and then crashes as a process ends with a device open, with or without the plug-in. */
    return 0;
}
