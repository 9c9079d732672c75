# Shorthand for the manual's examples, for bash or zsh. Load it with: . docs/guides/helpers.sh

api=${FLOCKLINE_URL:-http://127.0.0.1:8080}

# call CLAIMS PATH [curl's options]: calls the local stack with a token that has those claims.
call() {
    local token
    token=$(curl -s "$api/local/token" -d "$1" | jq -r .access_token)
    curl -s -w '\n' -H "Authorization: Bearer $token" "$api$2" "${@:3}"
}

# as SUBJECT PATH [curl's options]: calls as that user.
as() { call "{\"subject\": \"$1\"}" "${@:2}"; }

# backend PATH [curl's options]: calls with a service token, as an app's back end does.
backend() { call '{"subject": "backend", "service": true}' "$@"; }

# moderator PATH [curl's options]: calls as a moderator of the site.
moderator() { call '{"subject": "moderator", "moderator": true}' "$@"; }

# sign_up NAME: gives the subject NAME an account with that username, and prints its id.
sign_up() { as "$1" /2/users -d "{\"username\": \"$1\"}" | jq -r .data.id; }

# post SUBJECT BODY: posts a tweet, and prints its id, or else why it was refused.
post() { as "$1" /2/tweets -d "$2" | jq -r '.data.id // .detail'; }

# Waits until the queues are empty.
settle() { curl -s -X POST "$api/local/settle" -o /dev/null; }
