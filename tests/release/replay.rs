//! Repeats the steps of a recorded session.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use flockline_testing::{Client, Socket, TestApp};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::compare::{Comparison, Order, ReleasedFields, shorten};
use crate::holes::Holes;
use crate::kept::{Release, assert_none, json_lines};

/// Stands in for a route, for what comes down a socket.
const SOCKET: &str = "socket";
const MOST_SHOWN_FOR_A_STEP: usize = 4;

/// Finding the fields takes reading every session, so the tests share them.
static RELEASES: LazyLock<Vec<(Release, ReleasedFields)>> =
    LazyLock::new(|| Release::all().into_iter().map(with_its_fields).collect());

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
enum Step {
    Request(Request),
    Command { arguments: Vec<String> },
    Connect { ticket: String, status: u16 },
    Listen { frame: Option<String>, events: Value },
}

#[derive(Deserialize)]
struct Request {
    route: String,
    /// As `/local/token` takes it.
    caller: Option<Value>,
    /// The method and the path.
    request: String,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    body: Option<String>,
    #[serde(default)]
    any_order: bool,
    answer: Value,
}

/// Fails unless the session goes as it did for each release that has it.
pub async fn replay(name: &str) {
    let releases = RELEASES.iter().filter(|(it, _)| it.sessions.contains_key(name)).collect_vec();
    assert!(!releases.is_empty(), "no release has the session {name}");
    for (release, released_fields) in releases {
        let session = &release.sessions[name];
        let opened = release.open(session.opening, &session.parameters).await;
        let mut player = Player {
            release,
            released_fields,
            app: &opened.app,
            holes: Holes::default(),
            clients: HashMap::new(),
            socket: None,
        };
        let (corrections, mut faults) = (release.corrections(name), Vec::new());
        for (step, line) in steps(release, name).iter().zip(1..) {
            let mut differences = player.play(step).await;
            differences
                .retain(|it| !corrections.iter().any(|correction| correction.explains(&step.describe(), it)));
            if !differences.is_empty() {
                let shown = differences.iter().take(MOST_SHOWN_FOR_A_STEP).join("\n    ");
                faults.push(format!("line {line}, {}\n    {shown}", shorten(step.describe())));
            }
        }
        assert_none(release, &format!("sessions/{name}.jsonl.gz differs"), &faults);
    }
}

fn steps(release: &Release, session: &str) -> Vec<Step> {
    json_lines(&release.read(&format!("sessions/{session}.jsonl.gz")))
}

fn with_its_fields(release: Release) -> (Release, ReleasedFields) {
    let mut fields = ReleasedFields::default();
    for step in release.sessions.keys().flat_map(|session| steps(&release, session)) {
        match step {
            Step::Request(request) => fields.learn(&request.route, &request.answer),
            Step::Listen { events, .. } => fields.learn(SOCKET, &events),
            Step::Command { .. } | Step::Connect { .. } => {}
        }
    }
    (release, fields)
}

impl Step {
    fn describe(&self) -> String {
        match self {
            Self::Request(Request { caller, request, body, .. }) => {
                let subject = caller.as_ref().and_then(|it| it["subject"].as_str()).unwrap_or("no one");
                format!("as {subject}: {request} {}", body.as_deref().unwrap_or_default())
            }
            Self::Command { arguments } => format!("flockline {}", arguments.join(" ")),
            Self::Connect { ticket, .. } => format!("a socket for the ticket {ticket}"),
            Self::Listen { frame, .. } => format!("the events after {}", frame.as_deref().unwrap_or("that")),
        }
    }
}

struct Player<'a> {
    release: &'a Release,
    released_fields: &'a ReleasedFields,
    app: &'a TestApp,
    holes: Holes,
    /// By their identity. Bearer tokens expire by the real clock, so none is kept.
    clients: HashMap<String, Client>,
    socket: Option<Socket>,
}

impl Player<'_> {
    /// Gives the differences from what was recorded.
    async fn play(&mut self, step: &Step) -> Vec<String> {
        match step {
            Step::Request(request) => {
                let answer = self.ask(request).await;
                let order = if request.any_order { Order::Any } else { Order::Same };
                self.compare(&request.route, &request.answer, &answer, order)
            }
            Step::Command { arguments } => Vec::from_iter(self.release.run(self.app, arguments).await.err()),
            Step::Connect { ticket, status } => {
                let current = self.connect(ticket).await;
                self.compare(SOCKET, &json!(status), &json!(current), Order::Same)
            }
            Step::Listen { frame, events } => {
                let Some(socket) = &mut self.socket else { return vec!["no socket is open".into()] };
                if let Some(frame) = frame {
                    socket.send(self.holes.fill(frame)).await;
                }
                let current = socket.events().await.into();
                self.compare(SOCKET, events, &current, Order::Any)
            }
        }
    }

    fn compare(&mut self, route: &str, released: &Value, current: &Value, order: Order) -> Vec<String> {
        let comparison = Comparison { route, released_fields: self.released_fields };
        comparison.differences(released, current, order, &mut self.holes)
    }

    async fn ask(&mut self, Request { caller, request, headers, body, .. }: &Request) -> Value {
        let mut client = self.client(caller.as_ref()).await;
        for (name, value) in headers {
            client = client.with_header(name, value);
        }
        let (method, path) = request.split_once(' ').unwrap();
        let request = client.request(method.parse().unwrap(), &self.holes.fill(path));
        let body = self.holes.fill(body.as_deref().unwrap_or_default());
        let response = request.body(body).send().await.unwrap();

        let headers = response.headers().iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap()));
        let (status, headers) = (response.status().as_u16(), Value::from_iter(headers));
        let text = response.text().await.unwrap();
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        json!({"status": status, "headers": headers, "body": body})
    }

    async fn client(&mut self, identity: Option<&Value>) -> Client {
        let Some(identity) = identity else { return Client::clone(self.app) };
        let key = identity.to_string();
        if !self.clients.contains_key(&key) {
            self.clients.insert(key.clone(), self.app.sign_in(identity.clone()).await);
        }
        self.clients[&key].clone()
    }

    /// Gives the handshake's status.
    async fn connect(&mut self, ticket: &str) -> u16 {
        let info = self.app.get("/local/info").await.success();
        let address = info["variables"]["SOCKET_URL"].as_str().unwrap();
        let opened = Socket::open(&format!("{address}?ticket={}", self.holes.fill(ticket))).await;
        let status = *opened.as_ref().err().unwrap_or(&101);
        self.socket = opened.ok();
        status
    }
}
