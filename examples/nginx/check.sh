#!/bin/sh
# Starts a server of its own with this configuration, on another port, and asks it for the status page.
set -eu
STATE=$(mktemp -d)
export STATE CONFIG="$STATE/nginx.conf"
port=$((20000 + $$ % 10000))
sed "s/127.0.0.1:8480/127.0.0.1:$port/" nginx.conf > "$CONFIG"

./service.sh start
trap './service.sh stop; rm -rf "$STATE"' EXIT
page=$(curl --silent --show-error --fail --noproxy '*' "http://127.0.0.1:$port/")
echo "$page"
[ "$page" = "$(cat site/status.html)" ]
