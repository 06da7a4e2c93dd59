#!/bin/sh
cd "$(dirname "$0")"
gradle --no-daemon test "$@"
