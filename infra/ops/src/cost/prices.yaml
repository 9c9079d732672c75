# US dollars, on demand, before tax and free allowances. They come from published quotations of AWS's price list
# and not from the list itself, so check them before relying on a bill.
as_of: 2026-10
region: us-east-1

dynamodb:
  million_read_units: 0.125
  million_write_units: 0.625
  stored_gb_month: 0.25
  recovery_gb_month: 0.20 # Point-in-time recovery.

lambda:
  million_invocations: 0.20
  gb_second: 0.0000166667 # x86_64, as in the template. On arm64 it is 0.0000133334.

s3:
  stored_gb_month: 0.023
  million_puts: 5.00
  million_gets: 0.40
  transferred_gb: 0.09 # To the internet, for the first 10 TB a month.
sqs:
  million_requests: 0.40

api_gateway:
  million_requests: 1.00 # The HTTP API, up to first_tier_requests a month.
  first_tier_requests: 300000000
  million_further_requests: 0.90
  million_frames: 1.00 # The WebSocket API.

cloudwatch:
  logged_gb: 0.50
  stored_gb_month: 0.03
  metric_month: 0.30
  alarm_month: 0.10
  dashboard_month: 3.00
