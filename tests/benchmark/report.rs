use std::fmt;

#[derive(Clone, Copy)]
pub enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

impl Target {
    fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::None => true,
            Self::AtMost(most) => value <= most,
            Self::AtLeast(least) => value >= least,
        }
    }
}

pub struct Table {
    title: &'static str,
    rows: Vec<(String, f64, Target)>,
}

impl Table {
    pub fn new(title: &'static str) -> Self {
        Self { title, rows: Vec::new() }
    }

    pub fn add(&mut self, measure: impl Into<String>, value: f64, target: Target) {
        self.rows.push((measure.into(), value, target));
    }

    pub fn has_a_miss(&self) -> bool {
        self.rows.iter().any(|(_, value, target)| !target.is_met_by(*value))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "## {}\n\n| Measure | Value | Target |\n|---|--:|---|", self.title)?;
        for (measure, value, target) in &self.rows {
            let verdict = if target.is_met_by(*value) { "met" } else { "**missed**" };
            let target = match *target {
                Target::None => String::new(),
                Target::AtMost(most) => format!("at most {most}: {verdict}"),
                Target::AtLeast(least) => format!("at least {least}: {verdict}"),
            };
            writeln!(out, "| {measure} | {} | {target} |", rounded(*value))?;
        }
        Ok(())
    }
}

pub fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// By nearest rank. Of no values it is not a number, which meets no target.
pub fn percentile(values: impl IntoIterator<Item = f64>, rank: usize) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    (values.len() * rank).div_ceil(100).checked_sub(1).map_or(f64::NAN, |index| values[index])
}
