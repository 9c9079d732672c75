//! `flockline serve` as a process.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use flockline_testing::Server;
use futures::{StreamExt, stream};
use tempfile::tempdir;

fn flockline(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flockline"));
    command.current_dir(folder).args(arguments);
    command
}

/// Killed, with no chance to tidy up, when dropped.
struct Process(Child);

impl Process {
    fn serve(command: &mut Command) -> (Self, Server) {
        let mut process = Self(command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap());
        let ready = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (process, Server::at(ready.strip_prefix("listening on ").unwrap()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[tokio::test]
async fn a_killed_server_loses_no_acknowledged_tweet() {
    let folder = tempdir().unwrap();
    let (process, server) = Process::serve(&mut flockline(folder.path(), &["serve"]));
    let [ada, ben] = server.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    server.settle().await;
    assert_eq!(ada.home().await, []);

    // The kill finds a backlog in the queues, batches half done, and posts not yet answered.
    server.pause().await;
    let mut posts = stream::repeat_with(|| ben.post("hello")).buffer_unordered(8);
    let mut acknowledged: Vec<_> = posts.by_ref().take(100).collect().await;
    server.resume().await;
    acknowledged.extend(posts.take(10).collect::<Vec<_>>().await);
    drop(process);

    let (_process, server) = Process::serve(&mut flockline(folder.path(), &["serve"]));
    server.settle().await;
    let [ada, ben] = server.accounts(["ada", "ben"]).await;
    let home = ada.home().await;
    assert!(acknowledged.iter().all(|tweet| home.contains(tweet)), "{} are in the timeline", home.len());
    assert_eq!(ben.home().await, home);
    assert_eq!(ada.search("hello").await, home);
}

#[tokio::test]
async fn it_serves_from_any_folder_whatever_the_aws_and_proxy_settings() {
    let folder = tempdir().unwrap();
    let trap = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", trap.local_addr().unwrap());
    let mut command = flockline(folder.path(), &["--memory"]);
    for name in ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_SQS", "HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        command.env(name, &url);
    }
    let (_process, server) = Process::serve(command.env_remove("NO_PROXY").env_remove("no_proxy"));
    server.account("ada").await.post("hello").await;
    server.settle().await;

    trap.set_nonblocking(true).unwrap();
    assert!(trap.accept().is_err(), "something followed the environment");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_signal_stops_it_cleanly() {
    for signal in ["INT", "TERM"] {
        let folder = tempdir().unwrap();
        let (mut process, _) = Process::serve(&mut flockline(folder.path(), &[]));
        Command::new("sh").args(["-c", &format!("kill -s {signal} {}", process.0.id())]).status().unwrap();
        assert!(process.0.wait().unwrap().success());
        assert!(folder.path().join(".flockline").is_dir());
    }
}

#[test]
fn a_bad_parameter_stops_it_before_anything_is_written() {
    let folder = tempdir().unwrap();
    let output = flockline(folder.path(), &["serve", "--port", "0", "--parameter", "SearchShards=99"])
        .output()
        .unwrap();
    assert!(!output.status.success());
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "error: parameter SearchShards cannot be \"99\": it must be at most 32\n"
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
