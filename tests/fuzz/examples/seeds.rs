//! Writes the seeds that ffmpeg cannot make into `corpus/`.

use std::fs;

use blowfish::Blowfish;
use blowfish::cipher::{BlockCipherEncrypt, KeyInit};
use ts_sound::{Place, PlayParams};
use ts_sound_fuzz::{SOUND_INI, aud, manager};

fn main() {
    let utf16 = "\u{FEFF}[SoundList]\r\n0=É\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    write("ini", &[SOUND_INI.to_vec(), [SOUND_INI, b"\x0C[GUN]\nVolume=0.5 ; less\n"].concat(), utf16]);

    let commands = b"\x00\xE4\x40\xF0\xA5\xBD\x81\xFE\x10\xC2";
    let delta = aud(0, 1, 26, &chunk(commands, 13).repeat(2));
    let ima = |flags| aud(flags, 99, 80, &chunk(commands, 40).repeat(2));
    write("aud", &[aud(0, 0, 10, commands), aud(3, 0, 10, commands), delta.clone(), ima(0), ima(2), ima(3)]);

    let innermost = archive(&[("SONG.AUD", &ima(2))]).concat();
    let inner = [vec![0, 0, 1, 0], archive(&[("MID2.MIX", &innermost), ("SONG.WAV", &delta)]).concat()].concat();
    let [directory, body] = archive(&[("MID1.MIX", &inner), ("TEST.INI", b"[SoundList]\n0=SONG\n")]);
    write("mix", &[[&directory[..], &body].concat(), [encrypted(directory), body].concat()]);

    let entry =
        |name: &str, fields: [u32; 5]| [format!("{name:\0<16}").into_bytes(), fields.map(u32::to_le_bytes).concat()];
    let entries =
        [entry("A", [0, 20, 22_050, 6, 0]), entry("B", [0, 40, 22_050, 12, 16]), entry("C", [0, 40, 8000, 13, 32])];
    let index = [b"GABA\x02\0\0\0\x03\0\0\0".to_vec(), entries.concat().concat()].concat();
    write("bag", &[[&[index.len() as u8][..], &index, &[0x12, 0x34, 0x20, 0].repeat(10)].concat()]);

    let opents = b"[Paths]\nSearchPaths=INI, .\\MIX,none\n[Files]\nSound=OPENTS.INI\n[SoundList]\n0=A\n";
    write("game", &[opents.to_vec(), b"[General]\nSearchPaths=INI,MIX\n".to_vec()]);

    let (mut manager, _) = manager();
    let saves = [1, 2, u64::MAX].map(|key| {
        let params = PlayParams::default().place(Place::new(300, -20, 9)).volume(0.5);
        manager.add_emitter(key, manager.find("HUM").unwrap(), params).unwrap();
        manager.save().unwrap().split_last_chunk::<4>().unwrap().0.to_vec()
    });
    write("save", &saves);

    let scene = include_str!("../../fixtures/scene-v1.scene").replace("BOOM", "GUN");
    let trace = include_str!("../../fixtures/trace-v1.trace").replace("ENGINE", "HUM");
    let trace: String = trace.split_inclusive('\n').take(100).collect();
    write("scene", &[scene.into(), trace.into()]);
}

fn write(target: &str, seeds: &[Vec<u8>]) {
    fs::create_dir_all(format!("corpus/{target}")).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(format!("corpus/{target}/seed-{number}"), seed).unwrap();
    }
}

fn chunk(payload: &[u8], decoded_len: u16) -> Vec<u8> {
    [[payload.len() as u16, decoded_len, 0xDEAF, 0].map(u16::to_le_bytes).as_flattened(), payload].concat()
}

/// A directory and a body. The id of a name of eight capitals is its plain CRC.
fn archive(members: &[(&str, &[u8])]) -> [Vec<u8>; 2] {
    let (mut entries, mut body) = (Vec::new(), Vec::new());
    for (name, bytes) in members {
        let entry = [crc32fast::hash(name.as_bytes()), body.len() as u32, bytes.len() as u32];
        entries.extend(entry.map(u32::to_le_bytes).as_flattened());
        body.extend(*bytes);
    }
    [[&[members.len() as u8, 0], &(body.len() as u32).to_le_bytes()[..], &entries].concat(), body]
}

/// RSA leaves zeros as they are, so this key needs no private exponent.
fn encrypted(mut directory: Vec<u8>) -> Vec<u8> {
    let cipher = <Blowfish>::new(&[0; 56].into());
    directory.resize(directory.len().next_multiple_of(8), 0);
    directory.as_chunks_mut::<8>().0.iter_mut().for_each(|block| cipher.encrypt_block(block.into()));
    [&[0, 0, 2, 0], &[0; 80][..], &directory].concat()
}
