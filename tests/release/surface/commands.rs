//! Commands, with their flags, arguments and variables, as `--help` lists them.

use std::process::Command;

use itertools::Itertools;
use regex_lite::Regex;

use super::{Statements, assert_kept};
use crate::kept::Release;

#[test]
fn no_released_command_or_flag_has_gone() {
    let released = Release::all().iter().map(|release| release.read("help.txt")).join("");
    let commands = released.lines().filter_map(|line| line.strip_prefix("$ ")).unique();
    assert_kept("help.txt", statements, &commands.map(help).join(""));
}

/// As the recorder writes it. A command that has gone has no page.
fn help(command: &str) -> String {
    let mut flockline = Command::new(env!("CARGO_BIN_EXE_flockline"));
    let output = flockline.args(command.split(' ').skip(1)).arg("--help").output().unwrap();
    let page = String::from_utf8(output.stdout).unwrap();
    if output.status.success() { format!("$ {command}\n{page}\n") } else { String::new() }
}

fn statements(pages: &str) -> Statements {
    let declaration = Regex::new(r"^ {2,6}(?:(-\w), )?(--[\w-]+)|^  [<\[]([A-Z_]+)").unwrap();
    let variable = Regex::new(r"\[env: (\w+)").unwrap();
    let (mut found, mut command) = (Statements::new(), "");
    for line in pages.lines() {
        if let Some(name) = line.strip_prefix("$ ") {
            command = name;
            found.insert(command.to_owned());
        }
        for names in declaration.captures(line).into_iter().chain(variable.captures(line)) {
            found.extend(names.iter().skip(1).flatten().map(|name| format!("{command} {}", name.as_str())));
        }
    }
    found
}
