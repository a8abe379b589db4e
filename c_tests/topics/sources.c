/* Where samples and lists come from: memory, folders, archives and the host's callbacks. */
#include "platform.h"
#include "rig.h"

#include <stdio.h>

/* The ids that MIX directories give these names. */
#define SOUND_INI 0x08497581
#define SOUND01_INI 0xAC240880
#define SOUNDS_MIX 0xA74702A9
#define LINE_AUD 0x80A11B45 /* 01-N414.AUD */

static Image text(const char *content) {
    return (Image){memcpy(malloc(strlen(content)), content, strlen(content)), strlen(content)};
}

static Image archive_of(uint32_t id, Image member) {
    Image archive = {malloc(22 + member.size), 0};
    image_put(&archive, 0, 4); /* the new layout, with no flags */
    image_put(&archive, 1, 2);
    image_put(&archive, (uint32_t)member.size, 4);
    image_put(&archive, id, 4);
    image_put(&archive, 0, 4);
    image_put(&archive, (uint32_t)member.size, 4);
    image_append(&archive, member);
    return archive;
}

static char folder[512];

static const char *path_of(const char *name) {
    static char path[600];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void make_folder(const NamedImage *files, size_t count) {
    CHECK(folder_make_temporary(folder, sizeof folder));
    for (size_t i = 0; i < count; i++) {
        CHECK(image_save(files[i].image, path_of(files[i].name)));
        free(files[i].image.data);
    }
}

static void remove_folder(const NamedImage *files, size_t count) {
    for (size_t i = 0; i < count; i++) CHECK_EQ(remove(path_of(files[i].name)), 0);
    folder_remove(folder);
}

static void hear(Rig *rig, const char *name) {
    rig_play(rig, name);
    rig_run(rig, 100);
}

static void memory_comes_before_folders_and_folders_before_archives(Rig *rig) {
    const NamedImage files[] = {{"speech.mix", archive_of(LINE_AUD, sample_aud("A"))}, {"01-n414.Aud", sample_aud("B")}};
    Image image = sample_image("C");
    make_folder(files, COUNT(files));
    rig_open(rig, "[01-N414]");
    CHECK_OK(ts_sound_add_archive(rig->sound, path_of("speech.mix")));
    hear(rig, "01-N414");
    CHECK_OK(ts_sound_add_directory(rig->sound, folder));
    hear(rig, "01-N414");
    CHECK_OK(ts_sound_remove_source(rig->sound, folder));
    CHECK_RESULT(ts_sound_remove_source(rig->sound, folder), TS_STALE);
    hear(rig, "01-N414");
    CHECK_OK(ts_sound_add_sample(rig->sound, "01-n414", image.data, image.size));
    free(image.data);
    hear(rig, "01-N414");
    CHECK_OK(ts_sound_clear_sources(rig->sound));
    hear(rig, "01-N414");
    CHECK_HEARD(rig, "A _ B _ A _ C _ C");
    remove_folder(files, COUNT(files));
}

static void a_game_folder_is_mounted_in_one_call(Rig *rig) {
    const NamedImage files[] = {
        {"TibSun.mix", archive_of(SOUNDS_MIX, archive_of(LINE_AUD, sample_aud("A")))},
        {"local.MIX", archive_of(SOUND_INI, text("[SoundList]\r\n0=Line\r\n[Line]\r\nSounds=01-N414\r\nControl=LOOP\r\n"))},
        {"Expand01.mix", archive_of(SOUND01_INI, text("[Line]\nLoop=1"))},
        {"expand02.mix", archive_of(SOUND01_INI, text("[Line]\nLoop=2"))},
    };
    make_folder(files, COUNT(files));
    rig_open(rig, "[Old]");
    uint32_t generation = ts_sound_generation(rig->sound);
    CHECK_RESULT(ts_sound_mount_game(rig->sound, path_of("nowhere")), TS_ERR_IO);
    CHECK_EQ(ts_sound_generation(rig->sound), generation);
    CHECK_OK(ts_sound_mount_game(rig->sound, folder));
    CHECK(ts_sound_generation(rig->sound) != generation);
    hear(rig, "Line");
    CHECK_HEARD(rig, "A*2");
    CHECK_TEXT(rig->log, "");
    rig_close(rig);
    remove_folder(files, COUNT(files));
}

static void the_hosts_files_serve_lists_and_archives_a_few_bytes_at_a_time(Rig *rig) {
    static const char *const names[] = {"sound.ini", "absent.ini"};
    rig_open(rig, "");
    rig->files.longest_read = 7;
    fake_files_put(&rig->files, "SOUND.INI", text("[SoundList]\n0=01-N414"));
    fake_files_put(&rig->files, "OUTER.MIX", archive_of(SOUNDS_MIX, archive_of(LINE_AUD, sample_aud("WIDE"))));
    CHECK_OK(ts_sound_load_ini_by_name(rig->sound, names, 1));
    CHECK_RESULT(ts_sound_load_ini_by_name(rig->sound, names, 2), TS_ERR_IO);
    CHECK_MENTIONS(ts_sound_last_error(), "absent.ini");
    CHECK_OK(ts_sound_add_archive(rig->sound, "outer.mix"));
    CHECK_OK(ts_sound_add_archive(rig->sound, "sounds.mix"));
    hear(rig, "01-N414");
    CHECK_HEARD(rig, "WIDE");
    CHECK_OK(ts_sound_remove_source(rig->sound, "outer.mix"));
    CHECK_EQ(rig->files.open_files, 0);
    CHECK_RESULT(ts_sound_preload(rig->sound, 0), TS_REFUSED_NO_SAMPLE);
}

static void a_cut_archive_is_named(Rig *rig) {
    Image archive = archive_of(LINE_AUD, sample_aud("A"));
    archive.size = 15;
    rig_open(rig, "");
    fake_files_put(&rig->files, "CUT.MIX", archive);
    CHECK_RESULT(ts_sound_add_archive(rig->sound, "CUT.MIX"), TS_ERR_FORMAT);
    CHECK_MENTIONS(ts_sound_last_error(), "CUT.MIX");
}

static void the_first_extension_that_decodes_wins_whatever_its_content(Rig *rig) {
    rig_open(rig, "[Shot]");
    fake_files_put(&rig->files, "SHOT.AUD", sample_aud("A"));
    fake_files_put(&rig->files, "SHOT.FLAC", sample_aud("B"));
    fake_files_put(&rig->files, "SHOT.WAV", text("not a sound"));
    hear(rig, "Shot");
    CHECK_HEARD(rig, "B");
}

static void a_preloaded_sample_and_a_known_miss_open_no_file(Rig *rig) {
    rig_open(rig, "[Shot]\n[Missing]");
    fake_files_put(&rig->files, "SHOT.AUD", sample_aud("A"));
    CHECK_EQ(ts_sound_preload_all(rig->sound), 2);
    long opens = rig->files.calls[FILE_CALL_OPEN];
    CHECK_MENTIONS(rig->log, "Missing");
    *rig->log = 0;
    CHECK_EQ(ts_sound_play(rig->sound, 1, 1, 0), 0);
    hear(rig, "Shot");
    CHECK_HEARD(rig, "A");
    CHECK_EQ(rig->files.calls[FILE_CALL_OPEN], opens);
    CHECK_TEXT(rig->log, "");
}

static void a_file_that_cannot_be_read_is_reported_once_and_tried_again(Rig *rig) {
    rig_open(rig, "[Shot]");
    fake_files_put(&rig->files, "SHOT.AUD", sample_aud("A"));
    rig->files.fault = (FakeFault){FAKE_FAILS, FILE_CALL_READ, 1, 1000};
    CHECK_RESULT(ts_sound_preload(rig->sound, 0), TS_REFUSED_NO_SAMPLE);
    CHECK_MENTIONS(rig->log, "Shot");
    *rig->log = 0;
    CHECK_RESULT(ts_sound_preload(rig->sound, 0), TS_REFUSED_NO_SAMPLE);
    CHECK_TEXT(rig->log, "");
    rig->files.fault.conduct = FAKE_HONEST;
    hear(rig, "Shot");
    CHECK_HEARD(rig, "A");
}

static void files_added_twice_under_one_name_are_removed_at_once(Rig *rig) {
    FakeFiles files;
    fake_files_init(&files);
    rig_open(rig, "[Shot]");
    CHECK_OK(ts_sound_add_files(rig->sound, "twice", &files.api));
    CHECK_OK(ts_sound_add_files(rig->sound, "twice", &files.api));
    CHECK_OK(ts_sound_remove_source(rig->sound, "twice"));
    CHECK_RESULT(ts_sound_preload(rig->sound, 0), TS_REFUSED_NO_SAMPLE);
    CHECK_EQ(files.calls[FILE_CALL_OPEN], 0);
}

static void an_image_may_be_freed_on_return(Rig *rig) {
    const TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    Image image = sample_aud("LONG");
    TsPlay play;
    rig_open(rig, "");
    CHECK_OK(ts_sound_play_image(rig->sound, image.data, image.size, 10, &params, &play));
    memset(image.data, 0x55, image.size);
    free(image.data);
    rig_run(rig, 7100);
    CHECK_HEARD(rig, "LONG");
    CHECK_STATE(rig, play, TS_STATE_GONE);
}

const Test sources_tests[] = {
    ON_BOTH(memory_comes_before_folders_and_folders_before_archives),
    ON_BOTH(a_game_folder_is_mounted_in_one_call),
    ON_BOTH(the_hosts_files_serve_lists_and_archives_a_few_bytes_at_a_time),
    ON_MIXER(a_cut_archive_is_named),
    ON_MIXER(the_first_extension_that_decodes_wins_whatever_its_content),
    ON_BOTH(a_preloaded_sample_and_a_known_miss_open_no_file),
    ON_BOTH(a_file_that_cannot_be_read_is_reported_once_and_tried_again),
    ON_MIXER(files_added_twice_under_one_name_are_removed_at_once),
    ON_BOTH(an_image_may_be_freed_on_return),
    END_OF_TESTS,
};
