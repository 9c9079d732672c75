#!/usr/bin/env bash
# Validates and builds the template. Needs the tools in requirements.txt, and no AWS account.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Whatever credentials this machine has stay unused, and any call to AWS would meet a closed local port.
unset "${!AWS_@}"
export AWS_ACCESS_KEY_ID=local AWS_SECRET_ACCESS_KEY=local AWS_DEFAULT_REGION=us-east-1
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_ENDPOINT_URL=http://127.0.0.1:9
export AWS_EC2_METADATA_DISABLED=true SAM_CLI_TELEMETRY=0

step() {
    echo "--- $*"
    local TIMEFORMAT="--- $*: %0R s"
    time "$@"
}

# Each of the two validations passes faults that the other catches.
step sam validate
step sam validate --lint
step cfn-lint template.yaml --append-rules cfn_lint_serverless.rules
# Never with --cached, which keeps a stale binary after a shared crate changes.
step sam build
