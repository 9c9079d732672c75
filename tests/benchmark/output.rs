//! The files that a run leaves: plots, and the units that `flockline cost` prices.

use std::fs;
use std::path::{Path, PathBuf};

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::report::rounded;

const OURS: RGBColor = RGBColor(0x0B, 0x6E, 0x99);
const OTHERS: RGBColor = RGBColor(0x9A, 0xA5, 0xB1);

#[derive(clap::Args)]
pub struct Output {
    /// Replace the plots in docs/ and the units that `flockline cost` uses, rather than write under target/
    #[arg(long)]
    record: bool,
}

pub struct Bar {
    pub label: String,
    pub value: f64,
    pub is_ours: bool,
}

impl Output {
    fn path(&self, in_project: &str) -> PathBuf {
        let root = if self.record { env!("CARGO_MANIFEST_DIR") } else { env!("CARGO_TARGET_TMPDIR") };
        let path = Path::new(root).join(in_project);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        eprintln!("writing {}", path.display());
        path
    }

    pub fn units(&self, name: &str, units: &serde_json::Value) {
        fs::write(self.path(&format!("infra/ops/src/cost/{name}.json")), format!("{units:#}\n")).unwrap();
    }

    pub fn plot(&self, name: &str, title: &str, bars: &[Bar]) {
        let path = self.path(&format!("docs/plots/{name}.svg"));
        let canvas = SVGBackend::new(&path, (720, 60 + 34 * bars.len() as u32)).into_drawing_area();
        canvas.fill(&WHITE).unwrap();
        let longest = bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
        // The labels stand left of zero, and the values right of the longest bar.
        let mut chart = (ChartBuilder::on(&canvas).caption(title, ("sans-serif", 21)).margin(10))
            .build_cartesian_2d(-0.7 * longest..1.15 * longest, bars.len() as f64..0.0)
            .unwrap();
        let font = |side| TextStyle::from(("sans-serif", 17)).pos(Pos::new(side, VPos::Center));
        for (row, Bar { label, value, is_ours }) in (0..).map(f64::from).zip(bars) {
            let colour = if *is_ours { OURS } else { OTHERS };
            chart
                .draw_series([Rectangle::new([(0.0, row + 0.15), (*value, row + 0.85)], colour.filled())])
                .unwrap();
            let (gap, middle) = (0.02 * longest, row + 0.5);
            let texts = [
                Text::new(label.clone(), (-gap, middle), font(HPos::Right)),
                Text::new(rounded(*value).to_string(), (value + gap, middle), font(HPos::Left)),
            ];
            chart.draw_series(texts).unwrap();
        }
        canvas.present().unwrap();
    }
}
