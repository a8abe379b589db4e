//! `ts-sound teams`.

#![cfg(feature = "cli")]

mod cli_support;

use cli_support::{Desk, Run, game_data};

#[test]
fn teams_are_listed_by_priority_with_whom_they_take_from_and_who_is_emptied() {
    Desk::new()
        .with("game/rules.ini", "[General]\nSuspendPriority=7")
        .with("game/ai.ini", "[TeamTypes]\n0=Scout\n1=Guard\n[Scout]\nPriority=6\nName=Early scout")
        .with("my.map", "[TeamTypes]\n0=Raid\n1=Patrol\n[Raid]\nPriority=30")
        .run("teams game my.map")
        .says(
            "30 Raid priority 7 and below kept\n\
             7 Guard priority 6 and below kept\n\
             7 Patrol priority 6 and below kept\n\
             6 Scout no team emptied Early scout\n\n\
             4 team types: 1 below SuspendPriority=7",
        );
}

#[test]
fn a_priority_that_is_ignored_is_reported() {
    let desk = Desk::new().with("ai.ini", "[TeamTypes]\n0=Raid\n[Raid]\nPriority=HIGH");
    desk.run("teams ai.ini").says("--> ai.ini:4:1").says("7 Raid no team emptied");
}

#[test]
fn without_the_rules_the_suspend_priority_is_said_to_be_assumed() {
    let desk = Desk::new().with("INI/ai.ini", "[TeamTypes]\n0=Raid");
    assert!(desk.run("teams .").says("emptied").err.contains("found no rules that set SuspendPriority"));
    let desk = desk
        .with("INI/Base/rules.ini", "[INISystem]\nBasedOn=stock/rules.ini")
        .with("INI/Base/stock/rules.ini", "[General]\nSuspendPriority=1");
    assert_eq!(desk.run("teams .").says("7 Raid no team kept").err, "");
}

#[test]
fn files_with_no_team_are_refused() {
    Desk::new().with("rules.ini", "[General]").run("teams rules.ini").fails("[TeamTypes]");
}

#[test_support::needs(game_data)]
#[test]
fn no_stock_team_is_emptied() {
    let data = game_data();
    Run::of(Desk::new().command().arg("teams").arg(data.join("ts")))
        .says("8 0832C790-G priority 4 and below kept")
        .says("420 team types: 0 below SuspendPriority=1");
}
