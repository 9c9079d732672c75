//! A photo is cleaned in a process of its own, so that the peak memory is that of cleaning it.

use std::fs;
use std::path::Path;
use std::process::Command;

use cpu_time::ProcessTime;
use flockline_testing::TestApp;
use flockline_testing::pictures::{sideways_jpeg, small_png};
use image::RgbImage;
use rand::prelude::*;
use serde_json::json;

use crate::report::{Table, Target, percentile};

const RUNS: usize = 5;

pub async fn measure() -> Table {
    let mut table = Table::new("Photos and polls");
    for (megapixels, size, targets) in [
        (12, (4000, 3000), [Target::AtMost(1.0), Target::AtMost(256.0)]),
        (50, (8160, 6144), [Target::None; 2]),
    ] {
        let (file, photo) = (tempfile::NamedTempFile::new().unwrap(), sideways_jpeg(&grainy(size).into()));
        fs::write(&file, &photo).unwrap();
        let run = |_| -> [f64; 2] {
            let output =
                Command::new(std::env::current_exe().unwrap()).arg("--clean").arg(file.path()).output();
            serde_json::from_slice(&output.unwrap().stdout).unwrap()
        };
        let runs = Vec::from_iter((0..RUNS).map(run));
        table.add(
            format!("A sideways JPEG of {megapixels} megapixels: its size, MB"),
            photo.len() as f64 / 1e6,
            Target::None,
        );
        for (which, measure) in ["CPU to clean it, median, s", "Peak memory, MB"].into_iter().enumerate() {
            table.add(measure, percentile(runs.iter().map(|run| run[which]), 50), targets[which]);
        }
    }
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let poll = ada
        .publish(json!({"text": "Tea?", "poll": {"options": ["Yes", "No"], "duration_minutes": 60}}))
        .await;
    app.settle().await;
    let spent = || {
        app.stack
            .usage()
            .into_iter()
            .filter(|(name, _)| name != "sweep")
            .map(|(_, it)| it.write_units)
            .sum::<f64>()
    };
    let start = spent();
    ada.upload(&small_png()).await;
    let uploaded = spent();
    ada.post_json(&format!("/2/tweets/{}/votes", poll.id), json!({"position": 1})).await.success();
    app.settle().await;
    table.add("Write units for an upload", uploaded - start, Target::None);
    table.add("Write units for a vote, with its counting", spent() - uploaded, Target::None);
    table
}

/// Smooth colours under a sensor's noise, so that it packs about as badly as a real one.
fn grainy((width, height): (u32, u32)) -> RgbImage {
    let mut random = StdRng::seed_from_u64(19);
    RgbImage::from_fn(width, height, |x, y| {
        let grain = random.random_range(0..32);
        [x * 220 / width, y * 220 / height, (x + y) / 16 % 220].map(|level| (level + grain) as u8).into()
    })
}

/// Prints its CPU seconds and peak megabytes. Only Linux tells the second.
pub fn clean_alone(file: &Path) {
    let (bytes, start) = (fs::read(file).unwrap(), ProcessTime::now());
    flockline_media::clean(bytes.into()).unwrap();
    let (seconds, status) = (start.elapsed().as_secs_f64(), fs::read_to_string("/proc/self/status").unwrap());
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    println!("{}", json!([seconds, kilobytes.unwrap() / 1024.0]));
}
