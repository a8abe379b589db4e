//! Creating and running a manager

use libc::{c_char, c_void};
use try_lock::TryLock;
use ts_sound_formats::error::Error;

use super::arguments::{Handle, In, Out, User, versioned};
use super::boundary::{self, FfiResult};
use super::host_buffers::{HostBuffers, TsBufferApi};
use super::log;
use super::result::TsResult;
use super::shared::{Gate, OutputHandle, TsSound, call_void};
use crate::manager::Config;
use crate::manager::Manager;

//> // A sound manager. You can create several, and they are independent of each other.
//> typedef struct TsSound TsSound;

//> // The levels that the log callback receives.

pub const TS_LOG_ERROR: i32 = 1;
pub const TS_LOG_WARNING: i32 = 2;
pub const TS_LOG_NOTE: i32 = 3;

/// The settings of a new manager. Leave a field at zero to get its default.
#[repr(C)]
pub struct TsSoundConfig {
    pub struct_size: u32,
    /// The output rate in Hz, from 8000 to 192000. The default is 48000.
    pub sample_rate: u32,
    /// The seed for random choices. The same seed and the same calls give the same choices. By default each manager
    /// picks a new seed, which a trace records.
    pub seed: u32,
    /// The memory budget for all samples. The default is 64 MiB. Samples that are playing, or that came from
    /// ts_sound_add_sample, are never dropped, so they can exceed it.
    pub cache_bytes: u32,
    /// Callbacks for your own sound buffers. By default the manager uses its built-in mixer: see ts_sound_render.
    pub buffers: In<TsBufferApi>,
    /// Passed to `log` and `is_revealed`.
    pub user: *mut c_void,
    /// Receives INI diagnostics and warnings, one message per call, with a TS_LOG_* level. By default messages go to
    /// standard error and, on Windows, also to OutputDebugString.
    pub log: Option<unsafe extern "C" fn(user: *mut c_void, level: i32, message: *const c_char)>,
    /// Return nonzero if the player has uncovered this map cell. It is called for sounds whose Type= depends on the
    /// shroud. By default every cell is revealed.
    pub is_revealed: Option<unsafe extern "C" fn(user: *mut c_void, cell: u32) -> i32>,
    /// The length of each of your sound buffers, from 600 to 2500 ms. A loop plays correctly through a stall of the
    /// game that is shorter than this. The default is 1000.
    pub buffer_ms: u32,
    /// The number of voices: see ts_sound_set_channels. The default is Channels= in SOUND.INI.
    pub channels: u32,
}
versioned!(TsSoundConfig, pointers from buffers to is_revealed);

impl TsSoundConfig {
    fn to_config(&self) -> Config {
        let user = User::new(self.user);
        let mut config = default_config().seed(self.seed);
        if self.sample_rate != 0 {
            config = config.sample_rate(self.sample_rate);
        }
        if self.cache_bytes != 0 {
            config = config.cache_bytes(self.cache_bytes as usize);
        }
        if self.buffer_ms != 0 {
            config = config.buffer_ms(self.buffer_ms);
        }
        if let Some(log) = self.log {
            config = config.log(log::to_host(log, user));
        }
        if let Some(is_revealed) = self.is_revealed {
            // SAFETY: as above.
            config = config.is_revealed(move |cell| unsafe { is_revealed(user.get(), cell) } != 0);
        }
        config
    }
}

fn default_config() -> Config {
    let config = Config::default();
    #[cfg(windows)]
    let config = config.log(log::to_debugger);
    config
}

fn create(host: Option<TsSoundConfig>) -> FfiResult<TsSound> {
    let buffers = host.as_ref().map_or(Ok(None), |host| HostBuffers::from_api(&host.buffers))?;
    assemble(host, |config| match buffers {
        Some(api) => Manager::with_buffers(config, api)
            .map(|(manager, refiller)| (manager, OutputHandle::Buffers(Gate::new(refiller)))),
        None => Manager::with_mixer(config).map(|(manager, mixer)| (manager, OutputHandle::Mixer(TryLock::new(mixer)))),
    })
}

/// Sets up a manager that `make` gives an output.
pub(super) fn assemble(
    host: Option<TsSoundConfig>,
    make: impl FnOnce(Config) -> Result<(Manager, OutputHandle), Error>,
) -> FfiResult<TsSound> {
    let (mut manager, output) = make(host.as_ref().map_or_else(default_config, TsSoundConfig::to_config))?;
    manager.set_channels(host.map(|host| host.channels as usize).filter(|&channels| channels != 0));
    Ok(TsSound::new(manager, output))
}

/// Creates a manager. It has no sounds until you call ts_sound_mount_game, ts_sound_load_ini or ts_sound_define.
///
///   config  the settings, or NULL for the defaults
///   out     receives the manager, or NULL on failure
///
/// Returns TS_OK, or TS_ERR_ARGUMENT if a setting is out of range or a required callback is missing.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_create(config: In<TsSoundConfig>, out: Out<Handle<TsSound>>) -> TsResult {
    boundary::result(|| out.fill("out", Handle::NULL, || Ok(Handle::new(create(config.read_unless_null("config")?)?))))
}

/// Stops all sound, releases every buffer, closes every file and frees the manager. Passing NULL does nothing.
///
/// You may call this from a callback. The manager is then freed just before the call that made the callback returns, so
/// keep your callbacks usable until then. From a callback on the thread of ts_sound_start_worker, it is freed in the
/// background.
///
/// Threads: no other thread may be using this manager. Stop your audio and timer threads first.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_destroy(manager: Handle<TsSound>) {
    manager.destroy();
}

/// Updates the manager. Call it once per frame, even if you render offline. It frees the voices of sounds that have
/// ended, starts sounds that were waiting, advances speech and music, decodes streams and long samples, and refills
/// your sound buffers.
///
///   now_ms  any millisecond clock, such as timeGetTime(). It may start at any value and wrap around. One tick advances
///           timers by at most 250 ms, so a loading screen does not make queued sounds expire.
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_tick(manager: Handle<TsSound>, now_ms: u32) -> TsResult {
    call_void(manager, |manager| manager.tick(now_ms))
}

/// Pauses or resumes everything, as when the game loses the focus. Sounds resume from where they stopped, and sounds
/// played during the pause start on resume. For a menu that has sounds of its own, use ts_sound_set_group_paused.
///
/// You may call this from a callback. It then takes effect when the call that made the callback returns.
///
///   paused  nonzero to pause, 0 to resume
///
/// Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_paused(manager: Handle<TsSound>, paused: i32) -> TsResult {
    boundary::result(|| manager.with(|sound| sound.set_paused(paused != 0)))
}
