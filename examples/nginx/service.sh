#!/bin/sh
# Stands in for systemctl. Usage: ./service.sh start|reload|stop
set -eu
here=$(cd "$(dirname "$0")" && pwd)
state=${STATE:-$HOME/.cache/nginx-example}
mkdir -p "$state"
ln -sfn "$here/site" "$state/site"

settings="pid nginx.pid;"
[ "$(id -u)" != 0 ] || settings="$settings user root;"
control() { PATH=$PATH:/usr/sbin nginx -p "$state" -c "${CONFIG:-$here/nginx.conf}" -e error.log -g "$settings" "$@"; }

if [ "$1" = start ]; then control; else control -s "$1"; fi
