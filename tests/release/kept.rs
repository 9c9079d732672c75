//! A folder under `kept/`, and a stack on a copy of its data.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use aws_sdk_dynamodb::error::ConnectorError;
use flate2::read::GzDecoder;
use flockline::template::Template;
use flockline::{Call, Interceptor, Options};
use flockline_testing::{TestApp, in_folder};
use itertools::Itertools;
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::{TempDir, tempdir};

const MOST_SHOWN: usize = 40;

#[derive(Deserialize)]
pub struct Release {
    #[serde(skip)]
    folder: PathBuf,
    /// The stack's time when a session begins.
    start: Timestamp,
    pub sessions: BTreeMap<String, Session>,
    /// Ids, by the names that `recorder/community.py` explains.
    pub accounts: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct Session {
    pub opening: Opening,
    pub parameters: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    /// The release's data, with its queued work left undone.
    Held,
    Running,
    Empty,
}

/// A result that the release got wrong.
#[derive(Deserialize)]
pub struct Correction {
    session: String,
    /// If it is about some steps alone, a part of their description.
    #[serde(default)]
    step: String,
    /// How each difference that it makes ends.
    differences: Vec<String>,
}

impl Correction {
    pub fn explains(&self, step: &str, difference: &str) -> bool {
        step.contains(&self.step) && self.differences.iter().any(|end| difference.ends_with(end))
    }
}

pub struct Opened {
    // The stack stops before its folder goes.
    pub app: TestApp,
    pub folder: TempDir,
}

impl Release {
    pub fn all() -> Vec<Self> {
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/kept");
        let folders = kept.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_dir());
        let releases = folders.sorted().map(Self::in_folder).collect_vec();
        assert!(!releases.is_empty(), "no release is kept");
        releases
    }

    fn in_folder(folder: PathBuf) -> Self {
        let release = serde_json::from_slice(&fs::read(folder.join("release.json")).unwrap()).unwrap();
        Self { folder, ..release }
    }

    pub fn corrections(&self, session: &str) -> Vec<Correction> {
        let listed = fs::read(self.folder.join("corrections.json")).unwrap_or_else(|_| b"[]".into());
        let all: Vec<Correction> = serde_json::from_slice(&listed).unwrap();
        all.into_iter().filter(|it| it.session == session).collect()
    }

    /// Unpacks a file that ends in `.gz`.
    pub fn read(&self, name: &str) -> String {
        io::read_to_string(self.file(name)).unwrap()
    }

    fn file(&self, name: &str) -> Box<dyn Read> {
        let file = File::open(self.folder.join(name)).unwrap();
        if name.ends_with(".gz") { Box::new(GzDecoder::new(file)) } else { Box::new(file) }
    }

    pub async fn open(&self, opening: Opening, parameters: &BTreeMap<String, String>) -> Opened {
        let folder = tempdir().unwrap();
        if opening != Opening::Empty {
            for name in ["tables.sqlite", "queues.sqlite"] {
                let mut copy = File::create(folder.path().join(name)).unwrap();
                io::copy(&mut self.file(&format!("data/{name}.gz")), &mut copy).unwrap();
            }
        }
        let ahead = self.start.duration_since(Timestamp::now()).as_secs() + 1;
        assert!(ahead > 0, "the release was recorded at {}, and the clock cannot be put back", self.start);
        fs::write(folder.path().join("clock"), ahead.to_string()).unwrap();

        let interceptor = (opening == Opening::Held).then(|| only_for_requests(parameters));
        let options = Options { parameters: parameters.clone(), interceptor, ..in_folder(&folder) };
        let app = TestApp::launch(options).await;
        if opening == Opening::Held {
            app.pause().await;
        }
        Opened { app, folder }
    }

    /// Runs `flockline` on the stack, from the release's folder. A failure gives what it printed.
    pub async fn run(&self, app: &TestApp, arguments: &[impl AsRef<str>]) -> Result<(), String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flockline"));
        command.current_dir(&self.folder).args(arguments.iter().map(AsRef::as_ref));
        command.args(["--url", app.stack.url()]);
        let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
        output.status.success().then_some(()).ok_or_else(|| String::from_utf8_lossy(&output.stderr).into())
    }
}

/// Consumers and the sweep begin before anyone can pause them, so their calls are made to fail.
fn only_for_requests(parameters: &BTreeMap<String, String>) -> Interceptor {
    let template = Template::load(parameters).unwrap();
    let names = template.routes.iter().map(|route| template.functions[&route.function].name().to_owned());
    let behind_routes = Arc::new(names.collect::<BTreeSet<_>>());
    Interceptor::new(move |call: Call| {
        let is_allowed = behind_routes.contains(call.function());
        async move {
            if is_allowed {
                call.send().await
            } else {
                Err(ConnectorError::user("queued work is held".into()))
            }
        }
    })
}

pub fn json_lines<T: DeserializeOwned>(text: &str) -> Vec<T> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn assert_none(release: &Release, what: &str, faults: &[String]) {
    let (folder, shown) = (release.folder.display(), faults.iter().take(MOST_SHOWN).join("\n"));
    assert!(faults.is_empty(), "against {folder}, {what} in {} places:\n{shown}", faults.len());
}
