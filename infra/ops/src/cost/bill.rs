//! Usage times prices.

use serde::Deserialize;

use super::usage::Usage;

const MILLION: f64 = 1e6;

#[derive(Deserialize)]
pub struct Prices {
    pub as_of: String,
    pub region: String,
    dynamodb: DynamoDb,
    pub lambda: Lambda,
    pub s3: super::photos::S3,
    sqs: Sqs,
    api_gateway: ApiGateway,
    cloudwatch: CloudWatch,
}

#[derive(Deserialize)]
struct DynamoDb {
    million_read_units: f64,
    million_write_units: f64,
    stored_gb_month: f64,
    recovery_gb_month: f64,
}

#[derive(Deserialize)]
pub struct Lambda {
    million_invocations: f64,
    pub gb_second: f64,
}

#[derive(Deserialize)]
struct Sqs {
    million_requests: f64,
}

#[derive(Deserialize)]
struct ApiGateway {
    million_requests: f64,
    first_tier_requests: f64,
    million_further_requests: f64,
    million_frames: f64,
}

#[derive(Deserialize)]
struct CloudWatch {
    logged_gb: f64,
    stored_gb_month: f64,
    metric_month: f64,
    alarm_month: f64,
    dashboard_month: f64,
}

/// One row of the bill.
pub struct Line {
    pub service: &'static str,
    pub charges: Vec<Charge>,
}

pub struct Charge {
    pub quantity: f64,
    pub unit: &'static str,
    dollars: f64,
}

impl Charge {
    pub fn each(quantity: f64, unit: &'static str, price: f64) -> Self {
        Self { quantity, unit, dollars: quantity * price }
    }

    pub fn millions(quantity: f64, unit: &'static str, price: f64) -> Self {
        Self::each(quantity, unit, price / MILLION)
    }
}

impl Line {
    pub fn dollars(&self) -> f64 {
        self.charges.iter().map(|charge| charge.dollars).sum()
    }
}

pub struct Bill(pub Vec<Line>);

impl Bill {
    pub fn new(usage: &Usage, prices: &Prices) -> Self {
        let Prices { dynamodb, lambda, sqs, api_gateway, cloudwatch, .. } = prices;
        let (each, millions) = (Charge::each, Charge::millions);
        let first = usage.api_requests.min(api_gateway.first_tier_requests);
        let further = usage.api_requests - first;
        let tiered = first * api_gateway.million_requests + further * api_gateway.million_further_requests;
        let requests = Charge { quantity: usage.api_requests, unit: "requests", dollars: tiered / MILLION };

        let storage = vec![
            each(usage.stored_gb, "GB", dynamodb.stored_gb_month),
            each(usage.recoverable_gb, "GB backed up", dynamodb.recovery_gb_month),
        ];
        let functions = vec![
            millions(usage.invocations, "invocations", lambda.million_invocations),
            each(usage.gb_seconds, "GB-seconds", lambda.gb_second),
        ];
        let monitoring = vec![
            // Logs are kept for a month by default.
            each(usage.logged_gb, "GB of logs", cloudwatch.logged_gb + cloudwatch.stored_gb_month),
            each(usage.alarms, "alarms", cloudwatch.alarm_month),
            each(usage.metrics, "metrics", cloudwatch.metric_month),
            each(usage.dashboards, "dashboard", cloudwatch.dashboard_month),
        ];
        let lines = [
            ("DynamoDB reads", vec![millions(usage.read_units, "units", dynamodb.million_read_units)]),
            ("DynamoDB writes", vec![millions(usage.write_units, "units", dynamodb.million_write_units)]),
            ("DynamoDB storage", storage),
            ("Lambda", functions),
            ("SQS", vec![millions(usage.queue_requests, "requests", sqs.million_requests)]),
            ("API Gateway", vec![requests, millions(usage.frames, "frames", api_gateway.million_frames)]),
            ("CloudWatch", monitoring),
        ];
        Self(lines.map(|(service, charges)| Line { service, charges }).into())
    }

    pub fn total(&self) -> f64 {
        self.0.iter().map(Line::dollars).sum()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    const PRICES: &str = "
        as_of: 2000-01
        region: nowhere
        dynamodb: {million_read_units: 0.1, million_write_units: 0.5, stored_gb_month: 0.3, recovery_gb_month: 0.2}
        lambda: {million_invocations: 0.25, gb_second: 0.00002}
        sqs: {million_requests: 0.4}
        s3: {stored_gb_month: 0, million_puts: 0, million_gets: 0, transferred_gb: 0}
        api_gateway:
          {million_requests: 1, first_tier_requests: 300000000, million_further_requests: 0.9, million_frames: 2}
        cloudwatch: {logged_gb: 0.6, stored_gb_month: 0.05, metric_month: 0.35, alarm_month: 0.15, dashboard_month: 3}
    ";

    fn bill(usage: &Usage) -> Bill {
        Bill::new(usage, &serde_norway::from_str(PRICES).unwrap())
    }

    #[test]
    fn each_service_is_charged_at_its_own_prices() {
        let bill = bill(&Usage {
            read_units: 70e6,
            write_units: 30e6,
            stored_gb: 100.0,
            recoverable_gb: 10.0,
            invocations: 8e6,
            gb_seconds: 200_000.0,
            queue_requests: 5e6,
            api_requests: 9e6,
            frames: 4e6,
            logged_gb: 20.0,
            metrics: 2.0,
            alarms: 10.0,
            dashboards: 1.0,
        });
        assert_eq!(
            bill.0.iter().map(|line| format!("{} {:.2}", line.service, line.dollars())).collect_vec(),
            [
                "DynamoDB reads 7.00",
                "DynamoDB writes 15.00",
                "DynamoDB storage 32.00",
                "Lambda 6.00",
                "SQS 2.00",
                "API Gateway 17.00",
                "CloudWatch 18.20"
            ]
        );
        assert_eq!(format!("{:.2}", bill.total()), "97.20");
    }

    #[test]
    fn only_the_requests_beyond_the_first_tier_are_cheaper() {
        let total = |api_requests| bill(&Usage { api_requests, ..Usage::default() }).total().round();
        assert_eq!([300e6, 1300e6].map(total), [300.0, 1200.0]);
    }
}
