#!/bin/sh
# Asks the running service. A reload takes a moment.
set -eu
page=$(curl --silent --show-error --fail --noproxy '*' --retry 3 --retry-all-errors http://127.0.0.1:8480/)
[ "$page" = "$(cat site/status.html)" ]
