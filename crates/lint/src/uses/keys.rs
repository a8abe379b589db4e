//! The keys of rules and art that name sounds.

use std::collections::{BTreeSet, HashMap};

use ts_sound_formats::ini::{closest, fold};

use super::types::Kind::{self, *};
use crate::target::Target::{self, Ares, OpenTs, Original, Plugin, Vinifera, YurisRevenge};

const TECHNOS: &[Kind] = &[Infantry, Vehicle, Aircraft, Building];
const OBJECTS: &[Kind] = &[Infantry, Vehicle, Aircraft, Building, Terrain, Overlay, Smudge, VoxelAnimation];
const ANIMATIONS: &[Kind] = &[Animation, VoxelAnimation];

/// Sections of these kinds have these keys. A key with a `*` takes a list, and `#` stands for a number.
type Keys = (&'static [Kind], &'static str);

const BOTH_GAMES: &[Keys] = &[
    (
        &[AudioVisual],
        "BuildingDrop BuildingSlam ChuteSound CloakSound Construction CreditTicks* DeploySound DigSound GameClosed \
         GameForming GateDown GateUp GenericBeep GenericClick GuardSound IceCrackSounds* IncomingMessage \
         OptionsChanged PlayerJoined PlayerLeft RadarOff RadarOn ScatterSound ScoldSound SellSound StopSound \
         SystemError TeslaCharge TeslaZap",
    ),
    (&[CrateRules], "HealCrateSound"),
    (OBJECTS, "CrushSound"),
    (TECHNOS, "AuxSound1 AuxSound2 VoiceAttack* VoiceDie* VoiceFeedback* VoiceMove* VoiceSelect*"),
    (&[Infantry], "VoiceComment*"),
    (&[Weapon], "Report*"),
    (ANIMATIONS, "StartSound"),
    (&[Animation], "Report"),
];

const TIBERIAN_SUN: &[Keys] = &[
    (&[AudioVisual], "BlowupSound CrumbleSound LightningSound"),
    (&[Levitation], "PropulsionSoundEffect*"),
    (&[Building], "DeploySound UndeploySound"),
    (ANIMATIONS, "BounceSound ExpireSound"),
];

const PLUGIN_AND_VINIFERA: &[Keys] = &[
    (&[Infantry, Vehicle, Aircraft, Building, Terrain, Projectile, Animation, VoxelAnimation], "AmbientSound"),
    (ANIMATIONS, "StopSound"),
];

const PLUGIN: &[Keys] =
    &[(&[Infantry, Vehicle, Aircraft], "MoveSound*"), (&[Building], "NotWorkingSound WorkingSound")];

const VINIFERA: &[Keys] = &[
    (&[AudioVisual], "IronCurtainSound PlaceBeaconSound UpgradeEliteSound UpgradeVeteranSound"),
    (
        TECHNOS,
        "CloakSound EnterTransportSound LeaveTransportSound UncloakSound VoiceCapture* VoiceDeploy* VoiceEnter* \
         VoiceHarvest*",
    ),
    (&[Building], "GateDownSound GateUpSound"),
];

const YURIS_REVENGE: &[Keys] = &[
    (
        &[AudioVisual],
        "ActivateSound AddPlanningModeCommandSound AirstrikeAbortSound AirstrikeAttackVoice BaseUnderAttackSound \
         BombAttachSound BombTickingSound BuildingAbandonedSound BuildingDamageSound BuildingDieSound \
         BuildingGarrisonedSound BuildingRepairedSound BunkerWallsDownSound BunkerWallsUpSound CheerSound \
         ChronoInSound ChronoOutSound CrateArmourSound CrateFireSound CrateMoneySound CratePromoteSound \
         CrateRevealSound CrateSpeedSound CrateUnitSound CreateAircraftSound CreateInfantrySound CreateUnitSound \
         DeactivateSound DefaultChronoSound DiskLaserChargeUp EndPlanningModeSound EnterBioReactorSound \
         EnterGrinderSound ExecutePlanSound GeneticMutatorActivateSound GUIBuildSound GUICheckboxSound GUICloseSound \
         GUIComboCloseSound GUIComboOpenSound GUIMainButtonSound GUIMoveInSound GUIMoveOutSound GUIOpenSound \
         GUITabSound IFVTransformSound ImpactLandSound ImpactWaterSound LeaveBioReactorSound LeaveGrinderSound \
         LetsDoTheTimeWarpInAgain LetsDoTheTimeWarpOutAgain LightningSounds* MasterMindOverloadDeathSound \
         MessageCharTyped MindClearedSound MovieOff MovieOn PlaceBeaconSound PsychicDominatorActivateSound \
         PsychicRevealActivateSound PsychicSensorDetectSound RepairBridgeSound ScoreAnimSound ShellButtonSlideSound \
         SinkingSound SlaveMinerDeploySound SlaveMinerUndeploySound SlavesFreeSound SpyPlaneCamera \
         SpySatActivationSound SpySatDeactivationSound StartPlanningModeSound StormSound UpgradeEliteSound \
         UpgradeVeteranSound VoiceIFVRepair YuriMindControlSound",
    ),
    (OBJECTS, "AmbientSound"),
    (
        TECHNOS,
        "ActivateSound ChronoInSound ChronoOutSound CrashingSound CreateSound DamageSound DeactivateSound DeploySound \
         DieSound* EnterBioReactorSound EnterGrinderSound EnterTransportSound ImpactLandSound ImpactWaterSound \
         LeaveBioReactorSound LeaveGrinderSound LeaveTransportSound MindClearedSound MoveSound* SinkingSound \
         TurretRotateSound UndeploySound VoiceCapture VoiceCrashing VoiceDeploy VoiceEnter VoiceFalling VoiceHarvest \
         VoicePrimaryEliteWeaponAttack VoicePrimaryWeaponAttack VoiceSecondaryEliteWeaponAttack \
         VoiceSecondaryWeaponAttack VoiceSelectDeactivated* VoiceSelectEnslaved* VoiceSinking VoiceSpecialAttack* \
         VoiceUndeploy",
    ),
    (&[Infantry], "EnterWaterSound LeaveWaterSound"),
    (&[Building], "BuildupSound CreateUnitSound NotWorkingSound PackupSound UnitEnterSound UnitExitSound WorkingSound"),
    (&[Weapon], "DownReport*"),
    (&[SuperWeapon], "SpecialSound StartSound"),
    (ANIMATIONS, "StopSound"),
];

const ARES_AND_PHOBOS: &[Keys] = &[
    (&[AudioVisual], "DecloakSound"),
    (
        TECHNOS,
        "CloakSound DecloakSound DigInSound DigOutSound Overload.DeathSound PassengerDeletion.ReportSound \
         Promote.EliteSound Promote.VeteranSound SellSound SlavesFreeSound VehicleThief.EnterSound \
         VehicleThief.LeaveSound VoiceAirstrikeAbort VoiceAirstrikeAttack VoiceCreated VoiceEliteWeapon#Attack \
         VoiceIFVRepair VoicePickup VoiceWeapon#Attack",
    ),
    (
        &[Building],
        "BuildingRepairedSound BunkerWallsDownSound BunkerWallsUpSound GateDownSound GateUpSound Grinding.Sound \
         SlamSound",
    ),
    (&[Terrain], "CrumblingSound DestroySound"),
    (&[Weapon], "IvanBomb.AttachSound IvanBomb.TickingSound"),
    (&[SuperWeapon], "Lightning.Sounds* SW.ActivationSound SW.Sound"),
    (&[Animation], "DetachedReport"),
];

/// Each table, with the engines that read its keys.
const TABLES: [(&[Keys], &[Target]); 7] = [
    (BOTH_GAMES, &[Original, Plugin, OpenTs, Vinifera, YurisRevenge, Ares]),
    (TIBERIAN_SUN, &[Original, Plugin, OpenTs, Vinifera]),
    (PLUGIN_AND_VINIFERA, &[Plugin, Vinifera]),
    (PLUGIN, &[Plugin]),
    (VINIFERA, &[Vinifera]),
    (YURIS_REVENGE, &[YurisRevenge, Ares]),
    (ARES_AND_PHOBOS, &[Ares]),
];

/// A key that names sounds.
#[derive(Clone, Copy)]
pub struct SoundKey {
    /// In the letter case that the game needs.
    pub spelling: &'static str,
    pub is_list: bool,
    kinds: &'static [Kind],
    readers: &'static [Target],
}

impl SoundKey {
    /// Whether the plug-in keeps an endless loop going for this key, in a section of `kind`.
    pub fn owns_loop(self, kind: Kind) -> bool {
        matches!(
            (self.spelling, kind),
            ("AmbientSound" | "MoveSound" | "WorkingSound" | "NotWorkingSound", _)
                | ("Report", Animation)
                | ("StartSound", VoxelAnimation)
        )
    }
}

/// Why a key that looks like a sound key is not read.
pub enum Unread {
    /// With the engines that do read it.
    OtherEngine(String),
    /// With the types of section that do have it.
    OtherSection(String),
    /// With the key that was most likely meant.
    Misspelt(&'static str),
}

/// The sound keys of all engines, as the mod's engine sees them.
pub struct SoundKeys {
    by_folded_name: HashMap<Box<str>, Vec<SoundKey>>,
    engines: Vec<Target>,
}

impl SoundKeys {
    pub fn new(engines: Vec<Target>) -> Self {
        let mut by_folded_name = HashMap::<_, Vec<_>>::new();
        for (table, readers) in TABLES {
            for &(kinds, names) in table {
                for name in names.split(' ') {
                    let spelling = name.trim_end_matches('*');
                    let key = SoundKey { spelling, is_list: spelling != name, kinds, readers };
                    by_folded_name.entry(fold(spelling)).or_default().push(key);
                }
            }
        }
        Self { by_folded_name, engines }
    }

    /// Whether the engine reads `key`, in any letter case, in some section.
    pub fn exists(&self, key: &str) -> bool {
        self.named(key).iter().any(|key| self.reads(key))
    }

    /// The sound key that the engine reads as `key` in a section of `kind`, if its letter case is right.
    pub fn read_in(&self, kind: Kind, key: &str) -> Option<SoundKey> {
        self.named(key).iter().find(|key| key.kinds.contains(&kind) && self.reads(key)).copied()
    }

    /// Explains a `key` that [`Self::read_in`] does not know. Most keys have nothing to do with sound, so a misspelling
    /// is looked for only if the line `names_a_sound`.
    pub fn why_unread(&self, kind: Kind, key: &str, names_a_sound: bool) -> Option<Unread> {
        let named = self.named(key);
        if named.is_empty() {
            let own = self.by_folded_name.values().flatten().filter(|own| own.kinds.contains(&kind) && self.reads(own));
            // `closest` would also take `Voice` for `VoiceDie`, and it breaks ties by order.
            let own = own.map(|own| own.spelling).filter(|own| own.len().abs_diff(key.len()) <= 2);
            return names_a_sound.then(|| closest(key, BTreeSet::from_iter(own)))?.map(Unread::Misspelt);
        }
        let fitting: Vec<_> = named.iter().filter(|key| key.kinds.contains(&kind)).collect();
        let own: Vec<_> = named.iter().filter(|key| self.reads(key)).collect();
        Some(if fitting.is_empty() && !own.is_empty() {
            Unread::OtherSection(either(own.iter().flat_map(|key| key.kinds).map(|kind| kind.noun().into())))
        } else {
            let keys = if fitting.is_empty() { named.iter().collect() } else { fitting };
            // The first reader stands for those that extend it.
            let readers = keys.iter().flat_map(|key| match key.readers {
                [Plugin, Vinifera] => key.readers,
                readers => &readers[..1],
            });
            Unread::OtherEngine(either(readers.map(Target::to_string)))
        })
    }

    fn reads(&self, key: &SoundKey) -> bool {
        key.readers.iter().any(|reader| self.engines.contains(reader))
    }

    fn named(&self, key: &str) -> &[SoundKey] {
        let numbered = || {
            let start = key.find(|c: char| c.is_ascii_digit())?;
            let end = key[start..].trim_start_matches(|c: char| c.is_ascii_digit());
            self.by_folded_name.get(&fold(&format!("{}#{end}", &key[..start])))
        };
        self.by_folded_name.get(&fold(key)).or_else(numbered).map_or(&[], Vec::as_slice)
    }
}

/// "a, b or c".
fn either(words: impl Iterator<Item = String>) -> String {
    let words: Vec<_> = words.collect();
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
