//! What uploads add to the bill. One that has none gets no such rows.

use serde::Deserialize;

use super::bill::{Charge, Line, Prices};
use super::usage::DAYS;

const KB_PER_GB: f64 = 1024.0 * 1024.0;
/// What was sent, what is served and its preview.
const PUTS: f64 = 3.0;
/// `media` has a whole core, and a large photo keeps it for under a second.
const GB_SECONDS: f64 = 1769.0 / 1024.0;

#[derive(Deserialize)]
pub struct S3 {
    stored_gb_month: f64,
    million_puts: f64,
    million_gets: f64,
    transferred_gb: f64,
}

/// The rates are for all users together, in a day.
pub struct Photos {
    pub uploads: f64,
    pub views: f64,
    pub stored_kb: f64,
    pub viewed_kb: f64,
    pub months_stored: f64,
}

impl Photos {
    pub fn lines(&self, prices: &Prices) -> Vec<Line> {
        let (uploads, views, s3) = (DAYS * self.uploads, DAYS * self.views, &prices.s3);
        let storage = vec![
            Charge::each(uploads * self.months_stored * self.stored_kb / KB_PER_GB, "GB", s3.stored_gb_month),
            Charge::millions(PUTS * uploads, "puts", s3.million_puts),
        ];
        let transfer = vec![
            Charge::each(views * self.viewed_kb / KB_PER_GB, "GB", s3.transferred_gb),
            Charge::millions(views, "gets", s3.million_gets),
        ];
        let cleaning = vec![Charge::each(uploads * GB_SECONDS, "GB-seconds", prices.lambda.gb_second)];
        let lines = [("S3 storage", storage), ("S3 transfer", transfer), ("Lambda for photos", cleaning)];
        lines
            .into_iter()
            .filter(|_| uploads + views > 0.0)
            .map(|(service, charges)| Line { service, charges })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dollars(uploads: f64, views: f64) -> Vec<f64> {
        let photos = Photos { uploads, views, stored_kb: 1024.0, viewed_kb: 102.4, months_stored: 12.0 };
        let prices = serde_norway::from_str(super::super::PRICES).unwrap();
        photos.lines(&prices).iter().map(|line| (100.0 * line.dollars()).round() / 100.0).collect()
    }

    #[test]
    fn photos_are_charged_for_storage_transfer_and_cleaning_and_only_if_there_are_any() {
        // 360 GB kept and 92,160 puts; 300 GB sent and 3 million gets; 30,720 seconds.
        assert_eq!(dollars(1024.0, 102_400.0), [8.74, 28.23, 0.88]);
        assert_eq!(dollars(0.0, 0.0), [0.0; 0]);
    }
}
