#!/bin/sh
cd "$(dirname "$0")"
node --test --test-reporter=junit --test-reporter-destination=junit.xml "$@"
